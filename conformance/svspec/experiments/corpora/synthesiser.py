"""A source-filter synthesiser: glottal pulses through a cascade of formants, plus friction."""

import numpy as np

from svspec.experiments.corpora.sentences import STEP, articulate
from svspec.experiments.corpora.signals import (
    RATE,
    frozen_generator,
    level_of,
    sixteen_bit,
    white_noise,
)
from svspec.experiments.corpora.voices import Voice, factor, on_one_occasion, voice_of
from svspec_ref.arrays import Reals
from svspec_ref.compiled import compiled

_BANDWIDTHS = np.array([70, 100, 150, 250])
_HIGHEST_RESONANCE = 3700
#: About 26 dB below full scale, the usual level of speech in a telephone network.
_SPEECH_LEVEL = 1600
#: A quiet room, about 45 dB below the speech.
_ROOM_LEVEL = 9


def speak(speaker: str, sex: str, sentence: int) -> Reals:
    """Return one sentence at 8 kHz, as whole numbers. It depends on the arguments alone."""
    random = frozen_generator(f"sentence {sentence} of {speaker}")
    voice = on_one_occasion(voice_of(speaker, sex), random)
    tracks = articulate(voice, random)
    count = STEP * len(tracks.pitch)
    turbulence = white_noise(random, count)

    source = _glottal_source(tracks.pitch, voice, turbulence) * np.repeat(tracks.voicing, STEP)
    # The nose damps the formants, and its antiresonance moves off a pole that otherwise cancels it.
    bandwidths = voice.damping * _BANDWIDTHS * (1 + tracks.nasality[:, None])
    nasal_pole = np.full_like(tracks.nasality, 1.3 * voice.nasal_zero)
    nasal_zero = nasal_pole + tracks.nasality * (voice.nasal_zero - nasal_pole)
    poles = _sections(
        np.column_stack([tracks.formants, nasal_pole]),
        np.column_stack([bandwidths, np.full_like(nasal_pole, 300)]),
    )
    voiced = _resonate(_antiresonate(source, _sections(nasal_zero, 300)), poles)

    hiss = _resonate(turbulence, _sections(tracks.friction_centre[:, None], 900, unit_power=True))
    speech = voiced / level_of(voiced) + hiss * np.repeat(tracks.friction, STEP)
    room = _ROOM_LEVEL * factor(random, 0.3) * white_noise(random, count)
    return sixteen_bit(_SPEECH_LEVEL * factor(random, 0.25) * speech + room)


def _glottal_source(pitch: Reals, voice: Voice, turbulence: Reals) -> Reals:
    """Return the slope of the glottal flow, which is what the lips radiate.

    While the glottis is open the flow is x² − x³, for x from 0 to 1, and carries noise with it.
    """
    periods = np.cumsum(np.repeat(pitch / RATE, STEP))
    x = np.minimum((periods - np.floor(periods)) / min(voice.open_quotient, 0.95), 1)
    flow = x * x * (1 - x)
    slope = np.diff(flow, prepend=0) * (RATE * voice.open_quotient / voice.pitch)
    pole = np.exp(-2 * np.pi * voice.tilt_corner / RATE)
    tilt = np.tile([1 - pole, pole, 0], (len(pitch), 1, 1))
    breath = voice.breathiness * (27 / 4) * flow * turbulence  # the flow peaks at 4/27
    return np.asarray(_resonate(slope, tilt) + breath)


def _sections(frequency: Reals, bandwidth: Reals | float, *, unit_power: bool = False) -> Reals:
    """Return (a, b, c) of y(n) = a·x(n) + b·y(n−1) + c·y(n−2), along a new last axis.

    The gain is 1 at 0 Hz, or for white noise if ``unit_power``. A resonance above the band shows
    only its skirt, so it stops at the band's edge and widens.
    """
    excess = np.maximum(frequency - _HIGHEST_RESONANCE, 0)
    radius = np.exp(-np.pi * (bandwidth + 2 * excess) / RATE)
    b, c = 2 * radius * np.cos(2 * np.pi * (frequency - excess) / RATE), -(radius**2)
    a = np.sqrt((1 + c) * ((1 - c) ** 2 - b**2) / (1 - c)) if unit_power else 1 - b - c
    return np.stack([a, b, c], axis=-1)


@compiled
def _resonate(signal: Reals, sections: Reals) -> Reals:
    """Pass ``signal`` through a cascade of resonators: ``sections`` is steps × resonators × 3."""
    output = np.empty_like(signal)
    last, before_last = np.zeros(sections.shape[1]), np.zeros(sections.shape[1])
    for n in range(len(signal)):
        value, step = signal[n], n // STEP
        for k in range(sections.shape[1]):
            a, b, c = sections[step, k, 0], sections[step, k, 1], sections[step, k, 2]
            value = a * value + c * before_last[k] + b * last[k]
            before_last[k], last[k] = last[k], value
        output[n] = value
    return output


def _antiresonate(signal: Reals, section: Reals) -> Reals:
    """Apply the inverse of one resonator: ``section`` is steps × 3."""
    a, b, c = section.T[:, :, None]
    padded = np.concatenate([[0, 0], signal])
    now, last, before_last = (
        padded[2 - delay : len(padded) - delay].reshape(-1, STEP) for delay in range(3)
    )
    return np.ravel((now - b * last - c * before_last) / a)
