"""Properties: what must hold between a candidate's answers, whatever the inputs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from numpy.typing import ArrayLike

from svspec.spec.draw import Draw
from svspec.spec.fields import Values
from svspec.spec.tolerance import Tolerance

#: The chance that all statistical properties together fail a correct candidate in one run.
FALSE_ALARM_BUDGET = 1e-4


class Caller(Protocol):
    """A candidate as a property sees it."""

    def call(self, operation: str, arguments: Values) -> dict[str, Any]:
        """Return the outputs of ``operation`` by name."""

    def variant(self, name: str) -> str:
        """Return the candidate's choice for a variant."""


@dataclass(frozen=True)
class Expectation:
    """``got`` should be equal to, at least or at most ``expected``, within ``tolerance``."""

    name: str
    got: ArrayLike
    expected: ArrayLike
    tolerance: Tolerance
    relation: Literal["equal to", "at least", "at most"] = "equal to"


@dataclass(frozen=True)
class Property:
    """A function of a candidate and inputs that yields expectations."""

    name: str
    profile: str
    description: str
    clause: str
    operations: tuple[str, ...]
    check: Callable[..., Iterator[Expectation]]
    inputs: Callable[[Draw], Values]
    #: How many sets of inputs are frozen as cases.
    examples: int
    #: Each case's chance of failing a correct candidate that uses its own random numbers.
    false_alarm_rate: float
