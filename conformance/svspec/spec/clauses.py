"""Clauses, and where each one's authority comes from."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Level: TypeAlias = Literal["must", "should"]


@dataclass(frozen=True)
class Source:
    """Why a clause holds. Failing a decision of ours does not contradict a paper."""

    kind: Literal["paper", "standard", "consequence", "decision"]
    citation: str


def paper(citation: str) -> Source:
    """Cite a paper, as in ``"DSR paper, eq. 4"``."""
    return Source("paper", citation)


def standard(citation: str) -> Source:
    """Cite a standard, as in ``"ITU-T G.729, LSF decoding"``."""
    return Source("standard", citation)


CONSEQUENCE = Source("consequence", "a mathematical consequence")
DECISION = Source("decision", "our decision")


@dataclass(frozen=True)
class Clause:
    """One requirement. Its id never changes and is never reused."""

    id: str
    profile: str
    sentence: str
    source: Source
    level: Level
    #: Keys of ``svspec.spec.equations.EQUATIONS``.
    equations: tuple[str, ...]
