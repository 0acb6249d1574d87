"""Single precision, declared as such."""

from typing import Any

import numpy as np
from scipy.signal import lfilter

from svspec.faults.valid.variant import LP_PROFILES, Function, ValidVariant
from svspec.spec.fields import Array
from svspec.spec.topic import Operation
from svspec_ref.coder import high_pass, linear_prediction, lpcc
from svspec_ref.coder.linear_prediction import autocorrelation
from svspec_ref.dsr.framing import magnitude_spectrum, remove_offset
from svspec_ref.dsr.noise_reduction import filter_blocks


def _single(values: Any) -> Array:
    return np.asarray(values, np.float32)


def _narrowed(operation: Operation, function: Function, **arguments: Any) -> Any:
    """NumPy computes in the precision of what it is given."""
    real = [each.name for each in operation.arguments if each.kind == "real"]
    return function(**arguments | {name: _single(arguments[name])[()] for name in real})


def _filter(x: Array, b: Any, a: Any) -> Array:
    return _single(lfilter(_single(b), _single(a), _single(x)) if len(x) else x)


def _spectrum(frames: Array, window: Array) -> Array:
    return np.abs(np.fft.rfft(_single(frames) * _single(window), 256)).astype(float)


def _disturbed_blocks(samples: Array, taps: Array) -> Array:
    exact = filter_blocks(samples, taps)
    return exact * (1 + 2e-7 * np.random.default_rng(0).normal(size=len(exact)))


def _autocorrelation(windowed: Array, order: int = 10) -> Array:
    return autocorrelation(_single(windowed), order)


def _levinson(r: Array) -> tuple[Array, Array]:
    a, error = np.zeros(r.shape, np.float32), _single(r[:, 0]).copy()
    for t, lags in enumerate(_single(r)):
        for i in range(1, len(lags)):
            q = lags[i] - a[t, 1:i] @ lags[i - 1 : 0 : -1]
            if abs(q) >= error[t]:
                break
            a[t, i] = k = q / error[t]
            a[t, 1:i] -= k * a[t, i - 1 : 0 : -1]
            error[t] *= 1 - k * k
    return a, error


def _cepstra(a: Array) -> Array:
    a, c = _single(a), np.zeros(a.shape, np.float32)
    for n in range(1, 13):
        c[:, n] = a[:, n] + sum(m / n * c[:, m] * a[:, n - m] for m in range(1, n))
    return c


VARIANTS = (
    ValidVariant(
        "float32",
        "Every real argument narrowed, and NumPy's arithmetic with it",
        ("backend", "perturbation"),
        "float32",
        around=_narrowed,
    ),
    ValidVariant(
        "float32",
        "Arguments, spectra and DC removal in float32; the Wiener filters' last bits disturbed",
        ("etsi",),
        "float32",
        {
            filter_blocks: _disturbed_blocks,
            magnitude_spectrum: _spectrum,
            remove_offset: lambda x, pole: _filter(x, [1, -1], [1, -pole]).astype(float),
        },
        _narrowed,
    ),
    ValidVariant(
        "float32",
        "Arguments, filters, autocorrelation and both recursions in float32",
        LP_PROFILES,
        "float32",
        {
            high_pass._second_order: _filter,
            autocorrelation: _autocorrelation,
            linear_prediction._levinson_recursion: _levinson,
            lpcc._cepstral_recursion: _cepstra,
        },
        _narrowed,
    ),
)
