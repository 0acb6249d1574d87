"""Tests that a matrix holds independent standard normal numbers.

Each limit is a quantile of the statistic's exact distribution. A test of several statistics shares
its false-alarm rate among them, which bounds its own rate however they depend on each other.
"""

from collections.abc import Iterator

import numpy as np
from scipy import special

from svspec.spec.fields import Array
from svspec.spec.properties import Expectation
from svspec.spec.tolerance import Limit, regardless

#: The most that each test here can fail correct noise.
FALSE_ALARM_RATE = 2e-6
_EDGES = (-3, -2, -1, -0.5, 0, 0.5, 1, 2, 3)


def zero_mean(noise: Array) -> Expectation:
    """Test each column's mean, which is normal with variance 1/T."""
    limit = -special.ndtri(_tail(noise.shape[1])) / np.sqrt(len(noise))
    return _between("mean of η/σ", noise.mean(axis=0), -limit, limit)


def unit_power(noise: Array) -> Expectation:
    """Test each column's sum of squares, which is χ² with T degrees of freedom."""
    tail = _tail(noise.shape[1])
    low, high = special.chdtri(len(noise), [1 - tail, tail]) / len(noise)
    return _between("mean square of η/σ", (noise**2).mean(axis=0), low, high)


def bell_shape(noise: Array) -> Iterator[Expectation]:
    """Test how many numbers lie below each of some edges, which is binomial."""
    for edge in _EDGES:
        # bdtrik extends the distribution function between whole counts, so round outward.
        tail = _tail(len(_EDGES))
        low, high = special.bdtrik([tail, 1 - tail], noise.size, special.ndtr(edge))
        count = int(np.count_nonzero(noise < edge))
        yield _between(f"count of η/σ below {edge}", count, np.floor(low), np.ceil(high) + 0.5)


def unrelated_dimensions(noise: Array) -> Expectation:
    """Test the cosine between each two columns."""
    directions = noise / np.linalg.norm(noise, axis=0)
    cosines = (directions.T @ directions)[np.triu_indices(noise.shape[1], 1)]
    return _small_cosines("correlation between dimensions", cosines, len(noise))


def unrelated(what: str, one: Array, other: Array) -> Expectation:
    """Test the cosine between two matrices."""
    cosine = np.sum(one * other) / (np.linalg.norm(one) * np.linalg.norm(other))
    return _small_cosines(f"correlation between {what}", np.array([cosine]), one.size)


def no_repetition(noise: Array) -> Expectation:
    """Test the cosine between the first half and each rotation of the second, to find reuse."""
    first, second = np.split(noise, 2)
    spectrum = np.fft.rfft(first, axis=0).conj() * np.fft.rfft(second, axis=0)
    products = np.fft.irfft(spectrum.sum(axis=1), len(first))
    cosines = products / (np.linalg.norm(first) * np.linalg.norm(second))
    return _small_cosines("correlation between distant frames", cosines, first.size)


def _small_cosines(name: str, cosines: Array, length: int) -> Expectation:
    """Between independent normal vectors of n numbers, a squared cosine is Beta(1/2, (n − 1)/2)."""
    limit = np.sqrt(special.betainccinv(0.5, (length - 1) / 2, FALSE_ALARM_RATE / len(cosines)))
    return _between(name, cosines, -limit, limit)


def _tail(statistics: int) -> float:
    return FALSE_ALARM_RATE / (2 * statistics)


def _between(name: str, got: Array | float, low: float, high: float) -> Expectation:
    return Expectation(name, got, (low + high) / 2, regardless(Limit(float(high - low) / 2)))
