"""The same strains on every operation that evaluates a mixture.

An implementation often has a second copy of the density inside its scorer or estimator. A shortcut
there, such as a hidden floor, the best few components or a cap on the frames, shows only when that
very operation is strained.
"""

import msgspec
import numpy as np

from svspec.spec.backend.models import draw_model, model_arguments
from svspec.spec.backend.transformation import draw_affine
from tools.vectors.authoring import Cases
from tools.vectors.backend import estimation, textbook, training, transformation, verification
from tools.vectors.backend.textbook import SCIPY

# name: description, frames, dimensions, components
STRAINS = {
    "many-components": ("Eight components overlap, so none can be left out.", 60, 2, 8),
    "distant-frame": ("Every density of the first frame underflows.", 30, 2, 2),
    "long": ("Each of 2,100 frames counts.", 2100, 1, 2),
}
UNIT = 0.01
#: The power of the features' unit in each quantity that has one, by the end of its name.
POWERS = {
    "frames": 1,
    "recovered": 1,
    "means": 1,
    "bias": 1,
    "gamma": 1,
    "variances": 2,
    "alpha": -1,
}


def cases():
    for strain, (description, *size) in STRAINS.items():
        for operation, clause, origin, build in OPERATIONS:
            if strain != "many-components" and operation == "gmm_train":
                continue  # it has analytic cases for these
            if strain == "long" and operation.endswith(("_posteriors", "transform_gated")):
                continue  # they treat each frame alone
            maker = Cases(operation)
            draw = maker.draw(strain)
            frames = draw.reals(tuple(size[:2]), -3, 3)
            if strain == "distant-frame":
                frames[0] = 55

            def mixture(prefix="", stack=0, draw=draw, size=size):
                models = [draw_model(draw, size[2], size[1]) for _ in range(stack or 1)]
                return model_arguments(prefix, models if stack else models[0])

            for variants, given, expected in build(frames, mixture, draw):
                name = "-".join(["strained", strain, *variants.values()])
                case = maker(name, clause, description, given, expected, origin, variants=variants)
                yield case
                if strain == "many-components":
                    yield narrowed(case)


def narrowed(case):
    """Return the case in a unit that makes every variance tiny."""

    def scaled(values):
        powers = {name: POWERS.get(name.rpartition("_")[2], 0) for name in values}
        return {
            name: np.round(each * UNIT ** powers[name], 17) if powers[name] else each
            for name, each in values.items()
        }

    expected = scaled(case.expected)
    if "q" in expected:
        expected["q"] = np.asarray(expected["q"] - case.arguments["frames"].size * np.log(UNIT))
    return msgspec.structs.replace(
        case,
        id=case.id.replace("many-components", "narrow"),
        description="Variances near 0.0001 are used as they are.",
        arguments=scaled(case.arguments),
        expected=expected,
    )


def posteriors(frames, mixture, _draw):
    given = {"frames": frames, **mixture()}
    yield {}, given, {"posteriors": textbook.posteriors(frames, given)}


def trained(frames, mixture, _draw):
    given = {"frames": frames, **mixture(), **training.ONE_STEP, "iterations": 2}
    yield {}, given, training.fitted(given)[0]


def gated(frames, mixture, draw):
    gates = mixture("gate_")
    branches = [draw.reals(gates["gate_means"].shape, 0, most) for most in (0.2, 1.6, 1)]
    given = {"frames": frames, **gates} | dict(zip(estimation.NAMES, branches, strict=True))
    yield {}, given, {"recovered": transformation.apply_gated(given, *branches)}


def transformed_posteriors(frames, mixture, draw):
    affine = draw_affine(draw, frames.shape[1])
    given = {"frames": frames, **mixture(), **affine, "scale": affine["scale"] + 0.5}
    yield {}, given, {"posteriors": textbook.posteriors(transformation.matrix_form(given), given)}


def auxiliary(frames, mixture, draw):
    current = draw_affine(draw, frames.shape[1], "current_")
    current["current_scale"] += 0.5
    given = {"frames": frames, **mixture(), **draw_affine(draw, frames.shape[1]), **current}
    yield {}, given, {"q": transformation.q_of(given)}


def affine_estimate(frames, mixture, _draw):
    given = {"frames": frames, **mixture(), "order": 1, "iterations": 2}
    one_gate = textbook.model([1], 0 * frames[0], 1 + 0 * frames[0], "gate_")
    _, scale, bias = estimation.numerical_em(given | one_gate)[:, 0]
    yield {}, given, {"scale": scale, "bias": bias}


def gated_estimate(frames, mixture, _draw):
    given = {"frames": frames, **mixture(), **mixture("gate_"), "order": 0, "iterations": 2}
    yield {}, given, dict(zip(estimation.NAMES, estimation.numerical_em(given), strict=True))


def scores(frames, mixture, _draw):
    given = {"frames": frames, "lengths": [len(frames) - 1, 1]}
    given |= mixture("speaker_", stack=1) | mixture("background_")
    ratios = verification.ratio(frames, given, 0)
    for variant, pool in verification.POOLS.items():
        yield {"score": variant}, given, {"scores": [[pool(ratios[:-1])], [ratios[-1]]]}


def claim(frames, mixture, draw):
    given = {"frames": frames, "threshold": 100, **mixture("handset_", stack=2)}
    given |= draw_affine(draw, (2, frames.shape[1]), "handset_")
    given["handset_scale"] += 0.5
    given |= mixture("speaker_") | mixture("background_")
    for variant, pool in verification.POOLS.items():
        yield {"score": variant}, given, verification.outcome(given, pool)


OPERATIONS = [
    ("gmm_posteriors", "gmm.posteriors", SCIPY, posteriors),
    ("gmm_train", training.LIKELIHOOD, training.SKLEARN, trained),
    ("transform_gated", "transform.gated", SCIPY, gated),
    ("transform_posteriors", "transform.posteriors", SCIPY, transformed_posteriors),
    ("transform_auxiliary", "transform.auxiliary", SCIPY, auxiliary),
    ("estimate_affine", "estimation.scale", estimation.NUMERICAL, affine_estimate),
    ("estimate_gated", "estimation.gated", estimation.NUMERICAL, gated_estimate),
    ("normalized_scores", "score.ratio", SCIPY, scores),
    ("verify_claim", "chain.verification", SCIPY, claim),
]
