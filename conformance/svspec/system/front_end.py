"""From audio or a stream to speech frames, in the same way for enrolment and for a claim."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from svspec.errors import InputError
from svspec.experiments.coder_features import ANALYSES, decode, losses_beside
from svspec.experiments.encoders import encode
from svspec.experiments.feature_kinds import DSR_STREAMS, KINDS
from svspec.formats.audio import SAMPLE_RATE, looks_like_audio, read_audio
from svspec.formats.codebooks import Codebooks
from svspec.formats.coder_streams import read_stream
from svspec.formats.dsr_stream import codebooks_for, decode_dsr, dsr_standard, encode_dsr, read_dsr
from svspec.formats.stream_evidence import Stream
from svspec.formats.stream_names import NAMES, STREAM_SUFFIXES
from svspec.formats.table import quoted
from svspec.system.speech import Speech
from svspec_ref.arrays import Frames, Reals
from svspec_ref.coder.features import feature_a, feature_b, feature_c
from svspec_ref.dsr import framing
from svspec_ref.dsr.concealment import Decoded
from svspec_ref.dsr.front_end import es201108, es202050

#: Every front end makes a frame of so many samples. Fewer count as no speech.
_FEWEST_SAMPLES = SAMPLE_RATE // 10
_DSR_FRAME_SECONDS = framing.SHIFT / SAMPLE_RATE


@dataclass(frozen=True)
class FrontEnd:
    """One of ``KINDS``, from ``open_front_end``."""

    kind: str
    codebooks: Codebooks | None
    encoder: str | None
    #: Whether the user chose the codebooks, and so vouches for a stream that names none.
    chosen: bool

    def of_audio(self, samples: Reals) -> Speech:
        """Return the speech in 8 kHz samples. A kind that takes streams encodes them first."""
        if len(samples) < _FEWEST_SAMPLES:
            return Speech(np.zeros((0, 12)), _DSR_FRAME_SECONDS)
        if self.codebooks:
            content = encode_dsr(samples, self.codebooks.features, self.codebooks)
            return _of_dsr_stream(decode_dsr(content, self.codebooks)[0])
        codec, _, feature = self.kind.partition("-")
        if self.kind == "es201108":
            return _of_etsi_features(es201108(samples))
        if codec == "es202050":
            return _of_etsi_features(es202050(samples, equalize=feature != "no-lms").features)
        if feature == "a":
            frames = feature_a(samples, ANALYSES[codec])
            blocks = samples[: len(frames) * ANALYSES[codec].frame_length].reshape(len(frames), -1)
            return Speech.among(frames, blocks.var(axis=1), KINDS[self.kind].frame_seconds)
        return self._of_coder_stream(encode(samples, codec, self.encoder))

    def of_file(self, path: Path, channel: int | None = None) -> Speech:
        """Return the speech in an audio file, or in a stream file of this kind."""
        if not path.is_file():
            raise InputError(f"{path}: there is no such file")
        if looks_like_audio(path):
            return self.of_audio(read_audio(path, channel))
        if channel:
            raise InputError(f"{path}: a stream has one channel; --channel must be 0")
        taken, found = _stream_taken(self.kind), _stream_in(path)
        if taken is None or found not in (None, taken):
            raise self._unsuitable(path, found)
        if self.codebooks:
            decoded, used = read_dsr(path, self.codebooks if self.chosen else None)
            if used.features != taken:  # its start was too damaged to tell
                raise self._unsuitable(path, used.features)
            return _of_dsr_stream(decoded)
        return self._of_coder_stream(read_stream(path, taken, losses_beside(path, taken)))

    def _of_coder_stream(self, arguments: Stream) -> Speech:
        codec, _, feature = self.kind.partition("-")
        decoded = decode(arguments, codec)
        envelopes = feature_b(decoded, ANALYSES[codec])
        frames = envelopes if feature == "b" else feature_c(decoded, ANALYSES[codec])
        # The synthesis filter's log |H|² is 2 Σ c(n) cos nω, and the encoders halve their input.
        cosines = np.cos(np.outer(np.arange(1, 13), np.linspace(0, np.pi, 33)))
        gains = 4 * np.exp(2 * envelopes @ cosines).mean(axis=1)
        powers = gains * np.square(decoded.excitation[decoded.speech], dtype=float).mean(axis=1)
        return Speech.among(frames, powers, KINDS[self.kind].frame_seconds)

    def _unsuitable(self, path: Path, found: str | None) -> InputError:
        taken = _stream_taken(self.kind)
        takes = "WAV, FLAC or SPHERE audio" + (f", or {_stream_name(taken)}" if taken else "")
        if found is None:
            return InputError(f"{path}: a model of kind {self.kind} takes {takes}")
        kinds = " or ".join(kind for kind in KINDS if _stream_taken(kind) == found)
        return InputError(
            f"{path} is {_stream_name(found)}, but a model of kind {self.kind} takes {takes}. "
            f"For this stream, enrol with --kind {kinds}"
        )


def open_front_end(
    kind: str, codebooks: Codebooks | None = None, encoder: str | None = None
) -> FrontEnd:
    """Refuse what does not go together. A DSR stream without codebooks gets the substitutes."""
    if kind not in KINDS:
        raise InputError(f"there is no kind {quoted(kind)}; there are {', '.join(KINDS)}")
    if encoder is not None and _stream_taken(kind) not in NAMES:
        raise InputError(f"kind {kind} uses neither coder's stream, so --encoder has no use")
    if codebooks and kind not in DSR_STREAMS:
        raise InputError(f"kind {kind} uses no DSR stream, so --codebook has no use")
    used = codebooks_for(DSR_STREAMS[kind], codebooks) if kind in DSR_STREAMS else None
    return FrontEnd(kind, used, encoder, chosen=codebooks is not None)


def _of_dsr_stream(decoded: Decoded) -> Speech:
    # A concealed frame repeats its neighbour, and is no further evidence.
    return _of_etsi_features(decoded.features[~decoded.concealed])


def _of_etsi_features(features: Frames) -> Speech:
    powers = np.exp(features[:, -1]) / framing.LENGTH
    return Speech.among(features[:, :12], powers, _DSR_FRAME_SECONDS)


def _stream_taken(kind: str) -> str | None:
    """Return the codec, as ``svspec encode`` names it, of the streams that a kind takes."""
    return kind.partition("-")[0] if kind.endswith(("-b", "-c")) else DSR_STREAMS.get(kind)


def _stream_in(path: Path) -> str | None:
    """Return a file's codec, if a DSR header or its extension tells it."""
    named = (codec for codec, ends in STREAM_SUFFIXES.items() if path.suffix.lower() in ends)
    return dsr_standard(path) or next(named, None)


def _stream_name(codec: str) -> str:
    return f"a {NAMES[codec]} stream" if codec in NAMES else f"a DSR stream of {codec}"
