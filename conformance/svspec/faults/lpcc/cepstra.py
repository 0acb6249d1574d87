"""Wrong cepstra."""

from typing import Any

import numpy as np

from svspec.faults.registry import fault
from svspec.spec.fields import Array
from svspec.spec.lpcc.cepstra import combined_cepstra, lpc_to_cepstrum, residual_cepstra
from svspec_ref.coder import lpcc
from svspec_ref.coder.linear_prediction import G729_LAG_WINDOW, segments


def _recursion(predictor: Array, weights: Array) -> Array:
    """Run eq. 1 with weights[m, n] in place of m/n."""
    a, c = np.concatenate([[0], predictor, np.zeros(12)]), np.zeros(13)
    for n in range(1, 13):
        c[n] = a[n] + sum(weights[m, n] * c[m] * a[n - m] for m in range(1, n))
    return c[1:]


@fault("lpc_to_cepstrum", "lpcc.recursion")
def polynomial_signs_assumed(predictor: Array) -> Array:
    """A(z) signs in place of predictor signs: the input is a(n) of A(z) = 1 − Σ a(n) z⁻ⁿ."""
    return lpc_to_cepstrum(-predictor)


@fault("lpc_to_cepstrum", "lpcc.recursion")
def recursion_sum_subtracted(predictor: Array) -> Array:
    """A(z) signs in place of predictor signs: the sum in eq. 1 is to be added."""
    return -lpc_to_cepstrum(-predictor)


@fault("lpc_to_cepstrum", "lpcc.recursion")
def weights_left_out(predictor: Array) -> Array:
    """The weight m/n left out, which gives the impulse response."""
    return _recursion(predictor, np.ones((13, 13)))


@fault("lpc_to_cepstrum", "lpcc.recursion")
def weights_by_integer_division(predictor: Array) -> Array:
    """Integer division in m/n, which leaves the cepstra equal to the predictor."""
    return _recursion(predictor, np.zeros((13, 13)))


@fault("lpc_to_cepstrum", "lpcc.cascade")
def weights_reversed(predictor: Array) -> Array:
    """The weight (n − m)/n in place of m/n."""
    m, n = np.indices((13, 13))
    return _recursion(predictor, (n - m) / np.maximum(n, 1))


@fault("lpc_to_cepstrum", "lpcc.continued")
def recursion_stops_at_the_order(predictor: Array) -> Array:
    """Zeros for the cepstra beyond the predictor's order."""
    return np.where(np.arange(12) < len(predictor), lpc_to_cepstrum(predictor), 0)


@fault("lpc_to_cepstrum", "lpcc.refusal")
def nan_coefficient_taken_for_zero(predictor: Array) -> Array:
    """NaN replaced by 0, where it should be refused."""
    return lpc_to_cepstrum(np.nan_to_num(predictor))


@fault("residual_cepstra", "lpcc.residual")
def residual_not_windowed(window: Array, **rest: Any) -> Array:
    """A rectangular window on the residual."""
    return residual_cepstra(window=np.ones_like(window), **rest)


@fault("residual_cepstra", "lpcc.residual-analysis")
def residual_lag_windowed(excitation: Array, window: Array, start: int) -> Array:
    """The encoder's lag window applied to the residual too."""
    signal, hop = excitation.ravel(), excitation.shape[1]
    return lpcc.signal_cepstra(
        signal, window, hop=hop, start=int(start), lag_window=G729_LAG_WINDOW
    )


@fault("combined_cepstra", "lpcc.sum")
def residual_cepstra_subtracted(predictors: Array, **residual: Any) -> Array:
    """The residual's cepstra subtracted."""
    return np.asarray(combined_cepstra(predictors, **residual) - 2 * residual_cepstra(**residual))


@fault("combined_cepstra", "lpcc.fresh-state")
def earlier_excitation_remembered(
    predictors: Array, excitation: Array, memory: list[Array], **rest: Any
) -> Array:
    """The end of the excitation before, in place of zeros, under the first windows."""
    before = np.resize((memory or [np.zeros(1)])[0], excitation.shape[1])
    memory[:] = [excitation[-1]]
    longer = np.vstack([predictors[:1], predictors]), np.vstack([before, excitation])
    return combined_cepstra(*longer, **rest)[1:]


@fault("lpc_to_cepstrum", "lpcc.recursion")
def first_coefficient_taken_for_gain(predictor: Array) -> Array:
    """The first coefficient skipped as a gain or a leading 1, though it is a(1)."""
    return lpc_to_cepstrum(np.append(predictor[1:], 0 * predictor[:1]))


@fault("lpc_to_cepstrum", "lpcc.recursion")
def sum_reads_the_unfinished_cepstrum(predictor: Array) -> Array:
    """The sum of eq. 1 reading c(n), which is still its initial 1, in place of c(m)."""
    a = np.concatenate([[0], predictor, np.zeros(12)])
    return np.array([a[n] + sum(m / n * a[n - m] for m in range(1, n)) for n in range(1, 13)])


@fault("residual_cepstra", "lpcc.residual")
def burg_in_place_of_autocorrelation(excitation: Array, window: Array, start: int) -> Array:
    """Burg's method in place of the autocorrelation method."""
    residual_cepstra(excitation, window, start)  # refuse what it refuses
    rows = segments(excitation.ravel(), hop=excitation.shape[1], start=start, length=len(window))
    forward = backward = rows * window
    a = np.zeros((len(rows), 0))
    for _ in range(10):
        f, b = forward[:, 1:], backward[:, :-1]
        k = np.nan_to_num(2 * np.vecdot(f, b) / (np.vecdot(f, f) + np.vecdot(b, b)))[:, None]
        a, forward, backward = np.hstack([a - k * a[:, ::-1], k]), f - k * b, b - k * f
    return lpcc.cepstra(a)
