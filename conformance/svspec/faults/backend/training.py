"""Wrong starts, M-steps and training loops."""

from typing import Any

import numpy as np

from svspec.faults.registry import fault
from svspec.spec.backend.gmm import gmm_posteriors
from svspec.spec.backend.training import Model, gmm_fit, gmm_maximization, gmm_train, kmeans_start
from svspec.spec.fields import Array

LIKELIHOOD = "training.maximum-likelihood"


@fault("kmeans_start", "training.kmeans")
def kmeans_equal_weights(**arguments: Any) -> Model:
    """Equal weights in place of each cluster's share of the frames."""
    weights, means, variances = kmeans_start(**arguments)
    return np.full_like(weights, weights.mean()), means, variances


@fault("kmeans_start", "training.kmeans")
def kmeans_one_more_iteration(iterations: int, **rest: Any) -> Model:
    """One k-means iteration too many."""
    return kmeans_start(iterations=iterations + 1, **rest)


@fault("gmm_maximization", LIKELIHOOD)
def n_minus_one(**arguments: Any) -> Model:
    """Variances divided by n − 1 in place of n."""
    weights, means, variances = gmm_maximization(**arguments)
    n = arguments["posteriors"].sum(axis=0)[:, None]
    return weights, means, variances * np.where(n > 1, n / (n - 1), 1)


@fault("gmm_maximization", LIKELIHOOD)
def variances_about_old_means(**arguments: Any) -> Model:
    """Variances taken about the means from before the step."""
    weights, means, variances = gmm_maximization(**arguments)
    return weights, means, variances + (means - arguments["means"]) ** 2


@fault("gmm_maximization", "training.floor")
def floor_added(variance_floor: float, **rest: Any) -> Model:
    """The floor added to every variance in place of bounding it."""
    weights, means, variances = gmm_maximization(variance_floor=variance_floor * 1e-20, **rest)
    return weights, means, variances + variance_floor


@fault("gmm_train", "training.floor")
def floor_not_applied(variance_floor: float, **rest: Any) -> Model:
    """The floor ignored in favour of a tiny one that is built in."""
    return gmm_train(variance_floor=min(variance_floor, 1e-10), **rest)


@fault("gmm_train", LIKELIHOOD)
def only_means_trained(**arguments: Any) -> Model:
    """Only the means updated, as in adaptation."""
    return arguments["weights"], gmm_train(**arguments)[1], arguments["variances"]


@fault("gmm_train", "training.empty")
def empty_mean_at_zero(**arguments: Any) -> Model:
    """An empty component's mean sent to 0 by dividing by a tiny occupancy."""
    weights, means, variances = gmm_train(**arguments)
    return weights, np.where(weights[:, None] > 1e-12, means, 0), variances


@fault("gmm_train", "training.empty")
def empty_component_removed(**arguments: Any) -> Model:
    """Empty components removed from the model."""
    weights, means, variances = gmm_train(**arguments)
    kept = weights > 1e-12
    return weights[kept], means[kept], variances[kept]


@fault("gmm_train", "training.stopping")
def gain_of_all_frames(minimum_gain: float, **rest: Any) -> Model:
    """The stopping rule applied to the total log-likelihood in place of the mean."""
    return gmm_train(minimum_gain=minimum_gain / len(rest["frames"]), **rest)


@fault("gmm_train", "training.ascent")
def deviations_returned(**arguments: Any) -> Model:
    """Standard deviations returned in place of variances."""
    weights, means, variances = gmm_train(**arguments)
    return weights, means, np.sqrt(variances)


@fault("gmm_train", "gmm.offset")
def uncentred_squares_in_float32(frames: Array, **rest: Any) -> Model:
    """Variances taken as E[x²] − E[x]² in float32 without centring."""
    weights, means, variances = gmm_train(frames, **rest)
    squares = (variances + means**2).astype(np.float32)
    return (
        weights,
        means,
        np.maximum(squares - means.astype(np.float32) ** 2, rest["variance_floor"]),
    )


@fault("gmm_fit", "training.own-start")
def all_centres_alike(frames: Array, components: int, seed: int, **rest: Any) -> Model:
    """Every component started at the mean of the frames, so that they never part."""
    _, mean, variance = gmm_fit(frames, 1, seed=seed, **rest)
    weights = np.full(components, 1 / components)
    return weights, mean.repeat(components, axis=0), variance.repeat(components, axis=0)


@fault("gmm_fit", "training.own-start")
def fit_with_n_minus_one(frames: Array, **rest: Any) -> Model:
    """Variances divided by n − 1 in place of n."""
    weights, means, variances = gmm_fit(frames, **rest)
    n = gmm_posteriors(frames, weights, means, variances).sum(axis=0)[:, None]
    return weights, means, variances * n / (n - 1)


@fault("gmm_train", "training.refusal")
def nan_frames_dropped(frames: Array, **rest: Any) -> Model:
    """Frames that hold NaN dropped in silence."""
    return gmm_train(frames[np.isfinite(frames).all(axis=1)], **rest)
