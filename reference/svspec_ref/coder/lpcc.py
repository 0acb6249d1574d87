"""LP-derived cepstra of the vocal tract and of the residual (coder paper, eqs. 1 and 2)."""

import numpy as np

from svspec_ref.arrays import Frames, Reals, require
from svspec_ref.coder.linear_prediction import (
    Signal,
    autocorrelation,
    levinson_durbin,
    segments,
)
from svspec_ref.compiled import compiled

CEPSTRA = 12

#: Windowed segments are long rows, of which this many fit in the cache.
BLOCK = 256


def cepstra(predictors: Reals) -> Frames:
    """Return c(1) … c(12) of each filter 1 / (1 − Σ a(n) z⁻ⁿ): shape (T, P) to (T, 12).

    Coder paper, eq. 1: c(n) = a(n) + Σ_(m=1…n−1) (m/n) c(m) a(n − m), with a(n) = 0 for n > P.

    >>> cepstra(np.array([[0.5]]))[0, :2]
    array([0.5  , 0.125])
    """
    require(np.isfinite(predictors).all(), "a coefficient is NaN or infinite")
    a = np.zeros((len(predictors), 1 + CEPSTRA))  # column n is a(n)
    a[:, 1 : 1 + predictors.shape[1]] = predictors[:, :CEPSTRA]
    return np.ascontiguousarray(_cepstral_recursion(a)[:, 1:])


@compiled
def _cepstral_recursion(a: Reals) -> Reals:
    c = np.zeros(a.shape)
    for t in range(len(a)):
        for n in range(1, CEPSTRA + 1):
            total = 0.0
            for m in range(1, n):
                total += m * c[t, m] * a[t, n - m]
            c[t, n] = a[t, n] + total / n
    return c


def signal_cepstra(
    signal: Signal, window: Reals, *, hop: int, start: int, lag_window: Reals | float = 1.0
) -> Frames:
    """Return the LPCCs of each whole frame m, whose window begins at sample hop·m + start."""
    rows = segments(signal, hop=hop, start=start, length=len(window))
    blocks = np.array_split(rows, 1 + len(rows) // BLOCK)
    r = np.concatenate([autocorrelation(np.multiply(block, window)) for block in blocks])
    predictors, _ = levinson_durbin(r * lag_window)
    return cepstra(predictors)


def residual_cepstra(excitation: Signal, window: Reals, *, start: int) -> Frames:
    """Return c_r for an excitation with one frame a row. No lag window is applied."""
    require(excitation.shape[1] > 0 and len(window) > 0, "a frame or the window has no samples")
    return signal_cepstra(excitation.ravel(), window, hop=excitation.shape[1], start=start)


def combined_cepstra(predictors: Reals, excitation: Signal, window: Reals, *, start: int) -> Frames:
    """Return c = c_v + c_r (coder paper, eq. 2) for each frame."""
    require(len(predictors) == len(excitation), "each frame needs a predictor and an excitation")
    return cepstra(predictors) + residual_cepstra(excitation, window, start=start)
