"""Encode audio as G.729 or G.723.1, with a library or with the user's own program."""

import ctypes
import ctypes.util
import os
import shlex
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import soundfile

from svspec.errors import InputError
from svspec.formats.audio import SAMPLE_RATE
from svspec.formats.coder_streams import parse_stream
from svspec.formats.g7231_stream import split_frames
from svspec.formats.stream_evidence import Stream
from svspec.formats.stream_names import NAMES
from svspec.text import one_line
from svspec_ref.arrays import Integers, Reals
from svspec_ref.coder.g729.fields import FRAME_BYTES
from svspec_ref.coder.kinds import SPEECH

LIBRARIES = {"g729": "libbcg729 (Annex A)", "g7231": "FFmpeg through PyAV (6.3 kbit/s)"}
FRAME_LENGTHS = {"g729": 80, "g7231": 240}

#: A program may flush its look-ahead as frames beyond the end of the audio.
EXTRA_FRAMES = 2


def encode(samples: Reals, codec: str, command: str | None = None) -> Stream:
    """Return the decoder's arguments for 8 kHz audio on the 16-bit scale, from a fresh encoder.

    There is one frame for each whole frame of audio, as there is one row of Feature A.
    In ``command``, {wav} or {pcm} stands for the audio file and {output} for the stream file.
    """
    length = FRAME_LENGTHS[codec]
    if len(samples) < length:
        raise InputError(f"the audio is shorter than one {NAMES[codec]} frame, {length} samples")
    whole = samples[: len(samples) // length * length]
    audio = np.clip(np.rint(whole), -32768, 32767).astype(np.int16).reshape(-1, length)
    if command is not None:
        return _encode_by_command(audio, codec, command)
    return _encode_g729(audio) if codec == "g729" else _encode_g7231(audio)


def _encode_g729(audio: Integers) -> Stream:
    library = _bcg729()
    frames = np.zeros((len(audio), FRAME_BYTES), np.uint8)
    source, target, written = audio.ctypes.data, frames.ctypes.data, ctypes.c_uint8()
    encoder = library.initBcg729EncoderChannel(0)  # 0: no silence compression
    try:
        for m in range(len(audio)):
            places = source + m * audio.strides[0], target + m * FRAME_BYTES
            library.bcg729Encoder(encoder, *places, written)
    finally:
        library.closeBcg729EncoderChannel(encoder)
    return {"frames": frames, "kinds": np.full(len(frames), SPEECH)}


@cache
def _bcg729() -> ctypes.CDLL:
    name = ctypes.util.find_library("bcg729")
    if name is None:
        raise InputError(
            "encoding G.729 needs libbcg729: apt install libbcg729-0, or give your own --encoder"
        )
    library, address = ctypes.CDLL(name), ctypes.c_void_p
    library.initBcg729EncoderChannel.argtypes = [ctypes.c_uint8]
    library.initBcg729EncoderChannel.restype = address
    library.bcg729Encoder.argtypes = [address, address, address, ctypes.POINTER(ctypes.c_uint8)]
    library.closeBcg729EncoderChannel.argtypes = [address]
    return library


def _encode_g7231(audio: Integers) -> Stream:
    try:
        import av
    except ImportError as error:
        raise InputError(
            "encoding G.723.1 needs PyAV: pip install av, or give your own --encoder"
        ) from error
    encoder = av.CodecContext.create("g723_1", "w")
    assert isinstance(encoder, av.AudioCodecContext)
    encoder.sample_rate, encoder.layout, encoder.format = SAMPLE_RATE, "mono", "s16"
    encoder.bit_rate = 6300
    signal = av.AudioFrame.from_ndarray(audio.reshape(1, -1).astype(np.int16), "s16", "mono")
    signal.sample_rate = SAMPLE_RATE
    packets = [*encoder.encode(signal), *encoder.encode(None)]
    frames, _ = split_frames(b"".join(map(bytes, packets)))
    return {"frames": frames, "lost": np.zeros(len(frames), np.int64)}


def _encode_by_command(audio: Integers, codec: str, command: str) -> Stream:
    if "{output}" not in command or not ("{wav}" in command or "{pcm}" in command):
        raise InputError("--encoder must hold {output}, and {wav} or {pcm} for the audio")
    with tempfile.TemporaryDirectory(prefix="svspec-") as folder:
        names = {"{wav}": "audio.wav", "{pcm}": "audio.pcm", "{output}": f"stream.{codec}"}
        paths = {placeholder: Path(folder, name) for placeholder, name in names.items()}
        soundfile.write(paths["{wav}"], audio.ravel(), SAMPLE_RATE, "PCM_16")
        audio.astype("<i2").tofile(paths["{pcm}"])
        _run(command, paths)
        if not paths["{output}"].is_file():
            raise InputError("--encoder wrote nothing to {output}")
        data = paths["{output}"].read_bytes()
    try:
        stream = parse_stream(data, codec)
    except InputError as error:
        raise InputError(f"the output of --encoder is not {NAMES[codec]}: {error}") from error
    if not 0 <= len(stream["frames"]) - len(audio) <= EXTRA_FRAMES:
        raise InputError(f"--encoder wrote {len(stream['frames'])} frames, not {len(audio)}")
    return {name: array[: len(audio)] for name, array in stream.items()}


def _run(command: str, paths: dict[str, Path]) -> None:
    """Run a command with no shell. Paths go in after the split, so each stays one word."""
    try:
        # A backslash in a Windows path is no escape.
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
        for placeholder, path in paths.items():
            words = [word.replace(placeholder, str(path)) for word in words]
        done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    except (OSError, ValueError) as error:
        raise InputError(f"--encoder would not start: {error}") from error
    if done.returncode:
        last_words = one_line(done.stderr.decode(errors="replace"))[-300:]
        raise InputError(f"--encoder ended with status {done.returncode}: {last_words}")
