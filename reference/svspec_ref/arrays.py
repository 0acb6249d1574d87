"""Array types, and the one way in which the reference refuses input."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Reals: TypeAlias = NDArray[np.floating[Any]]
Integers: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]

#: Feature vectors, one row a frame: shape (T, D).
Frames: TypeAlias = Reals


def require(condition: object, reason: str) -> None:
    """Raise ``ValueError(reason)`` unless ``condition`` holds."""
    if not condition:
        raise ValueError(reason)


def require_frames(frames: Frames) -> None:
    """Refuse anything but a matrix of finite numbers with at least one frame."""
    require(frames.ndim == 2 and frames.size > 0, "at least one frame is needed")
    require(np.isfinite(frames).all(), "a frame holds NaN or infinity")


def blocks(frames: Frames, size: int = 1024) -> list[Frames]:
    """Cut ``frames`` into runs short enough for their intermediate results to stay in the cache."""
    return np.array_split(frames, max(round(len(frames) / size), 1))
