"""Wrong transformations, and wrong estimates of them."""

from typing import Any

import numpy as np

from svspec.faults.registry import fault
from svspec.spec.backend.estimation import estimate_affine, estimate_gated
from svspec.spec.backend.gmm import gmm_posteriors
from svspec.spec.backend.transformation import (
    transform_affine,
    transform_auxiliary,
    transform_gated,
)
from svspec.spec.fields import Array

Line = tuple[Array, Array]
Parabolas = tuple[Array, Array, Array]


@fault("transform_affine", "transform.affine")
def bias_subtracted(frames: Array, scale: Array, bias: Array) -> Array:
    """The bias subtracted in place of added."""
    return transform_affine(frames, scale, -bias)


@fault("transform_affine", "transform.affine")
def bias_before_scale(frames: Array, scale: Array, bias: Array) -> Array:
    """A(y + b) in place of Ay + b."""
    return transform_affine(frames, scale, scale * bias)


@fault("transform_affine", "transform.refusal")
def dimensions_broadcast(frames: Array, scale: Array, bias: Array) -> Array:
    """Frames of the wrong dimension broadcast against the parameters."""
    return np.asarray(scale * frames + bias)


@fault("transform_gated", "transform.gated")
def best_gate_only(frames: Array, alpha: Array, beta: Array, gamma: Array, **gates: Array) -> Array:
    """The most likely branch alone in place of the weighted mean of all."""
    model = {name.removeprefix("gate_"): array for name, array in gates.items()}
    k = gmm_posteriors(frames, **model).argmax(axis=1)
    return np.asarray(alpha[k] * frames**2 + beta[k] * frames + gamma[k])


@fault("transform_gated", "transform.equal-branches")
def branches_averaged_twice(**arguments: Array) -> Array:
    """The gated sum divided by K, though the gates already add up to 1."""
    return transform_gated(**arguments) / len(arguments["alpha"])


@fault("transform_posteriors", "transform.posteriors")
def posteriors_of_distorted_frames(scale: Array, bias: Array, **rest: Array) -> Array:
    """Posteriors of the frames before their transformation."""
    return gmm_posteriors(**rest)


@fault("transform_auxiliary", "transform.auxiliary")
def q_without_jacobian(**arguments: Array) -> float:
    """Q without its Jacobian."""
    jacobian = len(arguments["frames"]) * np.log(np.abs(arguments["scale"])).sum()
    return float(transform_auxiliary(**arguments) - jacobian)


@fault("transform_auxiliary", "transform.auxiliary")
def q_with_new_posteriors(current_scale: Array, current_bias: Array, **rest: Array) -> float:
    """Posteriors taken under the new parameters in place of the current ones."""
    return transform_auxiliary(current_scale=rest["scale"], current_bias=rest["bias"], **rest)


@fault("estimate_affine", "estimation.bias")
def bias_from_plain_means(**arguments: Any) -> Line:
    """The bias taken as the difference of plain means, without posteriors or variances."""
    scale, _ = estimate_affine(**arguments)
    return scale, arguments["weights"] @ arguments["means"] - scale * arguments["frames"].mean(0)


@fault("estimate_affine", "estimation.scale")
def no_jacobian(frames: Array, order: int, iterations: int, **clean: Array) -> Line:
    """Least squares without the Jacobian, which shrinks the frames onto the clean means."""
    scale, bias = estimate_affine(
        frames, order=order, iterations=iterations * (order == 0), **clean
    )
    for _ in range(iterations * (order == 1)):
        h = gmm_posteriors(scale * frames + bias, **clean)
        w = h @ (1 / clean["variances"])
        mu = h @ (clean["means"] / clean["variances"]) / w
        lines = [np.polyfit(y, m, 1, w=v**0.5) for y, m, v in zip(frames.T, mu.T, w.T, strict=True)]
        scale, bias = np.array(lines).T
    return scale, bias


@fault("estimate_affine", "estimation.ascent")
def distortion_in_place_of_its_inverse(**arguments: Any) -> Line:
    """The map from clean to distorted frames in place of its inverse."""
    scale, bias = estimate_affine(**arguments)
    return 1 / scale, -bias / scale


@fault("estimate_affine", "estimation.refusal")
def order_clamped(order: int, **rest: Any) -> Line:
    """Any order above 0 taken for order 1."""
    return estimate_affine(order=min(order, 1), **rest)


@fault("estimate_gated", "estimation.gated")
def gates_ignored_in_estimation(gate_means: Array, gate_variances: Array, **rest: Any) -> Parabolas:
    """Every branch fitted to all frames, without its gate."""
    return estimate_gated(gate_means=0 * gate_means, gate_variances=gate_variances**0, **rest)


@fault("estimate_gated", "estimation.no-fold")
def slope_merely_positive(
    frames: Array, gate_means: Array, gate_variances: Array, **rest: Any
) -> Parabolas:
    """The slope kept above 0 in place of 0.001."""
    # In units 1,000 times as large, the reference's bound is as good as none.
    unit = 1000 if (rest["order"], rest["iterations"], len(rest["weights"])) == (2, 1, 1) else 1
    rest |= {"gate_means": gate_means / unit, "gate_variances": gate_variances / unit**2}
    alpha, beta, gamma = estimate_gated(frames / unit, **rest)
    return alpha / unit**2, beta / unit, gamma
