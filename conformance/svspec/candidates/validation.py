"""Hold a candidate's outputs to the kinds and shapes in the operation table."""

import math

import numpy as np

from svspec.candidates.outcomes import Breakdown
from svspec.spec.fields import Array, Field, Values
from svspec.spec.topic import Operation


def conform_outputs(operation: Operation, arguments: Values, outputs: Values) -> dict[str, Array]:
    """Return the outputs as float64 or int64 arrays of the right shapes, or raise ``Breakdown``."""
    sizes: dict[str, int] = {}
    for argument in operation.arguments:
        sizes |= zip(argument.shape, arguments[argument.name].shape, strict=False)

    conformed = {}
    for output in operation.outputs:
        if output.name not in outputs:
            raise Breakdown("missing output", f"there is no output named {output.name}")
        array = _reshaped(output, _numbers(output, outputs[output.name]), sizes)
        sizes |= zip(output.shape, array.shape, strict=True)
        conformed[output.name] = array
    return conformed


def _numbers(output: Field, array: Array) -> Array:
    if not np.isfinite(array).all():
        place = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0]
        what = "NaN" if np.isnan(np.atleast_1d(array)[tuple(place)]) else "infinite"
        raise Breakdown("not finite", f"{output.name}{place.tolist()} is {what}")
    if output.kind == "real":
        return array.astype(np.float64, copy=False)
    if array.dtype.kind == "f" and ((array != np.rint(array)) | (np.abs(array) > 2**53)).any():
        raise Breakdown("not whole", f"{output.name} must hold whole numbers")
    return array.astype(np.int64, copy=False)


def _reshaped(output: Field, array: Array, sizes: dict[str, int]) -> Array:
    """Give ``array`` the table's shape if it differs only in axes of length 1, as MATLAB's do."""
    wanted = [int(axis) if axis.isdigit() else sizes.get(axis) for axis in output.shape]
    if (shape := _fitting_shape(array.shape, wanted)) is not None:
        return array.reshape(shape)
    names = [
        axis if size is None else str(size) for axis, size in zip(output.shape, wanted, strict=True)
    ]
    hint = "" if _fitting_shape(array.shape[::-1], wanted) is None else " (looks transposed)"
    raise Breakdown(
        "wrong shape",
        f"{output.name} has shape {list(array.shape)}, not [{', '.join(names)}]{hint}",
    )


def _fitting_shape(shape: tuple[int, ...], wanted: list[int | None]) -> tuple[int, ...] | None:
    """Return ``wanted`` with its open sizes filled in, if an array of ``shape`` fits it."""
    if len(shape) == len(wanted) and all(
        size in (None, got) for size, got in zip(wanted, shape, strict=True)
    ):
        return shape
    rest = math.prod(shape) // max(math.prod(size for size in wanted if size is not None), 1)
    filled = tuple(rest if size is None else size for size in wanted)
    both_empty = 0 in shape and 0 in filled
    same_but_for_ones = [size for size in shape if size != 1] == [s for s in filled if s != 1]
    return filled if both_empty or same_but_for_ones else None
