"""Split vector quantization: each pair of features is coded with a codebook of its own.

The pairs are (c1, c2) … (c11, c12) and, in both standards, (c0, lnE).
"""

from collections.abc import Sequence

import numpy as np

from svspec_ref.arrays import Frames, Integers, Reals, require, require_frames
from svspec_ref.backend.training import nearest_centre

#: Code vectors in each codebook. ES 202 050 gives one bit of (c11, c12) to its speech flag.
SIZES = {
    "es201108": (64, 64, 64, 64, 64, 64, 256),
    "es202050": (64, 64, 64, 64, 64, 32, 256),
}
#: The DSR paper, section 5.2, has c1 … c12 alone and S = 64 throughout.
PAPER_SIZES = (64, 64, 64, 64, 64, 64)

#: How far LBG moves the halves of a split code vector, in standard deviations of the data.
SPLIT = 0.1


def split_codebooks(code_vectors: Reals, sizes: Integers) -> list[Reals]:
    """Separate codebooks that are laid end to end in ``code_vectors``, shape (Σ sizes, 2)."""
    require(len(sizes) > 0 and (sizes > 0).all(), "every codebook needs a code vector")
    require(code_vectors.shape == (sizes.sum(), 2), "the sizes must add up to the code vectors")
    require(np.isfinite(code_vectors).all(), "a code vector holds NaN or infinity")
    return np.split(code_vectors, np.cumsum(sizes)[:-1])


def nearest_code_vector(pairs: Reals, codebook: Reals, weights: Reals) -> Integers:
    """Return the index with the least w_1·δ_1² + w_2·δ_2². The lowest index wins a tie."""
    require(((weights > 0) & (weights < np.inf)).all(), "the weights must be positive")
    return nearest_centre(pairs * np.sqrt(weights), codebook * np.sqrt(weights))


def encode(features: Frames, codebooks: Sequence[Reals], weights: Reals) -> Integers:
    """Code features (T, 2K) as indices (T, K), with K codebooks and ``weights`` (K, 2)."""
    require_frames(features)
    require(features.shape[1] == 2 * len(codebooks), "each codebook needs two features")
    pairs = np.hsplit(features, len(codebooks))
    return np.column_stack(
        [nearest_code_vector(*each) for each in zip(pairs, codebooks, weights, strict=True)]
    )


def decode(indices: Integers, codebooks: Sequence[Reals]) -> Frames:
    """Look up indices (T, K), giving the quantized features Q(x), shape (T, 2K)."""
    require_indices(indices, [len(codebook) for codebook in codebooks])
    return np.hstack(
        [codebook[index] for codebook, index in zip(codebooks, indices.T, strict=True)]
    )


def require_indices(indices: Integers, sizes: Sequence[int]) -> None:
    """Refuse anything but one or more frames with a valid index for each codebook."""
    require(len(indices) > 0, "at least one frame is needed")
    require(indices.shape[1:] == (len(sizes),), f"a frame needs {len(sizes)} indices")
    require(((indices >= 0) & (indices < sizes)).all(), "an index lies outside its codebook")


def train_codebook(pairs: Reals, size: int, weights: Reals, *, iterations: int) -> Reals:
    """Train a codebook by the method of Linde, Buzo and Gray (LBG): split, refine, repeat.

    Code vector i splits into 2i and 2i + 1. One that attracts no pair stays where it is.
    """
    require_frames(pairs)
    require(size > 0 and size & (size - 1) == 0, "the size must be a power of two")
    require(len(pairs) >= size, f"{size} code vectors need at least as many pairs")
    require(iterations >= 1, "LBG needs at least one iteration")
    codebook: Reals = pairs.mean(axis=0, keepdims=True)
    offset = SPLIT * pairs.std(axis=0)
    while len(codebook) < size:
        codebook = np.stack([codebook - offset, codebook + offset], axis=1).reshape(-1, 2)
        for _ in range(iterations):
            cells = nearest_code_vector(pairs, codebook, weights)
            counts = np.bincount(cells, minlength=len(codebook))[:, None]
            sums = np.column_stack([np.bincount(cells, each, len(codebook)) for each in pairs.T])
            codebook = np.where(counts > 0, sums / np.maximum(counts, 1), codebook)
    return codebook
