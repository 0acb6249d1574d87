"""Wrong noise."""

from typing import Any

import numpy as np
from numpy.random import default_rng

from svspec.faults.registry import fault
from svspec.spec.fields import Array
from svspec.spec.perturbation.deviations import codeword_deviations, index_table, joint_codebook
from svspec.spec.perturbation.noise import perturb, perturb_seeded

GAUSSIAN = "perturbation.gaussian"


@fault("perturb", "perturbation.sum")
def noise_scaled_by_variance(deviations: Array, **rest: Array) -> Array:
    """Noise scaled by σ² in place of σ."""
    return perturb(deviations=deviations * np.abs(deviations), **rest)


@fault("quantize_and_perturb", "perturbation.sum")
def unquantized_frames_perturbed(
    frames: Array, alpha: float, noise: Array, **books: Array
) -> Array:
    """Noise added to x in place of Q(x)."""
    return perturb(frames, codeword_deviations(joint_codebook(**books), alpha), noise)


@fault("quantize_and_perturb", "perturbation.sum")
def quantized_with_joint_codebook(
    frames: Array, alpha: float, noise: Array, **books: Array
) -> Array:
    """Frames quantized with V in place of the codebooks of pairs."""
    joint = joint_codebook(**books)
    return perturb(joint[index_table(frames, joint)], codeword_deviations(joint, alpha), noise)


@fault("perturb_seeded", GAUSSIAN)
def uniform_noise(quantized: Array, deviations: Array, seed: int) -> Array:
    """Uniform noise of the right variance."""
    noise = np.sqrt(3) * default_rng(seed).uniform(-1, 1, quantized.shape)
    return perturb(quantized, deviations, noise)


@fault("perturb_seeded", GAUSSIAN)
def generator_given_the_variance(deviations: Array, **rest: Any) -> Array:
    """A variance passed to a generator that takes a standard deviation."""
    return perturb_seeded(deviations=deviations * np.abs(deviations), **rest)


@fault("perturb_seeded", GAUSSIAN)
def noise_shared_by_frames(quantized: Array, deviations: Array, seed: int) -> Array:
    """One noise vector added to every frame."""
    noise = default_rng(seed).standard_normal(len(deviations))
    return perturb(quantized, deviations, np.broadcast_to(noise, quantized.shape))


@fault("perturb_seeded", GAUSSIAN)
def noise_shared_by_dimensions(quantized: Array, deviations: Array, seed: int) -> Array:
    """One random number for all dimensions of a frame."""
    noise = default_rng(seed).standard_normal((len(quantized), 1))
    return perturb(quantized, deviations, np.broadcast_to(noise, quantized.shape))


@fault("perturb_seeded", GAUSSIAN)
def reseeded_for_each_block(quantized: Array, deviations: Array, seed: int) -> Array:
    """The generator seeded afresh for each block of 2,048 frames."""
    noise = default_rng(seed).standard_normal((2048, len(deviations)))
    return perturb(quantized, deviations, np.resize(noise, quantized.shape))


@fault("perturb_seeded", GAUSSIAN)
def noise_clipped(quantized: Array, deviations: Array, seed: int) -> Array:
    """Noise cut off just short of three standard deviations."""
    noise = default_rng(seed).standard_normal(quantized.shape)
    return perturb(quantized, deviations, noise.clip(-2.99, 2.99))


@fault("perturb_seeded", "perturbation.seed")
def noise_with_a_fixed_seed(seed: int, **rest: Any) -> Array:
    """The seed ignored in favour of a fixed one."""
    return perturb_seeded(seed=0, **rest)


@fault("perturb_seeded", "perturbation.seed")
def noise_never_seeded(seed: int, memory: list[int], **rest: Any) -> Array:
    """The seed ignored, so that a run cannot be repeated."""
    memory.append(seed)
    return perturb_seeded(seed=len(memory), **rest)
