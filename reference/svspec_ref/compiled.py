"""Compile a plain Python loop. ``NUMBA_DISABLE_JIT=1`` runs the same loop uncompiled."""

import inspect
import logging
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

_LOG = logging.getLogger(__name__)
_REFERENCE = Path(__file__).parent


def compiled(function: Function) -> Function:
    """Compile ``function`` on its first call, and keep the machine code for later runs.

    It may use whatever is in the reference or in its own folder. numba copies callees, constants
    and tables into the machine code, yet watches only the function's own file. It files that code
    under the function's name, so the name gets a checksum of the rest.
    """
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return function
    folder = Path(inspect.getfile(function)).parent
    function.__qualname__ += f"_{_checksum(_REFERENCE):08x}{_checksum(folder):08x}"
    try:
        return cast(Function, numba.njit(function, error_model="numpy", cache=True))
    except RuntimeError:  # neither the installation nor the home folder can be written
        return cast(Function, numba.njit(function, error_model="numpy"))


@cache
def _checksum(folder: Path) -> int:
    paths = sorted([*folder.glob("**/*.py"), *folder.glob("**/tables/*")])
    return zlib.crc32(b"".join(path.read_bytes() for path in paths if path.is_file()))


class _Announcer(event.Listener):
    """Logs that a loop is being compiled, as opposed to loaded."""

    def on_start(self, event: Any) -> None:
        dispatcher = event.data["dispatcher"]
        if (dispatcher.py_func.__module__ or "").startswith(("svspec.", "svspec_ref.")):
            _LOG.info(
                "Compiling the reference's loops. %s",
                "Later runs reuse them."
                if dispatcher.stats.cache_path
                else "To reuse them in later runs, set NUMBA_CACHE_DIR to a writable folder.",
            )

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _Announcer())  # type: ignore[no-untyped-call]
