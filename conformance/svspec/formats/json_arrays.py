"""Arrays in JSON, the same in vectors and in the protocol.

An array is ``{"shape": [...], "data": [...]}`` with its data flat, in row-major order. A single
number is written bare. Numbers that JSON lacks are the strings "NaN", "Infinity" and "-Infinity".
"""

import json
import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

#: NumPy's own limit, which therefore holds for nested lists too.
MAX_AXES = 64


def encode_array(value: ArrayLike) -> Any:
    """Return the JSON form of an array or number."""
    array = np.asarray(value)
    data = (array.astype(np.int64) if array.dtype == bool else array).ravel().tolist()
    if not np.isfinite(array).all():
        data = [number if math.isfinite(number) else json.dumps(number) for number in data]
    return {"shape": list(array.shape), "data": data} if array.ndim else data[0]


def decode_array(value: Any) -> NDArray[Any]:
    """Return the array that ``value`` stands for, or raise ``ValueError``.

    What real JSON writers produce is accepted too: a one-element list written bare, nested lists
    without a shape, true and false, and null for NaN.
    """
    if isinstance(value, dict):
        if "data" not in value:
            raise ValueError('an array needs "shape" and "data"')
        data, shape = _numbers(value["data"]), decode_shape(value)
        if data.size != math.prod(shape):
            raise ValueError(f"shape {list(shape)} does not hold {data.size} numbers")
        return data.reshape(shape)
    return _numbers(value)


def _numbers(value: Any) -> NDArray[Any]:
    try:
        # Left to choose, NumPy would give every number as much room as the longest text beside it.
        array = np.asarray(value, np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError("it is not a regular array of numbers") from error
    is_exact = (np.abs(array) < 2**53).all() and (array == np.rint(array)).all()
    if is_exact and set(map(type, np.asarray(value, object).ravel())) == {int}:
        return array.astype(np.int64)
    return array


def decode_shape(value: dict[str, Any]) -> tuple[int, ...]:
    """Return the ``"shape"`` of an array's JSON form, or raise ``ValueError``."""
    sizes = _numbers(value.get("shape")).ravel().tolist()
    if len(sizes) > MAX_AXES:
        raise ValueError(f'"shape" is past the limit of {MAX_AXES} axes')
    if not all(0 <= size < 2**31 and size == int(size) for size in sizes):
        raise ValueError('"shape" must be a list of sizes')
    return tuple(int(size) for size in sizes)
