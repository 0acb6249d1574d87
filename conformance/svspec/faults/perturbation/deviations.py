"""Wrong codebooks V, and wrong sizes of the noise."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from svspec.faults.registry import fault
from svspec.spec.fields import Array
from svspec.spec.perturbation.deviations import codeword_deviations, data_deviations, index_table
from svspec_ref.dsr import perturbation
from svspec_ref.dsr.quantizer import split_codebooks


def _side_by_side(codebooks: list[Array]) -> Array:
    size = max(map(len, codebooks[:6]))
    return np.hstack([each[np.arange(size) * len(each) // size] for each in codebooks[:6]])


@fault("joint_codebook", "perturbation.joint-codebook")
def joint_codebook_not_ordered(code_vectors: Array, sizes: Array) -> Array:
    """Codebooks joined in the order in which they are stored."""
    return _side_by_side(split_codebooks(code_vectors, sizes))


@fault("joint_codebook", "perturbation.joint-codebook")
def ordered_after_joining(code_vectors: Array, sizes: Array) -> Array:
    """One chain through the joined rows, in place of one for each codebook."""
    return perturbation.chain(_side_by_side(split_codebooks(code_vectors, sizes)))


@fault("codeword_deviations", "perturbation.approach-1")
def square_root_missing(joint: Array, alpha: float) -> Array:
    """The square root of eq. 5 left out."""
    return np.asarray(alpha * codeword_deviations(joint, 1) ** 2)


@fault("codeword_deviations", "perturbation.approach-1")
def steps_divided_by_size(joint: Array, alpha: float) -> Array:
    """The sum of eq. 5 divided by S in place of S − 1."""
    return np.asarray(codeword_deviations(joint, alpha) * np.sqrt(1 - 1 / len(joint)))


@fault("codeword_deviations", "perturbation.approach-1")
def alpha_under_the_root(joint: Array, alpha: float) -> Array:
    """The factor α under the square root."""
    return codeword_deviations(joint, np.sign(alpha) * np.sqrt(abs(alpha)))


@fault("codeword_deviations", "perturbation.refusal")
def negative_alpha_accepted(joint: Array, alpha: float) -> Array:
    """A negative α accepted."""
    return alpha * codeword_deviations(joint, 1)


@fault("index_table", "perturbation.index-table")
def city_block_table(frames: Array, joint: Array) -> Array:
    """The sum of absolute differences in place of the Euclidean distance."""
    return np.asarray(cdist(frames, joint, "cityblock").argmin(axis=1))


@fault("index_table", "perturbation.tie")
def last_row_of_a_tie(frames: Array, joint: Array) -> Array:
    """The highest index winning a tie."""
    return len(joint) - 1 - index_table(frames, joint[::-1])


@fault("data_deviations", "perturbation.approach-2")
def eq_8_pools_the_speakers(lengths: Array, **rest: Any) -> Array:
    """All speakers' frames pooled, where eq. 8 averages the speakers' deviations."""
    return data_deviations(lengths=lengths.sum(keepdims=True), **rest)


@fault("data_deviations", "perturbation.approach-2")
def errors_centred(frames: Array, lengths: Array, joint: Array, alpha: float) -> Array:
    """The standard deviation of the errors about their mean, where eq. 7 has none removed."""
    errors = np.split(frames - joint[index_table(frames, joint)], np.cumsum(lengths)[:-1])
    return np.asarray(alpha * np.mean([each.std(axis=0) for each in errors], axis=0))


@fault("data_deviations", "perturbation.index-table")
def nearest_row_for_each_pair(frames: Array, joint: Array, **rest: Any) -> Array:
    """A row of V chosen for each pair of features, where eq. 6 chooses one for all."""
    pairs = [slice(start, start + 2) for start in range(0, joint.shape[1], 2)]
    return np.concatenate([data_deviations(frames[:, p], joint=joint[:, p], **rest) for p in pairs])
