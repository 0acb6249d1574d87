"""The LMS blind equalization of ES 202 050."""

import numpy as np

from svspec_ref.arrays import Frames, require, require_frames
from svspec_ref.compiled import compiled

#: R_1 … R_12, the standard's values for the cepstrum of a flat power spectrum.
FLAT_CEPSTRUM = np.array([
    -6.618909, 0.198269, -0.740308, 0.055132, -0.227086, 0.144280,
    -0.112451, -0.146940, -0.327466, 0.134571, 0.027884, -0.114905,
])  # fmt: skip


def blind_equalization(features: Frames) -> Frames:
    """Subtract from c1 … c12 a bias that learns to pull them towards R. c0 and lnE pass through."""
    require_frames(features)
    require(features.shape[1] == 14, "a frame must hold c1 … c12, c0 and lnE")
    return _subtract_bias(np.array(features, dtype=np.float64, order="C"))


@compiled
def _subtract_bias(features: Frames) -> Frames:
    bias = np.zeros(12)
    for f in range(len(features)):
        log_energy = features[f, 13]
        step = 9 / 1024 * min(1.0, max(0.0, log_energy - 211 / 64))
        for j in range(12):
            features[f, j] -= bias[j]
            bias[j] += step * (features[f, j] - FLAT_CEPSTRUM[j])
    return features
