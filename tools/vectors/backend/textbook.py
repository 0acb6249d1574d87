"""Answers from SciPy's distributions, sharing no code with the reference."""

import numpy as np
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal

from tools.vectors.authoring import independent

SCIPY = independent("scipy.stats.multivariate_normal")


def model(weights, means, variances, prefix=""):
    """Return a model as arguments. Plain lists of means and variances make it one-dimensional."""
    means, variances = (np.reshape(each, (len(weights), -1)) for each in (means, variances))
    return {f"{prefix}weights": weights, f"{prefix}means": means, f"{prefix}variances": variances}


def column(values):
    """Return one-dimensional frames."""
    return np.reshape(values, (-1, 1))


def log_joint(frames, given, prefix="", index=()):
    """Return log ω_j p(x_t | j) for the model ``prefix`` in ``given``, or one of a stack."""
    parts = (np.asarray(given[prefix + name])[index] for name in ("weights", "means", "variances"))
    return np.column_stack(
        [
            np.log(weight) + multivariate_normal(mean, np.diag(variance)).logpdf(frames)
            for weight, mean, variance in zip(*parts, strict=True)
        ]
    )


def log_density(*arguments):
    return logsumexp(log_joint(*arguments), axis=1)


def posteriors(*arguments):
    return softmax(log_joint(*arguments), axis=1)
