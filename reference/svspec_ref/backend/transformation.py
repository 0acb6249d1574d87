"""Stochastic feature transformation: DSR paper, eqs. 1-3, and coder paper, eq. 3."""

from dataclasses import dataclass

import numpy as np

from svspec_ref.arrays import Frames, Reals, require, require_frames
from svspec_ref.backend.gmm import Gmm, log_joint, posteriors


@dataclass(frozen=True)
class Affine:
    """ν = {A, b} with A = diag(a_1 … a_D). Order 0 has A = I."""

    scale: Reals  #: a, shape (D,)
    bias: Reals  #: b, shape (D,)


@dataclass(frozen=True)
class Gated:
    """ν = {α_kn, β_kn, γ_kn} for K transformations, and the model that selects among them."""

    alpha: Reals  #: shape (K, D)
    beta: Reals  #: shape (K, D)
    gamma: Reals  #: shape (K, D)
    gates: Gmm  #: g_k(c) is the posterior of its component k


def transform(frames: Frames, transformation: Affine) -> Frames:
    """Return the recovered frames. DSR paper, eq. 1: x̂_t = f_ν(y_t) = A y_t + b.

    >>> transform(np.array([[1.0, 2.0]]), Affine(np.array([2.0, 3.0]), np.array([1.0, 0.0])))
    array([[3., 6.]])
    """
    require_frames(frames)
    require(frames.shape[1:] == transformation.bias.shape, "frames and bias differ in dimension")
    return transformation.scale * frames + transformation.bias


def transform_gated(frames: Frames, transformation: Gated) -> Frames:
    """Return the recovered frames.

    Coder paper, eq. 3: ĉ(n) = Σ_k g_k(c) [α_kn c(n)² + β_kn c(n) + γ_kn].
    """
    g = posteriors(frames, transformation.gates)
    alpha, beta, gamma = transformation.alpha, transformation.beta, transformation.gamma
    recovered: Frames = (g @ alpha) * frames**2 + (g @ beta) * frames + g @ gamma
    return recovered


def transformed_posteriors(frames: Frames, transformation: Affine, clean: Gmm) -> Reals:
    """Return h, shape (T, M).

    DSR paper, eq. 3: h_j(f(y_t)) = ω_j p(f(y_t) | μ_j, Σ_j) / Σ_l ω_l p(f(y_t) | μ_l, Σ_l).
    """
    return posteriors(transform(frames, transformation), clean)


def auxiliary(frames: Frames, new: Affine, current: Affine, clean: Gmm) -> float:
    """Return Q(ν | ν′) for the ``new`` parameters ν and the ``current`` ones ν′.

    DSR paper, eq. 2: Q = Σ_t Σ_j h_j(f_ν′(y_t)) log{ω_j p(f_ν(y_t) | μ_j, Σ_j) |J_ν(y_t)|}.
    The Jacobian of eq. 1 is A, so |J| = Π_d |a_d|.
    """
    require((new.scale != 0).all(), "a scale of 0 makes the Jacobian vanish")
    h = transformed_posteriors(frames, current, clean)
    log_jacobian = np.log(np.abs(new.scale)).sum()
    terms = log_joint(transform(frames, new), clean).T + log_jacobian
    return float((h * terms).sum())
