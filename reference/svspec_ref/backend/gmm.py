"""Gaussian mixture models with diagonal covariances: density and posteriors.

The logarithm of a weighted Gaussian is a polynomial in x, so one matrix product of ``coefficients``
and ``powers`` gives it for every component and frame. Both measure x from an origin near the data,
which keeps the expanded squares from cancelling.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from svspec_ref.arrays import Frames, Reals, blocks, require, require_frames


@dataclass(frozen=True)
class Gmm:
    """Λ = {ω_j, μ_j, Σ_j}, j = 1 … M, with Σ_j = diag(σ_j²) (DSR paper, section 3)."""

    weights: Reals  #: ω, shape (M,)
    means: Reals  #: μ, shape (M, D)
    variances: Reals  #: σ², shape (M, D)

    def __post_init__(self) -> None:
        require(self.means.ndim == 2, "means must be components × dimensions")
        require(self.variances.shape == self.means.shape, "each mean needs a variance")
        require(self.weights.shape == self.means.shape[:1], "each component needs a weight")
        require((self.weights >= 0).all(), "a weight is negative")
        require(abs(self.weights.sum() - 1) < 1e-3, "the weights must add up to 1")
        require(np.isfinite(self.means).all(), "a mean is NaN or infinite")
        require(np.isfinite(self.variances).all(), "a variance is NaN or infinite")
        require((self.variances > 0).all(), "variances must be positive")

    @property
    def centre(self) -> Reals:
        """The mean of the whole mixture, shape (D,)."""
        return self.weights @ self.means


def powers(frames: Frames, origin: Reals) -> Reals:
    """Return 1, x and x² for x = frame − origin, one column a frame: shape (1 + 2D, T)."""
    require(frames.shape[1:] == origin.shape, "frames and model differ in dimension")
    x = np.subtract(frames.T, origin[:, None], order="C")
    return np.concatenate([np.ones_like(x[:1]), x, x * x])


def coefficients(gmm: Gmm, origin: Reals) -> Reals:
    """Return each log ω_j p(x | μ_j, Σ_j) as coefficients of 1, x and x²: shape (M, 1 + 2D).

    log ω − ½ Σ_d [log 2πσ² + (x − μ)²/σ²]
        = (log ω − ½ Σ_d [log 2πσ² + μ²/σ²])  +  Σ_d (μ/σ²)·x  −  Σ_d (1/2σ²)·x²
    """
    require(gmm.means.shape[1:] == origin.shape, "frames and model differ in dimension")
    means, variances = gmm.means - origin, gmm.variances
    # An empty component's log ω is −∞. The lowest finite number serves, and never makes a NaN.
    lowest = np.full_like(gmm.weights, np.finfo(gmm.weights.dtype).min / 2)
    log_weights = np.log(gmm.weights, out=lowest, where=gmm.weights > 0)
    constant = log_weights - (np.log(2 * np.pi * variances) + means**2 / variances).sum(axis=1) / 2
    return np.concatenate([constant[:, None], means / variances, -0.5 / variances], axis=1)


def log_joint(frames: Frames, gmm: Gmm) -> Reals:
    """Return log ω_j p(x_t | μ_j, Σ_j), shape (M, T)."""
    return coefficients(gmm, gmm.centre) @ powers(frames, gmm.centre)


def add_up(log_terms: Reals) -> tuple[Reals, Reals, Reals]:
    """Add up each column of terms given by their logarithms, which are overwritten.

    Return the logarithm of the sum, then the terms and their sum, both divided by the largest term
    so that they cannot underflow together.
    """
    largest = log_terms.max(axis=0)
    log_terms -= largest
    terms = np.exp(log_terms, out=log_terms)
    total = terms.sum(axis=0)
    return largest + np.log(total), terms, total


def log_likelihoods(frames: Frames, models: Sequence[Gmm]) -> Iterator[Reals]:
    """Yield log p(x_t | Λ) = log Σ_j ω_j p(x_t | μ_j, Σ_j) in nats for each model: shape (T,)."""
    require_frames(frames)
    origin = models[0].centre
    expanded = [powers(block, origin) for block in blocks(frames)]
    for gmm in models:
        polynomials = coefficients(gmm, origin)
        yield np.concatenate([add_up(polynomials @ block)[0] for block in expanded])


def log_likelihood(frames: Frames, gmm: Gmm) -> Reals:
    """Return log p(x_t | Λ) in nats for each frame, shape (T,).

    >>> standard_normal = Gmm(np.ones(1), np.zeros((1, 1)), np.ones((1, 1)))
    >>> log_likelihood(np.zeros((1, 1)), standard_normal).round(6)
    array([-0.918939])
    """
    return next(log_likelihoods(frames, [gmm]))


def posteriors(frames: Frames, gmm: Gmm) -> Reals:
    """Return P(j | x_t) = ω_j p(x_t | μ_j, Σ_j) / Σ_l ω_l p(x_t | μ_l, Σ_l), shape (T, M)."""
    require_frames(frames)
    _, terms, total = add_up(log_joint(frames, gmm))
    return (terms / total).T
