"""Training, selection and scoring from the steps of a GMM."""

import numpy as np

from svspec.experiments.compositions.composition import Composition, Outputs
from svspec.spec.backend.models import model_arguments, model_from, unstacked
from svspec.spec.fields import Array, Values
from svspec.spec.properties import Caller
from svspec_ref.backend.gmm import Gmm
from svspec_ref.backend.training import KMEANS_ITERATIONS, distinct_frames


def _gmm_fit(caller: Caller, given: Values) -> Outputs:
    generator = np.random.default_rng(given["seed"])
    centres = distinct_frames(given["frames"], given["components"], generator)
    arguments = {**given, "centres": centres, "iterations": KMEANS_ITERATIONS}
    return caller.call("gmm_train", {**given, **caller.call("kmeans_start", arguments)})


def _gmm_train(caller: Caller, given: Values) -> Outputs:
    state, earlier = dict(given), -np.inf
    for _ in range(given["iterations"]):
        likelihood = caller.call("gmm_log_density", state)["log_density"].mean()
        state |= caller.call("gmm_maximization", state | caller.call("gmm_posteriors", state))
        if abs(likelihood - earlier) < given["minimum_gain"]:
            break
        earlier = likelihood
    return model_arguments("", model_from(state))


def _densities(caller: Caller, given: Values, model: Gmm) -> Array:
    arguments = {"frames": given["frames"], **model_arguments("", model)}
    return np.asarray(caller.call("gmm_log_density", arguments)["log_density"])


def _stack(given: Values, prefix: str) -> list[Gmm]:
    return unstacked(*(given[prefix + name] for name in ("weights", "means", "variances")))


def _select_handset(caller: Caller, given: Values) -> Outputs:
    totals = [_densities(caller, given, each).sum() for each in _stack(given, "handset_")]
    return {"handset": np.argmax(totals)}


def _normalized_scores(caller: Caller, given: Values) -> Outputs:
    lengths = given["lengths"]
    models = [model_from(given, "background_"), *_stack(given, "speaker_")]
    starts = np.cumsum(lengths) - lengths
    totals = np.column_stack(
        [np.add.reduceat(_densities(caller, given, model), starts) for model in models]
    )
    scores = totals[:, 1:] - totals[:, :1]
    return {"scores": scores / lengths[:, None] if caller.variant("score") == "mean" else scores}


COMPOSITIONS = {
    "gmm_fit": Composition(("kmeans_start", "gmm_train"), _gmm_fit),
    "gmm_train": Composition(("gmm_posteriors", "gmm_maximization"), _gmm_train),
    "select_handset": Composition(("gmm_log_density",), _select_handset),
    "normalized_scores": Composition(("gmm_log_density",), _normalized_scores),
}
