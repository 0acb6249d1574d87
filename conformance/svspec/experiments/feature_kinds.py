"""The kinds of features that ``svspec features`` makes.

Every command imports this table on starting, so each function imports what it needs itself.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from svspec.formats.stream_names import STREAM_SUFFIXES

if TYPE_CHECKING:
    from svspec.formats.codebooks import Codebooks
    from svspec_ref.arrays import Frames, Reals

#: HTK's codes for what a file holds.
HTK_LPCEPSTRA, HTK_MFCC = 3, 6
#: The kinds whose features arrive quantized, in a DSR stream, with their standards.
DSR_STREAMS = {"es202050-stream": "es202050", "es201108-stream": "es201108"}


@dataclass(frozen=True)
class Options:
    """What the user said about how to read the input."""

    channel: int | None = None
    #: G.723.1's loss file, and a command to use in place of a coder's usual encoder.
    losses: Path | None = None
    encoder: str | None = None
    codebooks: Codebooks | None = None


@dataclass(frozen=True)
class Kind:
    """One value of ``--kind``."""

    #: Gives frames × 12. It raises ``InputError`` naming the file, or ``ValueError`` with a cause.
    extract: Callable[[Path, Options], Frames]
    frame_seconds: float
    htk_kind: int
    #: In a folder, files with these extensions are taken as well as audio.
    stream_suffixes: tuple[str, ...] = ()


def _unquantized_audio(path: Path, options: Options) -> Reals:
    from svspec.formats.audio import read_audio
    from svspec.formats.dsr_stream import dsr_standard

    if path.is_file() and (standard := dsr_standard(path)):
        raise ValueError(f"it is a DSR stream, which --kind {standard}-stream reads")
    return read_audio(path, options.channel)


def _es202050(path: Path, options: Options, *, equalize: bool) -> Frames:
    from svspec_ref.dsr.front_end import es202050

    return es202050(_unquantized_audio(path, options), equalize=equalize).features[:, :12]


def _es201108(path: Path, options: Options) -> Frames:
    from svspec_ref.dsr.front_end import es201108

    return es201108(_unquantized_audio(path, options))[:, :12]


def _dsr_stream(path: Path, options: Options, *, standard: str) -> Frames:
    from svspec.formats.audio import looks_like_audio, read_audio
    from svspec.formats.dsr_stream import decode_dsr, encode_dsr, read_dsr
    from svspec_ref.arrays import require

    if looks_like_audio(path):
        content = encode_dsr(read_audio(path, options.channel), standard, options.codebooks)
        return decode_dsr(content, options.codebooks)[0].features[:, :12]
    require(not options.channel, "a stream has one channel; --channel must be 0")
    decoded, codebooks = read_dsr(path, options.codebooks)
    found = codebooks.features
    require(found == standard, f"it is a DSR stream of {found}, which --kind {found}-stream reads")
    return decoded.features[:, :12]


def _coder(path: Path, options: Options, *, codec: str, feature: str) -> Frames:
    from svspec.experiments.coder_features import file_features

    return file_features(path, options, codec, feature)


def _coder_kinds(codec: str, frame_seconds: float) -> dict[str, Kind]:
    return {
        f"{codec}-{feature}": Kind(
            partial(_coder, codec=codec, feature=feature),
            frame_seconds,
            HTK_LPCEPSTRA,
            () if feature == "a" else STREAM_SUFFIXES[codec],
        )
        for feature in "abc"
    }


KINDS = {
    "es202050": Kind(partial(_es202050, equalize=True), 0.01, HTK_MFCC),
    "es202050-no-lms": Kind(partial(_es202050, equalize=False), 0.01, HTK_MFCC),
    "es201108": Kind(_es201108, 0.01, HTK_MFCC),
    **{
        kind: Kind(partial(_dsr_stream, standard=standard), 0.01, HTK_MFCC, (".dsr",))
        for kind, standard in DSR_STREAMS.items()
    },
    **_coder_kinds("g729", 0.01),
    **_coder_kinds("g7231", 0.03),
}
