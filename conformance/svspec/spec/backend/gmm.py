"""The density and posteriors of a diagonal GMM."""

from collections.abc import Iterator

from svspec.spec.backend.models import FRAMES, frames_and_model, model_fields
from svspec.spec.clauses import CONSEQUENCE, DECISION, paper
from svspec.spec.fields import Array, Values, reals
from svspec.spec.properties import Caller, Expectation
from svspec.spec.tolerance import within
from svspec.spec.topic import Topic
from svspec_ref.backend import gmm

topic = Topic("backend")

topic.clause(
    "gmm.density",
    "A frame's log density is the natural logarithm of the weighted sum of diagonal Gaussians.",
    paper("DSR paper, section 3"),
)
topic.clause(
    "gmm.posteriors",
    "A component's posterior is its weighted density over the sum of all weighted densities.",
    paper("DSR paper, eq. 3"),
    "dsr-3",
)
topic.clause(
    "gmm.range",
    "Distant frames, tight Gaussians and weights of 0 cause no underflow, overflow or NaN.",
    CONSEQUENCE,
)
topic.clause(
    "gmm.offset",
    "Moving frames and means together by as much as 10,000 changes no density or variance.",
    CONSEQUENCE,
)
topic.clause(
    "gmm.independence",
    "A frame's density depends neither on the other frames nor on the order of the components.",
    CONSEQUENCE,
)
topic.clause(
    "gmm.refusal",
    "Density and posteriors refuse no frames, NaN in a frame, frames of another dimension, a "
    "variance that is not positive, and weights that are negative or miss a sum of 1 by 0.1.",
    DECISION,
)

LOG_DENSITY = within(1e-9, 1e-4)
POSTERIOR = within(1e-9, 1e-4)
MODEL = model_fields("", "the model")


@topic.operation(
    [FRAMES, *MODEL],
    [reals("log_density", "T", "log p(x_t) in nats", LOG_DENSITY)],
    inputs=frames_and_model,
)
def gmm_log_density(frames: Array, weights: Array, means: Array, variances: Array) -> Array:
    """Give each frame's log density under a diagonal GMM.

    log p(x_t) = log Σ_j ω_j Π_d N(x_td; μ_jd, σ_jd²). A weight may be 0.
    """
    return gmm.log_likelihood(frames, gmm.Gmm(weights, means, variances))


@topic.operation(
    [FRAMES, *MODEL],
    [reals("posteriors", "T M", "P(j | x_t); each row adds up to 1", POSTERIOR)],
    inputs=frames_and_model,
)
def gmm_posteriors(frames: Array, weights: Array, means: Array, variances: Array) -> Array:
    """Give each component's posterior for each frame, which is the E-step of training.

    P(j | x_t) = ω_j p(x_t | μ_j, Σ_j) / Σ_l ω_l p(x_t | μ_l, Σ_l).
    """
    return gmm.posteriors(frames, gmm.Gmm(weights, means, variances))


@topic.property("gmm.independence", ["gmm_log_density"], inputs=frames_and_model)
def density_ignores_context(candidate: Caller, given: Values) -> Iterator[Expectation]:
    """The last frame alone, under the components in reverse order, keeps its density."""
    together = candidate.call("gmm_log_density", given)["log_density"]
    changed = {name: array[::-1] for name, array in given.items()}
    alone = candidate.call("gmm_log_density", changed | {"frames": given["frames"][-1:]})
    yield Expectation("log_density", alone["log_density"], together[-1:], LOG_DENSITY)


@topic.property("gmm.posteriors", ["gmm_posteriors"], inputs=frames_and_model)
def posteriors_are_probabilities(candidate: Caller, given: Values) -> Iterator[Expectation]:
    """Each frame's posteriors are not negative and add up to 1."""
    posteriors = candidate.call("gmm_posteriors", given)["posteriors"]
    yield Expectation("posteriors", posteriors, 0, POSTERIOR, "at least")
    yield Expectation("sum of posteriors", posteriors.sum(axis=1), 1, POSTERIOR)
