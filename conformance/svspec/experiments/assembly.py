"""Who answers each call of a procedure: the candidate, its parts put together, or the reference."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from svspec import __version__
from svspec.candidates.base import Candidate, Identity
from svspec.candidates.outcomes import Breakdown, Refusal
from svspec.candidates.python import PythonCandidate
from svspec.candidates.reference import reference_implementation
from svspec.candidates.source import CandidateSource
from svspec.experiments.compositions import COMPOSITIONS
from svspec.spec.fields import Values
from svspec.spec.topic import Operation

#: Most of the work. In float32 the reference does it twice as fast, with the same EERs.
SINGLE_PRECISION = ("normalized_scores", "select_handset")


class StoppedError(Exception):
    """The procedure cannot go on with what an operation gave, or failed to give."""


@dataclass(frozen=True)
class Subject:
    """A candidate and what it declared, in a form that can be sent to a worker."""

    source: CandidateSource = field(default_factory=CandidateSource)
    identity: Identity = field(default_factory=lambda: Identity("reference", (), __version__))
    #: Whether the reference may stand in for what the candidate lacks.
    fill: bool = False

    @classmethod
    def of(cls, source: CandidateSource, *, fill: bool = False) -> "Subject":
        """Start the candidate to hear what it offers."""
        if source.is_reference:
            return cls()
        with source.open() as candidate:
            return cls(source, candidate.identity, fill)

    @classmethod
    def reference(cls, variants: Mapping[str, str]) -> "Subject":
        """Return the reference under a candidate's variants."""
        return cls(identity=Identity("reference", (), __version__, variants=dict(variants)))

    def offers(self, operation: str) -> bool:
        """Say whether ``operation`` is the candidate's own, so that nothing stands in for it."""
        return not self.source.is_reference and operation in self.identity.operations

    def lacks(self, operation: str) -> bool:
        """Say whether ``operation`` is a gap that nothing may fill."""
        return not (self.source.is_reference or self.fill or self.offers(operation))

    def reaches(self, operation: str) -> bool:
        """Say whether a call of ``operation`` runs any of the candidate's code."""
        parts = COMPOSITIONS[operation].parts if operation in COMPOSITIONS else ()
        return self.offers(operation) or any(map(self.reaches, parts))


class _Reference(PythonCandidate):
    def answer(self, operation: Operation, arguments: Values) -> Values:
        if operation.name in SINGLE_PRECISION:
            arguments = {
                name: each.astype(np.float32) if each.dtype.kind == "f" else each
                for name, each in arguments.items()
            }
        return super().answer(operation, arguments)


class Assembly(ExitStack):
    """A whole system for the length of one task. The candidate starts when it is first needed."""

    def __init__(self, subject: Subject) -> None:
        super().__init__()
        self.subject = subject
        #: Every operation that the candidate or the reference answered.
        self.used: set[str] = set()
        self._reference = _Reference(reference_implementation(variants=subject.identity.variants))

    @cached_property
    def _candidate(self) -> Candidate:
        return self.enter_context(self.subject.source.open())

    def variant(self, name: str) -> str:
        """Return the candidate's choice for a variant, which the reference follows."""
        return self._reference.variant(name)

    def call(self, operation: str, arguments: Values) -> dict[str, Any]:
        """Return the outputs of ``operation`` by name, or raise ``StoppedError``."""
        if self.subject.lacks(operation):
            raise StoppedError(f"the candidate has no operation {operation}")
        own = self.subject.offers(operation)
        if not own and self.subject.reaches(operation):
            return COMPOSITIONS[operation].build(self, arguments)
        self.used.add(operation)
        whose = f"the {'candidate' if own else 'reference'}'s {operation}"
        try:
            return (self._candidate if own else self._reference).call(operation, arguments)
        except Refusal as refusal:
            raise StoppedError(f"{whose} refused its input: {refusal}") from None
        except Breakdown as breakdown:
            raise StoppedError(f"{whose} broke down: {breakdown}") from None
