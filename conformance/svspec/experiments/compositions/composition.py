"""How a composition is declared."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from svspec.spec.fields import Values
from svspec.spec.properties import Caller

Outputs: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Composition:
    """``build`` is used if the candidate offers one of ``parts``, or a part of one."""

    parts: tuple[str, ...]
    build: Callable[[Caller, Values], Outputs]
