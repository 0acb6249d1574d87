"""The codecs that ``svspec encode`` offers.

Every command imports this table on starting, so each function imports what it needs itself.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from svspec_ref.arrays import Reals


@dataclass(frozen=True)
class Encoded:
    """A stream file's content, and what the user should know about how it was made."""

    content: bytes
    made_with: str


def _dsr(standard: str, samples: Reals, codebook: Path | None) -> Encoded:
    from svspec.formats.codebooks import read_codebooks
    from svspec.formats.dsr_stream import codebooks_for, encode_dsr

    codebooks = codebooks_for(standard, read_codebooks(codebook) if codebook else None)
    return Encoded(encode_dsr(samples, standard, codebooks), codebooks.label)


#: Each takes 8 kHz samples and the value of ``--codebook``. ``ValueError`` means unusable audio.
CODECS: dict[str, Callable[[Reals, Path | None], Encoded]] = {
    "es202050": partial(_dsr, "es202050"),
    "es201108": partial(_dsr, "es201108"),
}
