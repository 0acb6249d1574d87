"""Wrong filters, windows and predictors."""

import numpy as np

from svspec.faults.registry import fault
from svspec.spec.fields import Array
from svspec.spec.lpcc import prediction, windows
from svspec_ref.coder.linear_prediction import ASYMMETRIC_WINDOW

Solution = tuple[Array, float]


@fault("high_pass_140_hz", "high-pass.140-hz")
def high_pass_without_halving(samples: Array) -> Array:
    """The filter without the halving that G.729 builds into it."""
    return 2 * windows.high_pass_140_hz(samples)


@fault("high_pass_140_hz", "high-pass.refusal")
def nan_filtered_as_zero(samples: Array) -> Array:
    """NaN replaced by 0, where it should be refused."""
    return windows.high_pass_140_hz(np.nan_to_num(samples, posinf=0))


@fault("high_pass_dc", "high-pass.dc")
def high_pass_restarted_each_frame(samples: Array) -> Array:
    """The filter's memory cleared every 240 samples."""
    frames = np.split(samples, range(240, len(samples), 240))
    return np.concatenate([windows.high_pass_dc(frame) for frame in frames])


@fault("high_pass_dc", "high-pass.from-rest")
def high_pass_primed_with_first_sample(samples: Array) -> Array:
    """The filter started in the steady state of its first sample."""
    return windows.high_pass_dc(samples - samples[:1].sum())


@fault("lp_window_asymmetric", "lp-window.asymmetric")
def asymmetric_window_reversed(segment: Array) -> Array:
    """The window's steep side on the oldest samples."""
    return windows.lp_window_asymmetric(segment[::-1])[::-1]


@fault("lp_window_asymmetric", "lp-window.refusal")
def window_cut_to_the_segment(segment: Array) -> Array:
    """A short segment given the first part of the window."""
    return np.asarray(segment * ASYMMETRIC_WINDOW[: len(segment)])


@fault("lp_window_hamming", "lp-window.hamming")
def periodic_lp_window(segment: Array) -> Array:
    """A periodic Hamming window, with 180 in place of 179."""
    return np.asarray(segment * np.hamming(len(segment) + 1)[:-1])


@fault("autocorrelation", "lp.autocorrelation")
def autocorrelation_averaged(windowed: Array, order: int) -> Array:
    """The autocorrelation divided by the segment's length."""
    return prediction.autocorrelation(windowed, order) / len(windowed)


@fault("lag_window_g729", "lp.lag-window-g729")
def noise_correction_applied_twice(autocorrelation: Array) -> Array:
    """The standard's stored lag window, which includes the correction, on a corrected r(0)."""
    return np.asarray(prediction.lag_window_g729(autocorrelation) / [1, *[1.0001] * 10])


@fault("lag_window_g7231", "lp.lag-window-g7231")
def lag_window_of_the_other_codec(autocorrelation: Array) -> Array:
    """G.729's lag window used for G.723.1."""
    return prediction.lag_window_g729(autocorrelation)


@fault("levinson_durbin", "lp.levinson")
def polynomial_signs_returned(autocorrelation: Array) -> Solution:
    """A(z) signs in place of predictor signs: return a(n) of A(z) = 1 − Σ a(n) z⁻ⁿ."""
    predictor, error = prediction.levinson_durbin(autocorrelation)
    return -predictor, error


@fault("levinson_durbin", "lp.levinson")
def gain_in_place_of_error(autocorrelation: Array) -> Solution:
    """The filter's gain in place of its square, the error's energy."""
    predictor, error = prediction.levinson_durbin(autocorrelation)
    return predictor, error**0.5


@fault("levinson_durbin", "lp.levinson")
def constant_added_to_energy(autocorrelation: Array) -> Solution:
    """A small constant added to r(0) to avoid a division by zero."""
    return prediction.levinson_durbin(autocorrelation + 1e-9 * np.eye(len(autocorrelation))[0])


@fault("levinson_durbin", "lp.stable")
def predictor_updated_in_place(autocorrelation: Array) -> Solution:
    """Each a(j) updated from coefficients that the same step has already changed."""
    r, a, error = autocorrelation, np.zeros(len(autocorrelation)), autocorrelation[0]
    for i in range(1, len(r)):
        a[i] = (r[i] - a[1:i] @ r[i - 1 : 0 : -1]) / error if error else 0
        for j in range(1, i):
            a[j] -= a[i] * a[i - j]
        error *= 1 - a[i] ** 2
    return a[1:], error


@fault("levinson_durbin", "lp.breakdown")
def silence_divides_by_zero(autocorrelation: Array) -> Solution:
    """A division by r(0) when the segment is silent."""
    predictor, error = prediction.levinson_durbin(autocorrelation)
    return predictor + (0 if autocorrelation[0] else np.nan), error


@fault("lsf_to_lpc", "lp.from-lsf")
def sum_and_difference_swapped(lsf: Array) -> Array:
    """1 + z⁻¹ and 1 − z⁻¹ attached to the wrong polynomials."""
    polynomial = np.array([1, *-prediction.lsf_to_lpc(lsf), 0])
    f = np.polydiv(polynomial + polynomial[::-1], [1, 1])[0]
    g = np.polydiv(polynomial - polynomial[::-1], [1, -1])[0]
    return np.asarray(-(np.convolve(f, [1, -1]) + np.convolve(g, [1, 1]))[1:-1] / 2)


@fault("lsf_to_lpc", "lp.refusal")
def lsf_silently_sorted(lsf: Array) -> Array:
    """Frequencies out of order sorted, where they should be refused."""
    return prediction.lsf_to_lpc(np.sort(lsf))


@fault("levinson_durbin", "lp.levinson")
def error_from_shifted_lags(autocorrelation: Array) -> Solution:
    """The error's energy summed with each a(j) against r(j + 1) in place of r(j)."""
    predictor, _ = prediction.levinson_durbin(autocorrelation)
    return predictor, autocorrelation[0] - predictor[:-1] @ autocorrelation[2:]
