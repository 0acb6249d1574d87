"""Perturbation of quantized vectors, so that a GMM can be trained on them: DSR paper, section 4."""

from collections.abc import Sequence

import numpy as np

from svspec_ref.arrays import Frames, Integers, Reals, require, require_frames
from svspec_ref.backend.training import nearest_centre

#: V is derived from Q0,1 … Q10,11. The codebook of (c0, lnE) takes no part.
CEPSTRAL_CODEBOOKS = 6


def chain(codebook: Reals) -> Reals:
    """Order a codebook: start at entry 0, and always step to the nearest entry not yet visited."""
    order, left = [0], list(range(1, len(codebook)))
    while left:
        order.append(left.pop(nearest_centre(codebook[order[-1:]], codebook[left])[0]))
    return codebook[order]


def joint_codebook(codebooks: Sequence[Reals]) -> Reals:
    """Return V, shape (S, D): row i joins the i-th entries of the ordered cepstral codebooks.

    The paper says only that consecutive vectors of V are closest to each other. A codebook with
    n < S entries gives its entry ⌊i·n/S⌋.
    """
    chains = [chain(codebook) for codebook in codebooks[:CEPSTRAL_CODEBOOKS]]
    size = max(map(len, chains))
    return np.hstack([each[np.arange(size) * len(each) // size] for each in chains])


def codeword_deviations(joint: Reals, alpha: float) -> Reals:
    """Approach I, eq. 5: σ_j = α √(Σ_i (v_ij − v_(i+1)j)² / (S − 1))."""
    _require_joint(joint)
    _require_scale(alpha, "α")
    require(len(joint) >= 2, "eq. 5 needs at least two code vectors")
    steps = joint[:-1] - joint[1:]
    return np.asarray(alpha * np.sqrt((steps**2).sum(axis=0) / (len(joint) - 1)))


def index_table(frames: Frames, joint: Reals) -> Integers:
    """Eq. 6: m_t = argmin_i ‖x_t − v_i‖, over all D dimensions. The lowest index wins a tie."""
    require_frames(frames)
    _require_joint(joint)
    return nearest_centre(frames, joint)


def speaker_deviations(frames: Frames, joint: Reals) -> Reals:
    """Eq. 7, for one speaker: σ′_j = √(Σ_t (x_tj − v_(m_t)j)² / T)."""
    errors = frames - joint[index_table(frames, joint)]
    return np.asarray(np.sqrt((errors**2).sum(axis=0) / len(frames)))


def data_deviations(speakers: Sequence[Frames], joint: Reals, alpha: float) -> Reals:
    """Approach II, eq. 8: σ_j = (α/N) Σ_k σ′_kj, from N speakers' unquantized frames."""
    _require_scale(alpha, "α")
    total = np.sum([speaker_deviations(frames, joint) for frames in speakers], axis=0)
    return np.asarray(alpha / len(speakers) * total)


def perturb(quantized: Frames, deviations: Reals, noise: Reals) -> Frames:
    """Return u_t = Q(x_t) + η_t, where η_tj = σ_j z_tj and z is standard normal ``noise``."""
    require_frames(quantized)
    _require_scale(deviations, "a deviation")
    require(deviations.shape == quantized.shape[1:], "each feature needs one deviation")
    require(noise.shape == quantized.shape, "the noise must have the shape of the frames")
    return quantized + deviations * noise


def _require_joint(joint: Reals) -> None:
    require(joint.size > 0 and np.isfinite(joint).all(), "V must hold finite numbers")


def _require_scale(scale: Reals | float, name: str) -> None:
    require(np.all(np.isfinite(scale) & (scale >= 0)), f"{name} must be finite and not negative")
