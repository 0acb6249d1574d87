"""Wrong Features A, B and C for G.729."""

from dataclasses import replace

import numpy as np

from svspec.faults.lpcc.chains import unrounded_feature_a, without_reset
from svspec.faults.registry import fault
from svspec.spec.fields import Array
from svspec.spec.g729.features import g729_feature_a, g729_feature_b, g729_feature_c
from svspec_ref.coder.features import G729, feature_a, feature_b, feature_c
from svspec_ref.coder.g729.decoder import decode
from svspec_ref.coder.kinds import SPEECH


@fault("g729_feature_a", "g729-features.a")
def g729_analysis_without_lag_window(samples: Array) -> Array:
    """The encoder's lag window left out."""
    return feature_a(samples, replace(G729, lag_window=np.ones(11)))


@fault("g729_feature_a", "g729-features.a")
def g729_look_ahead_added_twice(samples: Array) -> Array:
    """The window 40 samples late, as if the look-ahead lay beyond the frame's input."""
    return feature_a(samples, replace(G729, start=G729.start + 40))


@fault("g729_feature_a", "g729-features.quiet")
def g729_high_pass_not_rounded(samples: Array) -> Array:
    """The high-pass filter's output not rounded."""
    return unrounded_feature_a(samples, G729)


@fault("g729_feature_a", "g729-features.refusal")
def g729_nan_taken_for_silence(samples: Array) -> Array:
    """NaN replaced by 0, where it should be refused."""
    return g729_feature_a(np.nan_to_num(samples))


@fault("g729_feature_b", "g729-features.b")
def g729_interpolated_subframe(frames: Array, kinds: Array) -> Array:
    """The first subframe's interpolated LP coefficients."""
    decoded = decode(frames, kinds)
    return feature_b(replace(decoded, lp=decoded.lp[:, :1]), G729)


@fault("g729_feature_b", "g729-features.b")
def g729_signs_not_changed(frames: Array, kinds: Array) -> Array:
    """The decoder's A(z) = 1 + Σ fed to eq. 1 with its signs unchanged."""
    decoded = decode(frames, kinds)
    return feature_b(replace(decoded, lp=-decoded.lp), G729)


@fault("g729_feature_b", "g729-features.b")
def g729_lost_frames_skipped(frames: Array, kinds: Array) -> Array:
    """Frames that give no row kept from the decoder too."""
    return g729_feature_b(frames[kinds == SPEECH], kinds[kinds == SPEECH])


@fault("g729_feature_b", "g729-features.rows")
def g729_row_for_every_frame(frames: Array, kinds: Array) -> Array:
    """Rows for lost and silent frames too."""
    return feature_b(replace(decode(frames, kinds), speech=np.ones(len(frames), bool)), G729)


@fault("g729_feature_c", "g729-features.c")
def g729_residual_window_ignores_delay(frames: Array, kinds: Array) -> Array:
    """The residual's window placed as on the input, without the coder's delay."""
    return feature_c(decode(frames, kinds), replace(G729, delay=0))


@fault("g729_feature_c", "g729-features.fresh-state")
def g729_features_share_a_decoder(frames: Array, kinds: Array, memory: list[Array]) -> Array:
    """One decoder used for one utterance after another."""
    return without_reset(g729_feature_c, memory, frames, kinds)
