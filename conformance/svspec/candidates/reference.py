"""The reference implementation as a candidate, so that it sits its own exam."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any

from svspec import __version__
from svspec.candidates.python import PythonCandidate
from svspec.spec.catalogue import PROFILES, catalogue


def reference_implementation(
    profiles: Sequence[str] = PROFILES,
    *,
    name: str = "reference",
    variants: Mapping[str, str] = {},
    replacing: Mapping[str, Callable[..., Any]] = {},
) -> SimpleNamespace:
    """Return an object with the reference's function for each operation, but those replaced."""
    specification = catalogue(profiles)
    choices = {each.name: each.default for each in specification.variants.values()} | dict(variants)
    functions = {
        each.name: partial(
            each.reference, **{variant: choices[variant] for variant in each.variants}
        )
        for each in specification.operations.values()
    }
    return SimpleNamespace(
        NAME=name, VERSION=__version__, VARIANTS=dict(variants), **{**functions, **replacing}
    )


def reference_candidate(
    profiles: Sequence[str] = PROFILES, *, variants: Mapping[str, str] = {}
) -> PythonCandidate:
    """Return the reference, running in this process."""
    return PythonCandidate(reference_implementation(profiles, variants=variants), profiles=profiles)
