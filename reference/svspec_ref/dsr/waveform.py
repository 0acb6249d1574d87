"""The SNR-dependent waveform processing of ES 202 050.

It raises the first four fifths of each pitch period, where speech stands highest above the noise,
and lowers the rest. Each frame is treated alone.
"""

import numpy as np

from svspec_ref.arrays import Flags, Reals
from svspec_ref.compiled import compiled
from svspec_ref.dsr.framing import LENGTH

LEAST_ENERGY = 100
SHORTEST_PERIOD, LONGEST_PERIOD = 25, 79


def process_waveform(frames: Reals) -> Reals:
    """Return frames of shape (F, 200) with each sample scaled by 1.2, 0.8 or, between them, 1."""
    contours = energy_contour(frames)
    raised = _raised_samples(contours)
    raised[~contours.any(axis=1)] = False  # a contour of zeros has no peaks
    weight = 0.4 + 0.2 * np.column_stack([raised, raised[:, -1]])
    gain = weight[:, :-1] + weight[:, 1:]
    gain[np.vecdot(frames, frames) < LEAST_ENERGY] = 1
    return np.asarray(gain * frames)


@compiled
def energy_contour(frames: Reals) -> Reals:
    """Return S(n): a quarter of the Teager energy, rounded, and summed over nine samples.

    Beyond either end of a frame, its end value repeats.
    """
    contour = np.empty((len(frames), LENGTH))
    rounded = np.empty(4 + LENGTH + 4)  # K(−4 … 203)
    for f in range(len(frames)):
        s = frames[f]
        for n in range(LENGTH):
            teager = abs(s[n] * s[n] - s[max(n - 1, 0)] * s[min(n + 1, LENGTH - 1)])
            rounded[4 + n] = np.floor(teager / 4 + 0.5)
        rounded[:4], rounded[-4:] = rounded[4], rounded[-5]
        for n in range(LENGTH):
            total = 0.0
            for j in range(9):
                total += rounded[n + j]
            contour[f, n] = total
    return contour


@compiled
def pitch_peaks(contour: Reals) -> list[int]:
    """Return the peaks of one frame's contour in order, found outwards from the highest."""
    peak = _highest(contour, 0, LENGTH - 1)
    peaks = [peak]
    while peak + SHORTEST_PERIOD < LENGTH:
        peak = _highest(contour, min(peak + LONGEST_PERIOD, LENGTH - 1), peak + SHORTEST_PERIOD)
        peaks.append(peak)
    peak = peaks[0]
    while peak - SHORTEST_PERIOD > 0:
        peak = _highest(contour, max(peak - LONGEST_PERIOD, 0), peak - SHORTEST_PERIOD)
        peaks.insert(0, peak)
    return peaks


@compiled
def _highest(contour: Reals, first: int, last: int) -> int:
    """Return where the contour is highest between two places. A tie goes towards ``first``."""
    best, height = first, contour[first]
    direction = 1 if first < last else -1
    for n in range(first, last + direction, direction):
        if contour[n] > height:
            best, height = n, contour[n]
    return best


@compiled
def _raised_samples(contours: Reals) -> Flags:
    """Mark ⌈4/5⌉ of each period, from four samples before its peak."""
    raised = np.zeros(contours.shape, np.bool_)
    for f in range(len(contours)):
        peaks = pitch_peaks(contours[f])
        for j, peak in enumerate(peaks):
            if j + 1 < len(peaks):  # the last peak keeps the period before it
                period = peaks[j + 1] - peak
            raised[f, max(peak - 4, 0) : peak - 4 + (4 * period + 4) // 5] = True
    return raised
