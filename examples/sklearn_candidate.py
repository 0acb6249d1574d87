"""scikit-learn's GaussianMixture as a candidate: ``svspec check examples/sklearn_candidate.py``.

This converts conventions and repairs nothing, so every refusal and every failure is scikit-learn's
own. sklearn_candidate.toml lists the clauses that it fails, and why.
"""

import numpy as np
import sklearn
from sklearn.mixture import GaussianMixture

NAME = "scikit-learn"
VERSION = sklearn.__version__


def gmm_log_density(frames, weights, means, variances):
    return _fitted(weights, means, variances).score_samples(frames)


def gmm_posteriors(frames, weights, means, variances):
    return _fitted(weights, means, variances).predict_proba(frames)


def gmm_train(frames, weights, means, variances, **training):
    start = {"weights_init": weights, "means_init": means, "precisions_init": 1 / variances}
    return _train(frames, len(weights), **training, **start)


def gmm_fit(frames, components, seed, **training):
    return _train(frames, components, **training, random_state=seed)


def normalized_scores(
    frames,
    lengths,
    speaker_weights,
    speaker_means,
    speaker_variances,
    background_weights,
    background_means,
    background_variances,
):
    speakers = map(_fitted, speaker_weights, speaker_means, speaker_variances)
    background = _fitted(background_weights, background_means, background_variances)
    normalizer = background.score_samples(frames)
    ratios = np.array([speaker.score_samples(frames) - normalizer for speaker in speakers])
    return [own.sum(axis=1) for own in np.split(ratios, np.cumsum(lengths)[:-1], axis=1)]


def _fitted(weights, means, variances):
    """Return a GaussianMixture with the attributes that fitting would have given it."""
    mixture = GaussianMixture(len(weights), covariance_type="diag")
    mixture.weights_, mixture.means_, mixture.covariances_ = weights, means, variances
    mixture.precisions_cholesky_ = 1 / np.sqrt(variances)
    mixture.n_features_in_ = means.shape[1]
    return mixture


def _train(
    frames, components, iterations, variance_floor, minimum_occupancy, minimum_gain, **start
):
    """Run EM. GaussianMixture has nothing that corresponds to ``minimum_occupancy``."""
    mixture = GaussianMixture(
        components,
        covariance_type="diag",
        max_iter=iterations,
        reg_covar=variance_floor,
        tol=minimum_gain,
        **start,
    ).fit(frames)
    return mixture.weights_, mixture.means_, mixture.covariances_
