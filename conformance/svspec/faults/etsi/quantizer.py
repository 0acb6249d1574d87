"""Wrong split VQ."""

from typing import Any

import numpy as np

from svspec.faults.registry import fault
from svspec.spec.etsi.quantizer import vq_decode, vq_encode, vq_train
from svspec.spec.fields import Array
from svspec_ref.dsr.quantizer import split_codebooks


@fault("vq_encode", "vq.nearest")
def vq_weights_ignored(weights: Array, **rest: Array) -> Array:
    """A search that ignores the weights."""
    return vq_encode(weights=np.sign(weights), **rest)


@fault("vq_encode", "vq.nearest")
def vq_weights_squared(weights: Array, **rest: Array) -> Array:
    """Weights applied to the differences before they are squared."""
    return vq_encode(weights=weights * np.abs(weights), **rest)


@fault("vq_encode", "vq.nearest")
def vq_indices_from_one(**arguments: Array) -> Array:
    """Indices counted from 1."""
    return vq_encode(**arguments) + 1


@fault("vq_encode", "vq.tie")
def vq_last_of_a_tie(code_vectors: Array, sizes: Array, **rest: Array) -> Array:
    """The highest index winning a tie."""
    backwards = np.vstack([each[::-1] for each in split_codebooks(code_vectors, sizes)])
    return np.asarray(sizes - 1 - vq_encode(code_vectors=backwards, sizes=sizes, **rest))


@fault("vq_encode", "vq.idempotent")
def vq_largest_inner_product(features: Array, **rest: Array) -> Array:
    """The code vector with the largest inner product, its own length forgotten."""
    return vq_encode(features * 1e6, **rest)


@fault("vq_decode", "vq.look-up")
def vq_equal_sizes_assumed(indices: Array, code_vectors: Array, sizes: Array) -> Array:
    """Every codebook taken to start at a multiple of the first one's size."""
    rows = indices + sizes[0] * np.arange(len(sizes))
    return np.asarray(code_vectors.take(rows, axis=0, mode="clip")).reshape(len(indices), -1)


@fault("vq_decode", "vq.refusal")
def vq_index_wraps(indices: Array, code_vectors: Array, sizes: Array) -> Array:
    """An index outside its codebook wrapped round, where it should be refused."""
    return vq_decode(indices % sizes, code_vectors, sizes)


@fault("vq_train", "vq.training")
def lbg_without_weights(weights: Array, **rest: Any) -> Array:
    """Training that ignores the weights."""
    return vq_train(weights=np.sign(weights), **rest)
