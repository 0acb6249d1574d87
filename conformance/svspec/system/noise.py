"""Spoil speech with noise, to train a model of what a claim must not sound like.

Eq. 9 weighs a customer against other people's clean speech. Noise is neither, so the ratio says
nothing about it, and favours whichever customer happens to have most weight where the noise lies.
"""

import numpy as np

from svspec.experiments.corpora.signals import RATE, level_of, sixteen_bit
from svspec_ref.arrays import Reals

#: The speech-to-noise ratio in dB runs from nearly pure noise to a little.
LOWEST_RATIO, HIGHEST_RATIO = -20, 15
#: A changing noise keeps its spectrum for about the length of a syllable.
_STRETCH = RATE // 5
_ORDERS = np.arange(1, 13)


def in_noise(samples: Reals, generator: np.random.Generator) -> Reals:
    """Add noise of a random level and spectrum, steady or changing. Keep the overall level."""
    count = len(samples)
    stretch = _STRETCH if generator.random() < 0.5 else max(count, _STRETCH)
    noise = np.concatenate([_coloured(stretch, generator) for _ in range(0, count, stretch)])
    ratio = 10 ** (generator.uniform(LOWEST_RATIO, HIGHEST_RATIO) / 20)
    return sixteen_bit((ratio * samples + level_of(samples) * noise[:count]) / np.hypot(ratio, 1))


def _coloured(count: int, generator: np.random.Generator) -> Reals:
    """Return noise of unit power with a random cepstrum, which falls as 1/n as a filter's does."""
    spectrum = np.fft.rfft(generator.standard_normal(count))
    cosines = np.cos(np.outer(np.linspace(0, np.pi, len(spectrum)), _ORDERS))
    cepstrum = generator.standard_normal(len(_ORDERS)) / _ORDERS
    noise = np.fft.irfft(spectrum * np.exp(cosines @ cepstrum), count)
    return noise / level_of(noise)
