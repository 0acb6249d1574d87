"""A source of inputs whose choices Hypothesis makes, and so can shrink."""

import numpy as np
from hypothesis import strategies

from svspec.spec.draw import Draw
from svspec.spec.fields import Array

#: How many distinct values an array may have. 0 stands for any number.
_LEVELS = strategies.sampled_from([1, 0, 0, 0, 0, 0, 2, 5])
_SEEDS = strategies.integers(0, 2**32 - 1)


class HypothesisDraw(Draw):
    """Draws an array as a seeded background with a few chosen elements.

    Choosing each of a thousand elements would be slow, and slower still to shrink. The simplest
    array is a constant, as near to 0 as its bounds allow.
    """

    def __init__(self, data: strategies.DataObject) -> None:
        self._choose = data.draw

    def integer(self, low: int, high: int) -> int:
        """Draw one whole number."""
        return self._choose(strategies.integers(int(low), int(high)))

    def integers(self, shape: int | tuple[int, ...], low: int, high: int) -> Array:
        """Draw an array of whole numbers."""
        levels, random = self._choose(_LEVELS), np.random.default_rng(self._choose(_SEEDS))
        if levels:
            array = random.choice([self.integer(low, high) for _ in range(levels)], shape)
        else:
            array = random.integers(low, high, shape, endpoint=True)
        for _ in range(self.integer(0, min(array.size, 3))):
            array.flat[self.integer(0, array.size - 1)] = self.integer(low, high)
        return np.asarray(array, np.int64)
