"""The arguments and outputs of an operation."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from numpy.typing import NDArray

from svspec.spec.tolerance import EXACT, Tolerance

Array: TypeAlias = NDArray[Any]

#: Arguments or outputs by name. Each is an array or a plain number.
Values: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True)
class Field:
    """One argument or output."""

    name: str
    kind: Literal["real", "integer"]
    #: One entry an axis: a number, or a letter that stands for one size throughout a call.
    shape: tuple[str, ...]
    #: What it is, with its unit.
    meaning: str
    #: Outputs only. An output without one depends on chance, and only properties judge it.
    tolerance: Tolerance | None = None

    @property
    def dtype(self) -> str:
        """The NumPy type in which the harness holds it."""
        return "float64" if self.kind == "real" else "int64"


def reals(name: str, shape: str, meaning: str, tolerance: Tolerance | None = None) -> Field:
    """Describe real numbers. ``shape`` is such as ``"T 12"``, or ``""`` for a single number."""
    return Field(name, "real", tuple(shape.split()), meaning, tolerance)


def integers(name: str, shape: str, meaning: str) -> Field:
    """Describe whole numbers, which include flags (0 or 1) and bytes. They must match exactly."""
    return Field(name, "integer", tuple(shape.split()), meaning, EXACT)
