"""Read WAV, FLAC and SPHERE files as the front ends want them: 8 kHz, on the 16-bit scale."""

import io
import re
from pathlib import Path

import numpy as np
import soundfile

from svspec.errors import InputError
from svspec.formats import sphere
from svspec_ref.arrays import Reals

SAMPLE_RATE = 8000
FULL_SCALE = 32768
LOWEST_RATE, HIGHEST_RATE = 1000, 768_000

#: libsndfile's names; SPHERE reaches it as RAW. In its other formats we could not see a cut.
_FORMATS = {"WAV", "WAVEX", "RF64", "FLAC", "RAW"}
_SIGNATURE = re.compile(rb"(RIFF|RIFX|RF64)....WAVE|fLaC|NIST_1A", re.DOTALL)
_FLAC_HEADER = re.compile(rb"fLaC[\x00\x80]\x00\x00\x22")
_SUFFIXES = {".wav", ".flac", ".sph"}
#: What SoX, arecord and FFmpeg put for the size of the data when they write to a pipe.
_UNKNOWN_SIZES = (range(0x7FFF_0000, 0x8000_0001), range(0xFFFF_FFFF, 2**32))
#: What may follow a WAV file's audio: another chunk, a tag, a few stray bytes, or only zeros.
_NO_AUDIO = re.compile(
    rb".?((?!RIFF)[ -~]{4}(...\0|\0...)|ID3|TAG|APETAG)|.{,16}\0*\Z",
    re.DOTALL,
)
_UNKNOWN_LENGTH = 2**63 - 1
#: Floating-point audio may overshoot full scale, but by this much it is on some other scale.
_LARGEST_OVERSHOOT = 16


def read_audio(path: Path | str, channel: int | None = None) -> Reals:
    """Return a file's samples as float64 at 8 kHz, with full scale at ±32768.

    The format is told from the content. ``channel`` counts from 0, and is needed if there are
    several. Whatever cannot be read whole raises ``InputError``, naming the file and the cause.
    """
    try:
        samples, rate = _decode(Path(path).read_bytes(), channel)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
    return resample(samples, rate)


def looks_like_audio(path: Path) -> bool:
    """Say whether a file is meant as audio. Its name counts too, so a damaged one is not missed."""
    if path.suffix.lower() in _SUFFIXES:
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(_SIGNATURE.match(file.read(12)))


def resample(samples: Reals, rate: int, new_rate: int = SAMPLE_RATE) -> Reals:
    """Change the sample rate with a polyphase low-pass filter that delays nothing."""
    if rate == new_rate:
        return samples
    from scipy.signal import resample_poly  # takes a second to import

    return np.asarray(resample_poly(samples, new_rate, rate))


def _decode(content: bytes, channel: int | None) -> tuple[Reals, int]:
    if not content:
        raise ValueError("the file is empty")
    try:
        sound, promised = _open(_without_id3_tag(content))
    except soundfile.LibsndfileError as error:
        cause = f"not WAV, FLAC or SPHERE audio, or its header is truncated ({error.error_string})"
        raise ValueError(cause) from error
    with sound:
        if sound.format not in _FORMATS:
            raise ValueError(f"{sound.format} is not read; convert it to WAV or FLAC")
        if not LOWEST_RATE <= sound.samplerate <= HIGHEST_RATE:
            limits = f"{LOWEST_RATE} to {HIGHEST_RATE} Hz"
            raise ValueError(f"its sample rate of {sound.samplerate} Hz is outside {limits}")
        if sound.format == "FLAC" and len(_FLAC_HEADER.findall(content)) > 1:
            raise ValueError("it holds a second FLAC header: files were joined end to end")
        if promised == _UNKNOWN_LENGTH:
            raise ValueError("its header gives no length, as when written to a pipe; re-encode it")
        samples = _one_channel(sound, channel)
    if len(samples) < promised:
        raise ValueError(f"truncated: it holds {len(samples)} of {promised} samples")
    return _on_16_bit_scale(samples[:promised]), sound.samplerate


def _open(content: bytes) -> tuple[soundfile.SoundFile, int]:
    """Return the sound, and how many samples its header promises."""
    if content.startswith(sphere.MAGIC):
        nist = sphere.split_sphere(content)
        layout = nist.samplerate, nist.channels, nist.subtype, nist.endian
        sound = soundfile.SoundFile(io.BytesIO(nist.data), "r", *layout, "RAW")
        return sound, nist.count or sound.frames
    # Given bytes in place of a name, libsndfile cannot be misled by the extension.
    sound = soundfile.SoundFile(io.BytesIO(_whole_wav(content)))
    return sound, sound.frames


def _without_id3_tag(content: bytes) -> bytes:
    """Drop a tag ahead of the header. With one, libsndfile loses the end of a WAV file."""
    if not content.startswith(b"ID3"):
        return content
    size = sum(byte << 7 * place for place, byte in enumerate(content[9:5:-1]))
    return content[10 + size :]


def _one_channel(sound: soundfile.SoundFile, channel: int | None) -> Reals:
    choices = f"from 0 to {sound.channels - 1}" if sound.channels > 1 else "0"
    if channel is None and sound.channels > 1:
        raise ValueError(f"it has {sound.channels} channels; choose one with --channel, {choices}")
    if not 0 <= (channel or 0) < sound.channels:
        raise ValueError(f"it has no channel {channel}; --channel must be {choices}")
    pieces = [np.zeros(0)]
    try:
        while len(piece := sound.read(2**16, dtype="float32", always_2d=True)):
            pieces.append(piece[:, channel or 0].copy())
    except soundfile.LibsndfileError as error:
        raise ValueError(f"truncated or damaged ({error.error_string})") from error
    return np.concatenate(pieces, dtype=np.float64)


def _on_16_bit_scale(samples: Reals) -> Reals:
    if not len(samples):
        raise ValueError("the audio is empty: it has no samples")
    peak = max(samples.max(), -samples.min())
    if not np.isfinite(peak):
        raise ValueError("a sample is NaN or infinite")
    if peak > _LARGEST_OVERSHOOT:
        raise ValueError(f"floating-point audio has full scale at ±1, and this reaches {peak:g}")
    samples *= FULL_SCALE
    return samples


def _whole_wav(content: bytes) -> bytes:
    """Hold a WAV file to the size in its header. libsndfile reads the lesser without a word."""
    if content[:4] not in (b"RIFF", b"RIFX", b"RF64"):
        return content
    start = 12
    while start + 8 <= len(content):
        name, field = content[start : start + 4], content[start + 4 : start + 8]
        size = int.from_bytes(field, "big" if content.startswith(b"RIFX") else "little")
        start += 8
        if name == b"data":
            if content.startswith(b"RF64"):  # the true size is in the first chunk
                size = int.from_bytes(content[28:36], "little")
            held = len(content) - start
            if held < size and not any(size in sizes for sizes in _UNKNOWN_SIZES):
                raise ValueError(f"truncated: it holds {held} of {size} bytes of audio")
            if held <= size or _NO_AUDIO.match(content, start + size):
                break
            if size == 0 and not content.startswith(b"RF64"):  # never filled in, so unknown
                return content[: start - 4] + b"\xff" * 4 + content[start:]
            raise ValueError(
                f"its header states {size} bytes of audio, but {held} follow: "
                "the recording was not closed, or files were joined"
            )
        start += size + size % 2
    return content
