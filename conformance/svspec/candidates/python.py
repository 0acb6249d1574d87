"""A Python module or object, with functions named for the operations, called in this process."""

import importlib
import traceback
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from svspec.candidates.base import Candidate, Identity
from svspec.candidates.outcomes import Breakdown, Refusal
from svspec.errors import StartError
from svspec.spec.catalogue import PROFILES, catalogue
from svspec.spec.fields import Array, Values
from svspec.spec.topic import Operation

_MACHINERY = ("<frozen", str(Path(__file__).parent), importlib.__file__)


class PythonCandidate(Candidate):
    """Calls each function with keyword arguments: arrays, and plain numbers for single values.

    A function returns its one output, a tuple of all outputs in order, or a dictionary, and
    refuses by raising ``ValueError``. ``implementation`` may also have ``NAME``, ``VERSION``,
    ``PRECISION`` and ``VARIANTS``.
    """

    def __init__(
        self, implementation: object, name: str = "candidate", profiles: Sequence[str] = PROFILES
    ) -> None:
        specification = catalogue(profiles)
        declared = {
            "name": str(getattr(implementation, "NAME", name)),
            "version": str(getattr(implementation, "VERSION", "")),
            "precision": getattr(implementation, "PRECISION", "float64"),
            "variants": getattr(implementation, "VARIANTS", {}),
            "operations": [
                operation
                for operation in specification.operations
                if _is_written(getattr(implementation, operation, None))
            ],
        }
        try:
            super().__init__(msgspec.convert(declared, Identity), specification)
        except msgspec.ValidationError as error:
            raise StartError(f"PRECISION or VARIANTS of {name} is wrong: {error}") from error
        self._implementation = implementation

    def answer(self, operation: Operation, arguments: Values) -> Values:
        """Call the function on copies of the arguments, to see whether it changes them."""
        lent = {name: each.copy() if each.ndim else each.item() for name, each in arguments.items()}
        try:
            returned = getattr(self._implementation, operation.name)(**lent)
        except ValueError as error:
            raise Refusal(describe(error)) from error
        except Exception as error:
            raise Breakdown("exception", describe(error)) from error

        for name, original in arguments.items():
            if not _same(lent[name], original):
                raise Breakdown("changed its input", f"{name} was modified in place")
        return {name: _array(name, value) for name, value in _by_name(operation, returned).items()}


def _unwritten() -> None:
    raise NotImplementedError


def _is_written(function: Any) -> bool:
    """Tell a function from a starter's stub. One that raises only for some input is written."""
    code, stub = getattr(function, "__code__", None), _unwritten.__code__
    is_stub = code is not None and (code.co_code, code.co_names) == (stub.co_code, stub.co_names)
    return callable(function) and not is_stub


def _same(lent: Any, original: Array) -> bool:
    return np.array_equal(lent, original) or np.array_equal(lent, original, equal_nan=True)


def _by_name(operation: Operation, returned: Any) -> Values:
    names = [output.name for output in operation.outputs]
    if isinstance(returned, tuple) and set(names) <= set(getattr(returned, "_fields", ())):
        return {name: getattr(returned, name) for name in names}
    if isinstance(returned, Mapping):
        return {name: returned[name] for name in names if name in returned}
    if len(names) == 1:
        return {names[0]: returned}
    if isinstance(returned, tuple | list) and len(returned) == len(names):
        return dict(zip(names, returned, strict=True))
    raise Breakdown("missing output", f"expected a tuple or a dictionary of {', '.join(names)}")


def _array(name: str, value: Any) -> Array:
    """Copy an output, so that a candidate that reuses its buffers cannot alter it later."""
    try:
        array = np.array(bytearray(value) if isinstance(value, bytes) else value)
    except Exception as error:
        raise Breakdown("not numbers", f"{name} is no array: {error}") from error
    if array.dtype.kind not in "biuf":
        what = f"an array of {array.dtype}" if array.ndim else type(value).__name__
        raise Breakdown("not numbers", f"{name} is {what}, and must be real numbers")
    return array.astype(np.float64) if array.dtype == np.longdouble else array


def describe(error: Exception) -> str:
    """Name an exception and, if it was raised in the candidate or its libraries, the place."""
    places = [
        f" ({Path(place.filename).name}, line {place.lineno})"
        for place in traceback.extract_tb(error.__traceback__)
        if not place.filename.startswith(_MACHINERY)
    ]
    return f"{type(error).__name__}: {error}{''.join(places[-1:])}"
