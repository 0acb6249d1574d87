"""Estimating a feature transformation by EM."""

from collections.abc import Iterator

import numpy as np

from svspec.spec.backend.models import (
    FRAMES,
    draw_model,
    frames_and_model,
    model_arguments,
    model_from,
)
from svspec.spec.backend.transformation import CLEAN, GATES
from svspec.spec.clauses import CONSEQUENCE, DECISION, paper
from svspec.spec.draw import Draw
from svspec.spec.fields import Array, Values, integers, reals
from svspec.spec.properties import Caller, Expectation
from svspec.spec.tolerance import Limit, Tolerance, within
from svspec.spec.topic import Topic
from svspec_ref.backend import estimation
from svspec_ref.backend.gmm import Gmm, log_likelihood

topic = Topic("backend")

topic.clause(
    "estimation.bias",
    "At order 0 each iteration gives the bias that maximises Q, and the scale stays 1.",
    paper("DSR paper, eq. 2"),
    "dsr-2",
    "dsr-3",
)
topic.clause(
    "estimation.scale",
    "At order 1 each iteration gives the positive scale and the bias that maximise Q, "
    "Jacobian included.",
    paper("DSR paper, eq. 2"),
    "dsr-2",
    "dsr-3",
)
topic.clause(
    "estimation.ascent",
    "No iteration lowers the likelihood of the distorted frames, Jacobian included.",
    CONSEQUENCE,
    "dsr-2",
)
topic.clause(
    "estimation.gated",
    "Each iteration gives every branch the coefficients that maximise its own gate-weighted Q.",
    DECISION,
    "coder-3",
)
topic.clause(
    "estimation.no-fold",
    "A parabola keeps a slope of at least 0.001 on every training frame, and fits no worse than "
    "the best line.",
    DECISION,
    "coder-3",
)
topic.clause(
    "estimation.refusal",
    "An order that does not exist, a gate that gets no frames, and above order 0 a feature that "
    "never varies, are refused.",
    DECISION,
)

CLOSED_FORM = within(1e-9, 1e-3)
# Order 2 is found by iteration, which implementations may end at different points.
ITERATED = within(1e-6, 1e-3)
ITERATIONS = integers("iterations", "", "the number of EM iterations")


def _affine_inputs(draw: Draw) -> Values:
    settings = {"order": draw.integer(0, 1), "iterations": draw.integer(1, 4)}
    return frames_and_model(draw, 30, 60) | settings


def _gated_inputs(draw: Draw) -> Values:
    frames = draw.reals((draw.integer(60, 90), draw.integer(1, 3)), -3, 3)
    return {
        "frames": frames,
        **model_arguments("", draw_model(draw, 2, frames.shape[1])),
        **model_arguments("gate_", draw_model(draw, draw.integer(1, 3), frames.shape[1])),
        "order": draw.integer(0, 2),
        "iterations": draw.integer(1, 3),
    }


def _long_tail(draw: Draw, spread: float = 1) -> Values:
    """Draw frames with an outlier, at which the best parabola has a slope near 0.007 / spread."""
    frames = draw.reals((200, 1), -spread, spread)
    frames[0] = spread * draw.real(20, 30)
    clean = Gmm(np.ones(1), np.zeros((1, 1)), np.ones((1, 1)))
    models = model_arguments("", clean) | model_arguments("gate_", clean)
    return {"frames": frames, **models, "order": 2, "iterations": 1}


@topic.operation(
    [FRAMES, *CLEAN, integers("order", "", "0 or 1"), ITERATIONS],
    [reals("scale", "D", "the diagonal of A", CLOSED_FORM), reals("bias", "D", "b", CLOSED_FORM)],
    inputs=_affine_inputs,
)
def estimate_affine(
    frames: Array, weights: Array, means: Array, variances: Array, order: int, iterations: int
) -> tuple[Array, Array]:
    """Estimate the DSR paper's ST0 or ST1 from a handset's distorted frames.

    Start from scale 1 and bias 0. Each iteration takes h from transform_posteriors and maximises
    transform_auxiliary. In each dimension, with w_tj = h_tj/σ_j² and bars for means under w:
    order 0 keeps scale = 1; order 1 has scale = (C + √(C² + 4TS))/(2S), where S = Σ w (y − ȳ)² and
    C = Σ w (y − ȳ)(μ − μ̄). Then bias = μ̄ − scale·ȳ.
    """
    clean = Gmm(weights, means, variances)
    found = estimation.estimate_affine(frames, clean, order=order, iterations=iterations)
    return found.scale, found.bias


