"""Read and write the stream files of both coders, and say what a refused file really is."""

import re
from pathlib import Path

from svspec.errors import InputError
from svspec.formats.g729_stream import is_serial, packed_g729, parse_g729, serial_g729
from svspec.formats.g7231_stream import packed_g7231, parse_g7231
from svspec.formats.stream_evidence import Stream
from svspec.formats.stream_names import NAMES, STREAM_SUFFIXES

AUDIO_HEADER = re.compile(rb"RIF[FX]|RF64|FORM|NIST_1A|fLaC|OggS|caff|\.snd|ID3[\x02-\x04]\x00")
#: A valid stream may start so too, so this only explains a refusal.
_MP3_START = re.compile(rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb]")


def read_stream(path: Path, codec: str, losses: Path | None = None) -> Stream:
    """Return the decoder's arguments for a file of ``codec``, with G.723.1's loss file if any."""
    data, flags = _read(path), None if losses is None else _read(losses)
    other = next(name for name in NAMES if name != codec)
    wrong_codec = f"{path} is a {NAMES[other]} stream, not {NAMES[codec]}"
    # A few frames can be valid in both codecs, and then the suffix decides.
    if path.suffix.lower() in STREAM_SUFFIXES[other] and _is_stream(data, other):
        raise InputError(wrong_codec)
    try:
        return parse_stream(data, codec, flags)
    except InputError as error:
        if _is_stream(data, other):
            raise InputError(wrong_codec) from error
        named = f"{path} with {losses}" if losses else path
        cause = f"it starts like MP3 audio, and {error}" if _MP3_START.match(data) else error
        raise InputError(f"{named} cannot be read as {NAMES[codec]}: {cause}") from error


def parse_stream(data: bytes, codec: str, losses: bytes | None = None) -> Stream:
    """Return the decoder's arguments for the bytes of a stream file."""
    if not data:
        raise InputError("it is empty")
    if AUDIO_HEADER.match(data):
        raise InputError("it is audio, not a bit-stream. To have it encoded, save it as .wav")
    if is_serial(data[1::-1] + data[3:1:-1]):
        raise InputError("it is serial G.729 in big-endian order. Swap each pair of bytes")
    if codec == "g729":
        return parse_g729(data)
    if is_serial(data):
        raise InputError("it is in the ITU serial form of G.729")
    return parse_g7231(data, losses)


def stream_bytes(stream: Stream, codec: str, suffix: str = "") -> bytes:
    """Return the file of an encoder's frames. For G.729 the suffix .bit means the serial form."""
    if codec == "g7231":
        return packed_g7231(stream)
    return serial_g729(stream) if suffix.lower() == ".bit" else packed_g729(stream)


def _is_stream(data: bytes, codec: str) -> bool:
    try:
        parse_stream(data, codec)
    except InputError:
        return False
    return True


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from error
