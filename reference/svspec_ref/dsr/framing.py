"""What all stages of both ETSI front ends share at 8 kHz: frames, spectra and the mel scale."""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from svspec_ref.arrays import Reals, require
from svspec_ref.compiled import compiled

SAMPLE_RATE = 8000
SHIFT = 80  #: samples from one frame to the next, which is also a block: 10 ms
LENGTH = 200  #: samples in a frame: 25 ms
DFT_LENGTH = 256
RUN = 128  #: frames handled together, which affects only the speed


def require_samples(samples: Reals, least: int) -> None:
    """Refuse anything but one channel of at least ``least`` finite samples."""
    require(samples.ndim == 1, "the samples must be one channel")
    require(len(samples) >= least, f"too short: {len(samples)} samples at 8 kHz, {least} needed")
    require(np.isfinite(samples).all(), "a sample is NaN or infinite")


def frames_of(signal: Reals, lead: int = 0, length: int = LENGTH) -> Reals:
    """Return ``length`` samples from 80f − ``lead`` on, for each f that fits. Before 0 are zeros.

    >>> frames_of(np.zeros(8000)).shape
    (98, 200)
    """
    padded = np.concatenate([np.zeros(lead), signal]) if lead else signal
    return sliding_window_view(padded, length)[::SHIFT]


def for_each_frame(
    function: Callable[[Reals], Reals], signal: Reals, lead: int, length: int = LENGTH
) -> Reals:
    """Return ``function(frames_of(signal, lead, length))`` for a row-by-row ``function``.

    It gets a few frames at a time, so that its work stays in the cache.
    """
    # Only frame 0 reaches before the signal, so only the first run needs a padded copy.
    first = function(frames_of(signal[: (RUN - 1) * SHIFT + length - lead], lead, length))
    result = np.empty(((lead + len(signal) - length) // SHIFT + 1, first.shape[1]))
    result[:RUN] = first
    if len(result) > RUN:
        rest = frames_of(signal[RUN * SHIFT - lead :], 0, length)
        for start in range(0, len(rest), RUN):
            result[RUN + start : 2 * RUN + start] = function(rest[start : start + RUN])
    return result


def magnitude_spectrum(frames: Reals, window: Reals) -> Reals:
    """Return |X(i)|, i = 0 … 128: the unnormalized DFT of each windowed frame, padded to 256."""
    padded = np.zeros((len(frames), DFT_LENGTH))
    np.multiply(frames, window, out=padded[:, :LENGTH])
    return np.abs(np.fft.rfft(padded))


def mel_spaced_bins(lowest: float, dft_length: int) -> list[int]:
    """Return the DFT bins nearest to 25 frequencies evenly spaced in mel, ``lowest`` to 4000 Hz."""
    ends = 2595 * np.log10(1 + np.array([lowest, SAMPLE_RATE / 2]) / 700)
    hertz = 700 * (10 ** (np.linspace(ends[0], ends[1], 25) / 2595) - 1)
    return [int(bin_ + 0.5) for bin_ in dft_length * hertz / SAMPLE_RATE]


@compiled
def remove_offset(signal: Reals, pole: float) -> Reals:
    """Remove DC: out(n) = in(n) − in(n − 1) + pole·out(n − 1)."""
    output = np.empty(len(signal))
    last_in = last_out = 0.0
    for n in range(len(signal)):
        last_out = signal[n] - last_in + pole * last_out
        last_in = signal[n]
        # Silence would decay into subnormal numbers, which many processors handle very slowly.
        output[n] = last_out if abs(last_out) > 1e-100 else 0.0
    return output
