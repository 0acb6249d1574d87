"""Features A, B and C of a user's file, which is audio or a coder's bit-stream."""

from pathlib import Path

from svspec.errors import InputError
from svspec.experiments.encoders import encode
from svspec.experiments.feature_kinds import Options
from svspec.formats.audio import looks_like_audio, read_audio
from svspec.formats.coder_streams import read_stream
from svspec.formats.stream_evidence import Stream
from svspec.formats.stream_names import NAMES, STREAM_SUFFIXES
from svspec_ref.arrays import Frames, require
from svspec_ref.coder import features
from svspec_ref.coder.decoded import Decoded
from svspec_ref.coder.g729 import decoder as g729
from svspec_ref.coder.g7231 import decoder as g7231

ANALYSES = {"g729": features.G729, "g7231": features.G7231}


def file_features(path: Path, options: Options, codec: str, feature: str) -> Frames:
    """Return Feature ``"a"``, ``"b"`` or ``"c"`` of a file, or refuse it if there is no row."""
    suffix = path.suffix.lower()
    named_stream = any(suffix in suffixes for suffixes in STREAM_SUFFIXES.values())
    if feature == "a":
        require(not named_stream, "Feature A needs the audio; a bit-stream gives Features B and C")
        rows = features.feature_a(read_audio(path, options.channel), ANALYSES[codec])
        require(len(rows), f"the audio is shorter than one {NAMES[codec]} frame")
        return rows

    if not named_stream and looks_like_audio(path):
        require(options.losses is None, "--losses belongs to a bit-stream, and this is audio")
        samples = read_audio(path, options.channel)
        try:
            stream = encode(samples, codec, options.encoder)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
    else:
        require(not options.channel, "a bit-stream has one channel; --channel must be 0")
        stream = read_stream(path, codec, options.losses or losses_beside(path, codec))
    rows = stream_features(stream, codec, feature)
    require(len(rows), f"read as {NAMES[codec]}, it holds no speech frame that arrived intact")
    return rows


def stream_features(stream: Stream, codec: str, feature: str) -> Frames:
    """Return Feature ``"b"`` or ``"c"`` of a decoder's arguments."""
    extract = features.feature_b if feature == "b" else features.feature_c
    return extract(decode(stream, codec), ANALYSES[codec])


def decode(stream: Stream, codec: str) -> Decoded:
    """Run a codec's decoder."""
    return g729.decode(**stream) if codec == "g729" else g7231.decode(**stream)


def losses_beside(path: Path, codec: str) -> Path | None:
    """Return the loss file that lies beside a G.723.1 stream, if there is one."""
    names = [path.with_suffix(suffix) for suffix in (".crc", ".CRC") if codec == "g7231"]
    return next(filter(Path.is_file, names), None)
