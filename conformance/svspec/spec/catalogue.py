"""The whole specification, gathered from the topics in each profile's package."""

import importlib
import pkgutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from svspec.errors import InputError
from svspec.spec.clauses import Clause
from svspec.spec.properties import Property
from svspec.spec.topic import Operation, Topic, Variant

PROFILES = ("backend", "perturbation", "etsi", "lpcc", "g729", "g7231")


@dataclass(frozen=True)
class Catalogue:
    """Everything that some profiles declare, by name."""

    operations: dict[str, Operation]
    clauses: dict[str, Clause]
    variants: dict[str, Variant]
    properties: dict[str, Property]


def catalogue(profiles: Sequence[str] = PROFILES) -> Catalogue:
    """Return the declarations of ``profiles``. No other profile's code is imported."""
    for profile in profiles:
        if profile not in PROFILES:
            raise InputError(f"there is no profile {profile!r}: choose from {', '.join(PROFILES)}")
    declared = [topic for profile in profiles for topic in topics(profile)]
    return Catalogue(
        operations={each.name: each for topic in declared for each in topic.operations},
        clauses={each.id: each for topic in declared for each in topic.clauses},
        variants={each.name: each for topic in declared for each in topic.variants},
        properties={each.name: each for topic in declared for each in topic.properties},
    )


@cache
def find_operation(name: str) -> Operation:
    """Return an operation, importing no more profiles than it takes to find it."""
    for profile in PROFILES:
        if operation := catalogue([profile]).operations.get(name):
            return operation
    raise KeyError(name)


@cache
def topics(profile: str) -> tuple[Topic, ...]:
    """Return the ``topic`` of each module in a profile's package that has one."""
    package = importlib.import_module(f"svspec.spec.{profile}")
    modules = [
        importlib.import_module(f"{package.__name__}.{module.name}")
        for module in pkgutil.iter_modules(package.__path__)
    ]
    return tuple(module.topic for module in modules if hasattr(module, "topic"))
