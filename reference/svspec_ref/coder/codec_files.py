"""What a codec's package is built with: its stored tables, and steps that are compiled."""

import inspect
import zlib
from functools import cache
from pathlib import Path

import numpy as np

from svspec_ref.arrays import Integers
from svspec_ref.compiled import Function, compiled

_HERE = Path(__file__).parent


def read_table(codec: str, name: str) -> Integers:
    """Return one of a standard's trained tables. Its file says what it is and where it is from."""
    return np.loadtxt(_HERE / codec / "tables" / f"{name}.txt", dtype=np.int64, encoding="utf-8")


def step(function: Function) -> Function:
    """Compile a step of a decoder, and do so afresh whenever anything that it may use changes.

    numba copies tables and callees into the machine code, yet watches only the function's own
    file. It files that code under the function's name, so the name gets a checksum of the rest.
    """
    function.__qualname__ += f"_{_checksum(Path(inspect.getfile(function)).parent):08x}"
    return compiled(function)


@cache
def _checksum(package: Path) -> int:
    shared = [_HERE / "fixed_point.py", _HERE / "kinds.py"]
    paths = sorted([*shared, *package.glob("*.py"), *package.glob("tables/*.txt")])
    return zlib.crc32(b"".join(path.read_bytes() for path in paths))
