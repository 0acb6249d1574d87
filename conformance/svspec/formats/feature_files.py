"""Write frames of features as NumPy, CSV, HTK or Kaldi files."""

import struct
from typing import BinaryIO

import numpy as np

from svspec_ref.arrays import Frames


def write_features(
    file: BinaryIO, layout: str, frames: Frames, *, key: str, frame_seconds: float, htk_kind: int
) -> None:
    """Write one utterance as ``npy``, ``csv``, ``htk`` or ``ark``. An archive may take more."""
    rows, columns = frames.shape
    if layout == "npy":
        np.save(file, frames)
    elif layout == "csv":
        np.savetxt(file, frames, fmt="%.9g", delimiter=",")
    elif layout == "htk":  # big-endian, with the frame period in units of 100 ns
        file.write(struct.pack(">iihh", rows, round(frame_seconds * 1e7), 4 * columns, htk_kind))
        file.write(frames.astype(">f4").tobytes())
    else:  # a binary float matrix, each of whose sizes follows its own length in bytes
        file.write(key.encode() + b" \0BFM " + struct.pack("<bibi", 4, rows, 4, columns))
        file.write(frames.astype("<f4").tobytes())
