"""Maximum-likelihood training of a GMM by EM, from a k-means start.

The DSR paper (section 5.3) asks for maximum likelihood and says no more. The start, the variance
floor, the rule for empty components and the stopping rule are this project's decisions.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from svspec_ref.arrays import Frames, Integers, Reals, blocks, require, require_frames
from svspec_ref.backend.gmm import Gmm, add_up, coefficients, powers

KMEANS_ITERATIONS = 5


@dataclass(frozen=True)
class Safeguards:
    """What keeps an M-step from degenerating."""

    #: A smaller variance is raised to this. It is never added.
    variance_floor: float
    #: A component with less occupancy, in frames, is empty: it keeps its mean and variance.
    minimum_occupancy: float

    def __post_init__(self) -> None:
        require(self.variance_floor > 0, "the variance floor must be positive")
        require(self.minimum_occupancy > 0, "the minimum occupancy must be positive")


def expectation(expanded: Sequence[Reals], origin: Reals, gmm: Gmm) -> tuple[Reals, float]:
    """E-step over blocks of ``powers`` about ``origin``.

    Return the moments Σ_t h_tj·(1, x_t, x_t²), shape (M, 1 + 2D), where h_tj is the posterior of
    component j, and the total log-likelihood.
    """
    polynomials = coefficients(gmm, origin)
    moments, likelihood = np.zeros_like(polynomials), 0.0
    for block in expanded:
        log_density, h, total = add_up(polynomials @ block)
        h *= 1 / total
        moments += h @ block.T
        likelihood += float(log_density.sum())
    return moments, likelihood


def maximization(moments: Reals, origin: Reals, previous: Gmm, safeguards: Safeguards) -> Gmm:
    """M-step: return the model that the ``moments`` about ``origin`` make most likely.

    With n_j = Σ_t h_tj:  ω_j = n_j/T,  μ_j = Σ_t h_tj x_t / n_j,  σ_j² = Σ_t h_tj (x_t − μ_j)²/n_j.
    """
    occupancy, first, second = (
        moments[:, :1],
        moments[:, 1 : -len(origin)],
        moments[:, -len(origin) :],
    )
    empty = occupancy < safeguards.minimum_occupancy
    divisor = np.where(empty, 1, occupancy)
    means = first / divisor
    variances = np.maximum(second / divisor - means**2, safeguards.variance_floor)
    return Gmm(
        weights=occupancy[:, 0] / occupancy.sum(),
        means=np.where(empty, previous.means, origin + means),
        variances=np.where(empty, previous.variances, variances),
    )


def train(
    frames: Frames, start: Gmm, safeguards: Safeguards, *, iterations: int, minimum_gain: float
) -> Gmm:
    """Run at most ``iterations`` E- and M-steps from ``start``.

    An iteration is the last if its E-step finds the mean log-likelihood, in nats a frame, changed
    by less than ``minimum_gain`` since the E-step before. Its M-step is still made.
    """
    require_frames(frames)
    origin = frames.mean(axis=0)
    expanded = [powers(block, origin) for block in blocks(frames)]
    gmm, earlier_likelihood = start, -np.inf
    for _ in range(iterations):
        moments, likelihood = expectation(expanded, origin, gmm)
        gmm = maximization(moments, origin, gmm, safeguards)
        if abs(likelihood - earlier_likelihood) / len(frames) < minimum_gain:
            break
        earlier_likelihood = likelihood
    return gmm


def nearest_centre(frames: Frames, centres: Reals) -> Integers:
    """Return the index of each frame's nearest centre, Euclidean. The lowest index wins a tie."""
    distances = (cdist(block, centres, "sqeuclidean") for block in blocks(frames))
    return np.concatenate([distance.argmin(axis=1) for distance in distances])


def kmeans_start(frames: Frames, centres: Reals, *, iterations: int, variance_floor: float) -> Gmm:
    """Return a first model: each cluster's share of the frames, mean and floored variance.

    k-means is EM in which every frame belongs wholly to its nearest centre. Every cluster begins
    with the variance of all frames, which one that stays empty keeps, with weight 0.
    """
    require_frames(frames)
    require(iterations >= 1, "k-means needs at least one iteration")
    safeguards = Safeguards(variance_floor, minimum_occupancy=0.5)
    origin, count = frames.mean(axis=0), len(centres)
    spread = np.maximum(frames.var(axis=0), variance_floor)
    gmm = Gmm(np.full(count, 1 / count), centres, np.tile(spread, (count, 1)))
    membership = np.eye(count, dtype=frames.dtype)
    for _ in range(iterations):
        moments = [
            powers(block, origin) @ membership[nearest_centre(block, gmm.means)]
            for block in blocks(frames)
        ]
        gmm = maximization(np.sum(moments, axis=0).T, origin, gmm, safeguards)
    return gmm


def fit(
    frames: Frames,
    components: int,
    safeguards: Safeguards,
    generator: np.random.Generator,
    *,
    iterations: int,
    minimum_gain: float,
    kmeans_iterations: int = KMEANS_ITERATIONS,
) -> Gmm:
    """Train a model from nothing: random distinct frames as centres, k-means, then EM."""
    require_frames(frames)
    centres = distinct_frames(frames, components, generator)
    start = kmeans_start(
        frames, centres, iterations=kmeans_iterations, variance_floor=safeguards.variance_floor
    )
    return train(frames, start, safeguards, iterations=iterations, minimum_gain=minimum_gain)


def distinct_frames(frames: Frames, count: int, generator: np.random.Generator) -> Frames:
    """Draw ``count`` different frames. Quantized features repeat, and a twin would stay empty."""
    chosen: dict[bytes, Reals] = {}
    for index in generator.permutation(len(frames)):
        chosen[frames[index].tobytes()] = frames[index]
        if len(chosen) == count:
            return np.array(list(chosen.values()))
    raise ValueError(f"{count} components need at least as many different frames")