@topic.operation(
    [FRAMES, *CLEAN, *GATES, integers("order", "", "0, 1 or 2"), ITERATIONS],
    [
        reals("alpha", "K D", "α; 0 below order 2", ITERATED),
        reals("beta", "K D", "β; 1 at order 0", ITERATED),
        reals("gamma", "K D", "γ", ITERATED),
    ],
    inputs=_gated_inputs,
)
def estimate_gated(
    frames: Array,
    weights: Array,
    means: Array,
    variances: Array,
    gate_weights: Array,
    gate_means: Array,
    gate_variances: Array,
    order: int,
    iterations: int,
) -> tuple[Array, Array, Array]:
    """Estimate the coder paper's transformation from a handset's distorted frames.

    Start from α = 0, β = 1, γ = 0. The gates g stay fixed. Each iteration takes h, the clean
    model's posteriors for what transform_gated gives. Then for each gate k and each dimension, with
    w_tj = h_tj g_k(y_t)/σ_j², it maximises
    −½ Σ_t Σ_j w_tj (αy_t² + βy_t + γ − μ_j)² + Σ_t g_k(y_t) log(2αy_t + β).
    Orders 0 and 1 are as in estimate_affine, with Σ_t g_k(y_t) in place of T. Order 2 has no closed
    form and must keep 2αy_t + β ≥ 0.001 on every frame. Damped Newton steps from order 1 will do:
    where that bound binds, they need not reach the exact maximum.
    """
    clean, gates = Gmm(weights, means, variances), Gmm(gate_weights, gate_means, gate_variances)
    found = estimation.estimate_gated(frames, clean, gates, order=order, iterations=iterations)
    return found.alpha, found.beta, found.gamma


def _fit(given: Values, recovered: Array, slopes: Array) -> float:
    """Return the mean log density of the distorted frames, Jacobian included."""
    jacobian = np.log(np.abs(np.broadcast_to(slopes, recovered.shape))).sum(axis=1)
    return float((log_likelihood(recovered, model_from(given)) + jacobian).mean())


@topic.property("estimation.ascent", ["estimate_affine"], inputs=_affine_inputs)
def estimation_never_falls(candidate: Caller, given: Values) -> Iterator[Expectation]:
    """The likelihood after 1, 2 and 3 iterations is each time at least what it was before."""
    frames = given["frames"]
    for order in (0, 1):
        heights = [_fit(given, frames, np.ones(1))]
        for count in (1, 2, 3):
            found = candidate.call(
                "estimate_affine", {**given, "order": order, "iterations": count}
            )
            heights.append(_fit(given, found["scale"] * frames + found["bias"], found["scale"]))
        name = f"log-likelihood at order {order}"
        yield Expectation(name, heights[1:], heights[:-1], within(1e-9, 1e-5), "at least")


def _parabola_fit(given: Values, alpha: Array, beta: Array, gamma: Array) -> float:
    y = given["frames"]
    return _fit(given, alpha * y**2 + beta * y + gamma, 2 * alpha * y + beta)


@topic.property("estimation.gated", ["estimate_gated"], inputs=_long_tail, examples=2)
def parabola_may_come_near_folding(candidate: Caller, given: Values) -> Iterator[Expectation]:
    """Where the best parabola is nearly flat at an outlier, it is still found."""
    height = _parabola_fit(given, **candidate.call("estimate_gated", given))
    best = _parabola_fit(given, *estimate_gated(**given))
    yield Expectation("log-likelihood", height, best, within(1e-5, 1e-3), "at least")


@topic.property(
    "estimation.no-fold", ["estimate_gated"], inputs=lambda draw: _long_tail(draw, 30), examples=2
)
def parabola_does_not_fold(candidate: Caller, given: Values) -> Iterator[Expectation]:
    """Where the bound on the slope binds, it holds, and the best line fits no better."""
    found = candidate.call("estimate_gated", given)
    slopes = 2 * found["alpha"] * given["frames"] + found["beta"]
    margin = Tolerance(float64=(Limit(1e-6),), float32=(Limit(1e-5),))
    yield Expectation("slope", slopes, estimation.MINIMUM_SLOPE, margin, "at least")

    best_line = _parabola_fit(given, *estimate_gated(**{**given, "order": 1}))
    yield Expectation(
        "log-likelihood", _parabola_fit(given, **found), best_line, ITERATED, "at least"
    )
