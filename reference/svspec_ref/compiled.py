"""Compile a plain Python loop. ``NUMBA_DISABLE_JIT=1`` runs the same loop uncompiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile ``function`` on its first call, and keep the machine code for later runs."""
    return cast(Function, numba.njit(cache=True, error_model="numpy")(function))
