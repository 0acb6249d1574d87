"""From a claimant's frames to a decision: DSR paper, eqs. 4 and 9, and coder paper, eq. 4."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svspec_ref.arrays import Flags, Frames, Integers, Reals, require, require_frames
from svspec_ref.backend.gmm import Gmm, log_likelihoods
from svspec_ref.backend.transformation import Affine, transform


def select_handset(frames: Frames, handsets: Sequence[Gmm]) -> int:
    """Return the index of the handset most likely to have produced ``frames``.

    DSR paper, eq. 4: k* = argmax_k Σ_t log p(y_t | Γ_k). The lowest index wins a tie.
    """
    totals = [densities.sum() for densities in log_likelihoods(frames, handsets)]
    return int(np.argmax(totals))


def subtract_mean(frames: Frames) -> Frames:
    """Cepstral mean subtraction (coder paper, section 4.3): take away the utterance's mean."""
    require_frames(frames)
    centred: Frames = frames - frames.mean(axis=0)
    return centred


def normalized_scores(
    frames: Frames,
    lengths: Integers,
    speakers: Sequence[Gmm],
    background: Gmm,
    *,
    per_frame: bool = False,
) -> Reals:
    """Score U utterances, laid end to end in ``frames``, against S speakers: shape (U, S).

    DSR paper, eq. 9, and coder paper, eq. 4: s(Y) = log p(Y | M_s) − log p(Y | M_b), where
    log p(Y | M) = Σ_t log p(y_t | M). ``per_frame`` divides by the utterance's length.
    """
    require((lengths > 0).all(), "every utterance needs at least one frame")
    require(lengths.sum() == len(frames), "the lengths must add up to the number of frames")
    starts = np.cumsum(lengths) - lengths
    densities = log_likelihoods(frames, [background, *speakers])
    normalizer = next(densities)
    scores = np.column_stack([np.add.reduceat(each - normalizer, starts) for each in densities])
    return scores / lengths[:, None] if per_frame else scores


def accept(scores: Reals, threshold: float) -> Flags:
    """Accept a claim whose score is larger than the threshold (DSR paper, section 2)."""
    require(not np.isnan(scores).any() and not np.isnan(threshold), "a score or threshold is NaN")
    return scores > threshold


@dataclass(frozen=True)
class Outcome:
    """What the server makes of one claim."""

    handset: int
    score: float
    accepted: bool


def verify(
    frames: Frames,
    handsets: Sequence[Gmm],
    transformations: Sequence[Affine],
    speaker: Gmm,
    background: Gmm,
    *,
    threshold: float,
    per_frame: bool = False,
) -> Outcome:
    """Select the handset, undo it, score and decide (DSR paper, section 5.5)."""
    handset = select_handset(frames, handsets)
    recovered = transform(frames, transformations[handset])
    lengths = np.array([len(frames)])
    score = normalized_scores(recovered, lengths, [speaker], background, per_frame=per_frame)
    return Outcome(handset, score.item(), accept(score, threshold).item())
