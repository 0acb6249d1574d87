"""Wrong selectors, scores, decisions and wiring."""

from typing import Any

import numpy as np

from svspec.faults.registry import fault
from svspec.spec.backend.gmm import gmm_log_density
from svspec.spec.backend.verification import (
    decide,
    normalized_scores,
    select_handset,
    subtract_mean,
    verify_claim,
)
from svspec.spec.fields import Array

Outcome = tuple[int, float, bool]


@fault("select_handset", "selector.most-likely")
def selector_votes(frames: Array, **handsets: Array) -> int:
    """A vote of the frames in place of the sum of their log densities."""
    return int(np.bincount([select_handset(frame[None], **handsets) for frame in frames]).argmax())


@fault("select_handset", "selector.most-likely")
def selector_counts_from_one(**arguments: Array) -> int:
    """Handsets counted from 1."""
    return select_handset(**arguments) + 1


@fault("select_handset", "selector.most-likely")
def selector_stuck(**arguments: Array) -> int:
    """A selector stuck on the first handset."""
    return 0 * select_handset(**arguments)


@fault("select_handset", "selector.tie")
def last_handset_wins_tie(frames: Array, **handsets: Array) -> int:
    """The last of equally likely handsets selected."""
    backwards = {name: stack[::-1] for name, stack in handsets.items()}
    return len(handsets["handset_weights"]) - 1 - select_handset(frames, **backwards)


@fault("subtract_mean", "cms.mean")
def mean_of_each_frame(frames: Array) -> Array:
    """The mean taken over each frame's coefficients in place of over time."""
    return subtract_mean(frames.T).T


@fault("subtract_mean", "cms.mean")
def variance_normalized_too(frames: Array) -> Array:
    """Variance normalization on top of mean subtraction."""
    return np.asarray(subtract_mean(frames) / np.maximum(frames.std(axis=0), 1e-10))


@fault("normalized_scores", "score.ratio")
def mean_for_sum(**arguments: Any) -> Array:
    """The mean over frames for the sum; if it is meant, declare the variant score=mean."""
    return normalized_scores(**arguments, score="mean")


@fault("normalized_scores", "score.ratio")
def no_background(**arguments: Any) -> Array:
    """No normalization by the background model."""
    scores, lengths = normalized_scores(**arguments), arguments["lengths"]
    background = [arguments[f"background_{name}"] for name in ("weights", "means", "variances")]
    density = gmm_log_density(arguments["frames"], *background)
    return np.asarray(scores + np.add.reduceat(density, np.cumsum(lengths) - lengths)[:, None])


@fault("normalized_scores", "score.independence")
def score_accumulates(**arguments: Any) -> Array:
    """A running total that is not reset between utterances."""
    return normalized_scores(**arguments).cumsum(axis=0)


@fault("decide", "decision.threshold")
def threshold_fixed_at_zero(scores: Array, threshold: float) -> Array:
    """The sign of the score in place of its comparison with the threshold."""
    return decide(scores, 0 * threshold)


@fault("decide", "decision.tie")
def equal_score_accepted(scores: Array, threshold: float) -> Array:
    """A score equal to the threshold accepted."""
    return np.asarray(decide(scores, threshold) | (scores == threshold))


@fault("decide", "verification.refusal")
def nan_rejected_in_silence(scores: Array, threshold: float) -> Array:
    """NaN compared like any other score."""
    return scores > threshold


@fault("verify_claim", "chain.verification")
def transformation_skipped(handset_scale: Array, handset_bias: Array, **rest: Any) -> Outcome:
    """The handset selected and its transformation never applied."""
    return verify_claim(handset_scale=handset_scale**0, handset_bias=0 * handset_bias, **rest)


@fault("verify_claim", "chain.fresh-state")
def handset_remembered(
    handset_scale: Array, handset_bias: Array, memory: list[int], **rest: Any
) -> Outcome:
    """The transformation of the utterance before applied to this one."""
    handset, _, _ = verify_claim(handset_scale=handset_scale, handset_bias=handset_bias, **rest)
    stale = [min((memory or [handset])[0], len(handset_scale) - 1)] * len(handset_scale)
    memory[:] = [handset]
    return verify_claim(
        handset_scale=handset_scale[stale], handset_bias=handset_bias[stale], **rest
    )
