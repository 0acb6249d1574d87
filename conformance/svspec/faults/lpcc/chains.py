"""Mistakes that are the same in the features of either codec."""

from collections.abc import Callable

import numpy as np

from svspec.spec.fields import Array
from svspec_ref.coder import lpcc
from svspec_ref.coder.features import Analysis


def without_reset(operation: Callable[..., Array], memory: list[Array], *arguments: Array) -> Array:
    """Answer as if the arguments went on from those of the call before."""
    count = len(operation(*arguments))
    before = memory[:] or [each[:0] for each in arguments]
    memory[:] = arguments
    rows = operation(*map(np.concatenate, zip(before, arguments, strict=True)))
    return rows[len(rows) - count :]


def unrounded_feature_a(samples: Array, codec: Analysis) -> Array:
    """Analyse the high-pass filter's output as it is."""
    filtered, hop = codec.high_pass(samples), codec.frame_length
    return lpcc.signal_cepstra(
        filtered, codec.window, hop=hop, start=codec.start, lag_window=codec.lag_window
    )
