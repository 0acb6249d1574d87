"""Keep the frames that hold speech.

The papers score every frame of a sentence that is known to be speech. A claim is not known to be.
Silence and noise fit some customer's model better than the background, so they could be accepted.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svspec_ref.arrays import Frames, Reals

#: In dB, where a power of 1 on the 16-bit scale is 0 and full scale is 90.
QUIETEST, RANGE = 20, 35
#: The range counts down from the level that so many seconds reach, which a click cannot set.
LOUD_SECONDS = 0.2


@dataclass(frozen=True)
class Speech:
    """The cepstra c1 … c12 of a recording's frames that are loud enough."""

    frames: Frames
    frame_seconds: float

    @classmethod
    def among(cls, frames: Frames, powers: Reals, frame_seconds: float) -> Self:
        """Select from all frames, given the mean square of each one's samples."""
        levels = 10 * np.log10(np.maximum(powers, 1))
        loudest = np.sort(levels)[-round(LOUD_SECONDS / frame_seconds) :]
        floor = max(QUIETEST, loudest.min(initial=np.inf) - RANGE)
        return cls(frames[levels > floor], frame_seconds)

    @property
    def seconds(self) -> float:
        """The length."""
        return round(len(self.frames) * self.frame_seconds, 2)
