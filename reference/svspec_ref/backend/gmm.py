"""Gaussian mixture models with diagonal covariances: density and posteriors."""

from dataclasses import dataclass
from functools import cached_property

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

    @cached_property
    def centre(self) -> Reals:
        """The mean of the whole mixture, shape (D,)."""
        return self.weights @ self.means

    @cached_property
    def coefficients(self) -> Reals:
        """Each log ω_j p(x | μ_j, Σ_j) as a polynomial in x − centre, shape (M, 1 + 2D).

        log ω − ½ Σ_d [log 2πσ² + (x − μ)²/σ²]
            = (log ω − ½ Σ_d [log 2πσ² + μ²/σ²])  +  Σ_d (μ/σ²)·x  −  Σ_d (1/2σ²)·x²
        """
        means, variances = self.means - self.centre, self.variances
        with np.errstate(divide="ignore"):  # an empty component has log ω = −∞
            log_weights = np.log(self.weights)
        constant = log_weights - (np.log(2 * np.pi * variances) + means**2 / variances).sum(1) / 2
        return np.column_stack([constant, means / variances, -1 / (2 * variances)])


def powers(frames: Frames, origin: Reals) -> Reals:
    """Return 1, x and x² for x = frame − origin, one column a frame: shape (1 + 2D, T).

    Measuring from an origin near the data keeps the expanded squares from cancelling.
    """
    require(frames.shape[1:] == origin.shape, "frames and model differ in dimension")
    x = np.subtract(frames.T, origin[:, None], order="C")
    return np.concatenate([np.ones_like(x[:1]), x, x * x])


def log_joint(frames: Frames, gmm: Gmm) -> Reals:
    """Return log ω_j p(x_t | μ_j, Σ_j), shape (M, T)."""
    with np.errstate(invalid="ignore"):  # BLAS multiplies log ω = −∞ by its own zero padding
        return gmm.coefficients @ powers(frames, gmm.centre)


def evaluate(frames: Frames, gmm: Gmm) -> tuple[Reals, Reals]:
    """Return the log density of each frame, shape (T,), and the components' shares, shape (M, T).

    p(x_t) = Σ_j ω_j p(x_t | μ_j, Σ_j). A frame's shares are these M terms, all divided by the
    largest so that they cannot underflow together.
    """
    log_terms = log_joint(frames, gmm)
    largest = log_terms.max(axis=0)
    log_terms -= largest
    shares = np.exp(log_terms, out=log_terms)
    return largest + np.log(shares.sum(axis=0)), shares


def log_likelihood(frames: Frames, gmm: Gmm) -> Reals:
    """Return log p(x_t | Λ) in nats for each frame, shape (T,).

    >>> standard_normal = Gmm(np.ones(1), np.zeros((1, 1)), np.ones((1, 1)))
    >>> log_likelihood(np.zeros((1, 1)), standard_normal).round(6)
    array([-0.918939])
    """
    require_frames(frames)
    return np.concatenate([evaluate(block, gmm)[0] for block in blocks(frames)])


def posteriors(frames: Frames, gmm: Gmm) -> Reals:
    """Return P(j | x_t) = ω_j p(x_t | μ_j, Σ_j) / Σ_l ω_l p(x_t | μ_l, Σ_l), shape (T, M)."""
    require_frames(frames)
    _, shares = evaluate(frames, gmm)
    shares /= shares.sum(axis=0)
    return shares.T
