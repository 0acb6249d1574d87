"""The codecs that ``svspec encode`` offers.

Every command imports this table on starting, so each function imports what it needs itself.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from svspec.errors import InputError

if TYPE_CHECKING:
    from svspec_ref.arrays import Reals


@dataclass(frozen=True)
class Encoded:
    """A stream file's content, and what the user should know about how it was made."""

    content: bytes
    made_with: str


@dataclass(frozen=True)
class Settings:
    """What the user said about how to encode."""

    codebook: Path | None = None
    encoder: str | None = None
    #: The output's extension.
    suffix: str = ""


def _dsr(standard: str, samples: Reals, settings: Settings) -> Encoded:
    from svspec.formats.dsr_stream import codebooks_for, encode_dsr, open_codebooks

    if settings.encoder is not None:
        raise InputError("--encoder goes with --codec g729 or g7231")
    codebooks = codebooks_for(standard, open_codebooks(settings.codebook))
    return Encoded(encode_dsr(samples, standard, codebooks), codebooks.label)


def _coder(codec: str, samples: Reals, settings: Settings) -> Encoded:
    from svspec.experiments.encoders import LIBRARIES, encode
    from svspec.formats.coder_streams import stream_bytes

    if settings.codebook:
        raise InputError("--codebook goes with --codec es202050 or es201108")
    content = stream_bytes(encode(samples, codec, settings.encoder), codec, settings.suffix)
    return Encoded(content, settings.encoder or LIBRARIES[codec])


#: Each takes 8 kHz samples. ``ValueError`` means unusable audio.
CODECS: dict[str, Callable[[Reals, Settings], Encoded]] = {
    "es202050": partial(_dsr, "es202050"),
    "es201108": partial(_dsr, "es201108"),
    "g729": partial(_coder, "g729"),
    "g7231": partial(_coder, "g7231"),
}
