"""What the operations on audio and cepstra share, here and in the two codecs' profiles."""

import numpy as np

from svspec.spec.draw import Draw
from svspec.spec.fields import Array, reals
from svspec.spec.tolerance import Limit, Tolerance, within

SAMPLES = reals("samples", "S", "audio at 8 kHz on the 16-bit scale, −32768 … 32767")
CEPSTRUM = within(1e-9, 3e-4)
#: In float32 or fixed point some filtered samples are rounded the other way.
FEATURE_A = Tolerance((Limit(1e-7),), (Limit(0.1), Limit(0.01, quantile=0.5)))
#: The limits that fixed point needs would hide a missing white-noise correction.
ARITHMETIC = {
    "floating-point": "Feature A is analysed in floating point",
    "fixed-point": "Feature A is analysed in the standard's fixed point, and is judged loosely",
}


def draw_signal(draw: Draw, length: int) -> Array:
    """Draw loud whole-numbered samples: two tones in noise that keeps LP analysis well posed."""
    tones = np.sin(np.outer(np.arange(length), draw.reals(2, 0.2, 2.8))) @ draw.reals(2, 1, 2)
    return np.asarray(np.rint(2000 * tones) + draw.integers(length, -3000, 3000))


def draw_lsf(draw: Draw, order: int = 10) -> Array:
    """Draw rising frequencies, one in each of ``order`` equal bands."""
    return np.round((np.arange(order) + draw.reals(order, 0.2, 0.8)) * np.pi / order, 3)
