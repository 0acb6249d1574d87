"""How a GMM crosses the interface: as three plain arrays, whose names share a prefix."""

import numpy as np

from svspec.spec.draw import Draw
from svspec.spec.fields import Array, Field, Values, reals
from svspec_ref.backend.gmm import Gmm

FRAMES = reals("frames", "T D", "feature vectors, one row a frame")


def model_fields(prefix: str, whose: str, components: str = "M") -> list[Field]:
    """Describe one model, or a stack of them if ``components`` is such as ``"S M"``."""
    return [
        reals(f"{prefix}weights", components, f"mixture weights of {whose}, adding up to 1"),
        reals(f"{prefix}means", f"{components} D", f"means of {whose}"),
        reals(f"{prefix}variances", f"{components} D", f"variances (not deviations) of {whose}"),
    ]


def model_arguments(prefix: str, model: Gmm | list[Gmm]) -> dict[str, Array]:
    """Return a model, or a stack of models, as arguments."""
    return {
        prefix + name: np.array([getattr(each, name) for each in model])
        if isinstance(model, list)
        else getattr(model, name)
        for name in ("weights", "means", "variances")
    }


def model_from(values: Values, prefix: str = "") -> Gmm:
    """Return the model in some arguments or outputs."""
    return Gmm(*(values[prefix + name] for name in ("weights", "means", "variances")))


def unstacked(weights: Array, means: Array, variances: Array) -> list[Gmm]:
    """Return the models in a stack."""
    return [Gmm(*arrays) for arrays in zip(weights, means, variances, strict=True)]


def draw_model(draw: Draw, components: int, dimensions: int) -> Gmm:
    """Draw a model whose components overlap, so that every one of them matters."""
    weights = draw.integers(components, 1, 9)
    shape = (components, dimensions)
    return Gmm(weights / weights.sum(), draw.reals(shape, -1.5, 1.5), draw.reals(shape, 0.6, 3))


def draw_frames(draw: Draw, fewest: int = 1, most: int = 30) -> Array:
    """Draw frames of 1 to 12 dimensions, within reach of a model from ``draw_model``."""
    return draw.reals((draw.integer(fewest, most), draw.integer(1, 12)), -3, 3)


def frames_and_model(draw: Draw, fewest: int = 1, most: int = 30) -> dict[str, Array]:
    """Draw the arguments ``frames``, ``weights``, ``means`` and ``variances``."""
    frames = draw_frames(draw, fewest, most)
    model = draw_model(draw, draw.integer(2, 4), frames.shape[1])
    return {"frames": frames, **model_arguments("", model)}
