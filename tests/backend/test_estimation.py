import numpy as np
import pytest
from scipy.optimize import minimize

from svspec_ref.backend.estimation import MINIMUM_SLOPE, estimate_affine, estimate_gated
from svspec_ref.backend.gmm import Gmm
from svspec_ref.backend.transformation import transform

STANDARD = Gmm(np.ones(1), np.zeros((1, 1)), np.ones((1, 1)))


def test_a_known_distortion_is_undone():
    generator = np.random.default_rng(0)
    clean = Gmm(np.array([0.4, 0.6]), np.array([[-2.0, 1], [2, -1]]), np.full((2, 2), 0.5))
    which = generator.choice(2, 20_000, p=clean.weights)
    frames = generator.normal(clean.means[which], np.sqrt(clean.variances[which]))
    distorted = frames * [0.7, 1.3] + [0.8, -0.4]
    found = estimate_affine(distorted, clean, order=1, iterations=20)
    assert np.abs(transform(distorted, found) - frames).max() < 0.05


@pytest.mark.parametrize("outlier", [1.0, 8.0, 30.0, -30.0, 300.0])
def test_order_two_reaches_the_constrained_maximum(outlier):
    y = np.append(np.random.default_rng(1).uniform(-1, 1, 3000), outlier)

    def loss(p):
        slopes = np.maximum(2 * p[0] * y + p[1], 1e-12)
        return np.mean(np.polyval(p, y) ** 2 / 2 - np.log(slopes))

    def from_end_slopes(x):  # box bounds keep the other optimiser feasible at every step
        return [*np.linalg.solve([[2 * y.min(), 1], [2 * y.max(), 1]], x[:2]), x[2]]

    bounds = [(MINIMUM_SLOPE, None), (MINIMUM_SLOPE, None), (None, None)]
    other = minimize(lambda x: loss(from_end_slopes(x)), [1, 1, 0], bounds=bounds, tol=1e-14)
    found = estimate_gated(y[:, None], STANDARD, STANDARD, order=2, iterations=1)
    ours = [found.alpha.item(), found.beta.item(), found.gamma.item()]
    assert (2 * ours[0] * y + ours[1]).min() >= MINIMUM_SLOPE - 1e-12
    assert other.fun - 1e-6 <= loss(ours) <= other.fun + 1e-9
