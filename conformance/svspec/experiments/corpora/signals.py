"""What generated speech and simulated handsets share, to be the same on every machine."""

import hashlib

import numpy as np

from svspec.formats.audio import SAMPLE_RATE
from svspec_ref.arrays import Reals

RATE = SAMPLE_RATE
_LARGEST = 32767


def frozen_generator(name: str) -> np.random.RandomState:
    """Return random numbers that depend on ``name`` alone. NumPy never changes this generator."""
    return np.random.RandomState(np.frombuffer(hashlib.sha256(name.encode()).digest(), "<u4"))


def white_noise(random: np.random.RandomState, count: int) -> Reals:
    """Return noise of unit power. Uniform numbers are the quickest to draw, and as white."""
    return random.uniform(-np.sqrt(3), np.sqrt(3), count)


def level_of(samples: Reals) -> float:
    """Return the root mean square."""
    return float(np.sqrt(np.mean(samples**2)))


def sixteen_bit(samples: Reals) -> Reals:
    """Round to whole numbers, which removes the last digits, where machines differ.

    A signal that would not fit in 16 bits is turned down, not clipped.
    """
    gain = _LARGEST / max(float(samples.max()), -float(samples.min()), _LARGEST)
    return np.asarray(np.rint(gain * samples))
