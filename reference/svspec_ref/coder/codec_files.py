"""Read a codec's stored tables."""

from pathlib import Path

import numpy as np

from svspec_ref.arrays import Integers

_HERE = Path(__file__).parent


def read_table(codec: str, name: str) -> Integers:
    """Return one of a standard's trained tables. Its file says what it is and where it is from."""
    return np.loadtxt(_HERE / codec / "tables" / f"{name}.txt", dtype=np.int64, encoding="utf-8")
