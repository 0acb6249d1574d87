"""The ETSI front ends from samples to features, against real time and librosa's MFCC."""

from collections.abc import Iterator
from functools import partial

import librosa
import numpy as np

from benchmarks.timing import Row, best_of
from svspec_ref.dsr.front_end import es201108, es202050
from tools.vectors.etsi.recorded import recorded

TIMES_REAL_TIME = 700


def peer_mfcc(samples):
    """The nearest that librosa comes to ES 201 108, at the same precision."""
    framing = {"n_fft": 256, "win_length": 200, "hop_length": 80, "window": "hamming"}
    return librosa.feature.mfcc(
        y=samples, sr=8000, n_mfcc=13, n_mels=23, fmin=64, center=False, **framing
    )


def measure() -> Iterator[Row]:
    speech = np.concatenate([recorded("low/samples"), recorded("high-noisy/samples")])
    for work in es202050, es201108, peer_mfcc:
        work(speech)  # compile
    for seconds, repeats in (3, 50), (60, 7), (600, 3):
        samples = np.resize(speech, 8000 * seconds)
        advanced, plain, peer = (
            best_of(repeats, partial(work, samples)) for work in (es202050, es201108, peer_mfcc)
        )
        audio = f"{seconds} s of speech"
        yield Row(
            f"ES 202 050, {audio}", "library", advanced, "real time", seconds, TIMES_REAL_TIME
        )
        yield Row(f"ES 201 108, {audio}", "library", plain, "librosa MFCC", peer, 1)
