"""Wrong stages of ES 202 050."""

from dataclasses import replace

import numpy as np

from svspec.faults.registry import fault
from svspec.spec.etsi.frame_stages import (
    blind_equalization,
    es202050_cepstrum,
    waveform_processing,
)
from svspec.spec.etsi.noise_reduction import gain_factorization, speech_flag, wiener_first_stage
from svspec.spec.fields import Array
from svspec_ref.dsr.cepstrum import ES_202_050, mel_cepstrum
from svspec_ref.dsr.framing import remove_offset
from svspec_ref.dsr.noise_reduction import first_stage, second_stage


@fault("wiener_first_stage", "es202050.first-stage")
def wiener_filter_causal(samples: Array) -> tuple[Array, ...]:
    """Taps applied from 0 to 16 in place of −8 to 8, which delays the output."""
    filtered, *evidence = wiener_first_stage(samples)
    return np.pad(filtered, (8, 0))[:-8], *evidence


@fault("noise_reduction", "es202050.second-stage")
def one_wiener_stage(samples: Array) -> Array:
    """The second Wiener stage left out."""
    return remove_offset(first_stage(samples).samples[:-160], 1023 / 1024)


@fault("noise_reduction", "es202050.second-stage")
def no_gain_factorization(samples: Array) -> Array:
    """The second stage acting as strongly on speech as on noise."""
    first = first_stage(samples)
    return second_stage(replace(first, clean_sums=np.zeros_like(first.clean_sums)))


@fault("gain_factorization", "es202050.second-stage")
def clean_energy_from_the_past(clean_sums: Array, noise_sums: Array) -> Array:
    """E taken from steps t − 2 … t, where the first stage runs two steps ahead."""
    return gain_factorization(np.pad(clean_sums, (2, 0))[:-2], noise_sums)


@fault("speech_flag", "es202050.speech-flag")
def energy_run_ignored(long_run: Array, **gains: Array) -> Array:
    """The energy detector left out of the speech flag."""
    return speech_flag(long_run=np.zeros_like(long_run), **gains)


@fault("speech_flag", "es202050.speech-flag")
def flags_one_frame_late(**evidence: Array) -> Array:
    """Speech flags that come one frame late."""
    return np.pad(speech_flag(**evidence), (1, 0))[:-1]


@fault("waveform_processing", "es202050.waveform")
def teager_energy_not_quartered(frames: Array) -> Array:
    """The Teager energy rounded without first dividing by 4, as before September 2002."""
    doubled = waveform_processing(2 * frames) / 2
    return np.where((frames**2).sum(axis=1, keepdims=True) < 100, frames, doubled)


@fault("waveform_processing", "es202050.waveform")
def waveform_gains_swapped(frames: Array) -> Array:
    """The gains 1.2 and 0.8 swapped."""
    return np.asarray(2 * frames - waveform_processing(frames))


@fault("es202050_cepstrum", "es202050.cepstrum")
def orthonormal_cosine_transform(frames: Array) -> Array:
    """An orthonormal DCT, where the standard has no scale factor."""
    return np.asarray(es202050_cepstrum(frames) * np.sqrt([2 / 23] * 12 + [1 / 23, 1]))


@fault("es202050_cepstrum", "es202050.cepstrum")
def pre_emphasis_restarted(frames: Array) -> Array:
    """Pre-emphasis that starts from 0 in each frame."""
    return es202050_cepstrum(np.pad(frames[:, 1:], [(0, 0), (1, 0)]))


@fault("blind_equalization", "es202050.equalization")
def step_ignores_energy(features: Array) -> Array:
    """A bias that learns at full speed in quiet frames too."""
    loud = np.column_stack([features[:, :-1], np.full(len(features), 20.0)])
    return np.column_stack([blind_equalization(loud)[:, :-1], features[:, -1]])


@fault("blind_equalization", "es202050.equalization")
def bias_updated_first(features: Array) -> Array:
    """The bias updated before it is subtracted."""
    extended = np.vstack([features, features[-1:]])
    return np.asarray(features - (extended - blind_equalization(extended))[1:])


@fault("es202050_cepstrum", "es202050.cepstrum")
def magnitude_for_power(frames: Array) -> Array:
    """Mel bands of the magnitude spectrum, where ES 202 050 sums powers."""
    es202050_cepstrum(frames)  # refuse what it refuses
    return mel_cepstrum(frames, replace(ES_202_050, exponent=1))
