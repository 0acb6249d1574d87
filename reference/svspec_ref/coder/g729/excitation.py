"""G.729's excitation: the past excitation one pitch delay back, plus the fixed codebook's vector.

The synthesis filter runs too, although nobody listens: when it overflows, the standard scales the
past excitation down, and every later sample depends on that.
"""

import numpy as np

from svspec_ref.arrays import Integers
from svspec_ref.coder.codec_files import read_table
from svspec_ref.coder.fixed_point import (
    ACCUMULATOR,
    advance,
    clipping_sum,
    rounded,
    saturate,
    widened,
)
from svspec_ref.coder.g729.fields import SUBFRAME
from svspec_ref.compiled import compiled

#: Samples of past excitation that are kept.
PAST = 154

_HALF = read_table("g729", "interpolator")
#: For each of three phases, the weights of 20 successive samples, in Q15.
INTERPOLATOR = np.array(
    [[*_HALF[phase::3][9::-1], *_HALF[3 - phase :: 3][:10]] for phase in range(3)], np.int16
)
#: The order of the terms matters once a sum clips. The interpolator works from the middle
#: outward, and the synthesis filter from the newest output back.
OUTWARD = np.array([i for distance in range(10) for i in (9 - distance, 10 + distance)])
NEWEST_FIRST = np.arange(10)[::-1].copy()
#: No sum of the interpolator can clip while all samples are smaller than this.
SAFE_PEAK = ACCUMULATOR // int(np.abs(INTERPOLATOR).sum(axis=1).max())


@compiled
def build_excitation(
    lags: Integers,
    fractions: Integers,
    pitch_gains: Integers,
    vectors: Integers,
    code_gains: Integers,
    lp: Integers,
) -> Integers:
    """Return the excitation as it is first formed, before any scaling down: (N, 2, 40)."""
    excitation = np.zeros((len(lags), 2, SUBFRAME), np.int16)
    memory = np.zeros(PAST + SUBFRAME, np.int16)
    speech = np.zeros(10 + SUBFRAME, np.int64)
    weights = np.zeros(10, np.int64)
    present = memory[PAST:]
    for m in range(len(lags)):
        for s in range(2):
            adaptive_vector(memory, lags[m, s], fractions[m, s])
            pitch_gain, code_gain = pitch_gains[m, s], code_gains[m, s]
            for n in range(SUBFRAME):
                total = pitch_gain * present[n] + code_gain * vectors[m, s, n]
                excitation[m, s, n] = present[n] = saturate(rounded(total, 14))

            for j in range(10):
                weights[j] = -widened(lp[m, s, 10 - j])
            if synthesize(present, weights, speech):
                for n in range(len(memory)):
                    memory[n] >>= 2
                synthesize(present, weights, speech)
            advance(memory, SUBFRAME)
            advance(speech, SUBFRAME)
    return excitation


@compiled
def adaptive_vector(memory: Integers, lag: int, fraction: int) -> None:
    """Fill the last 40 places of ``memory`` with what came lag + fraction/3 samples before each.

    At short lags it reads what it has just written. Even a whole lag is low-pass filtered.
    """
    whole, phase = (lag + 1, 2) if fraction == 1 else (lag, -fraction)
    weights, source = INTERPOLATOR[phase], memory[PAST - whole - 9 :]
    peak = 0
    for n in range(SUBFRAME + 19):
        peak = max(peak, abs(widened(source[n])))
    for n in range(SUBFRAME):
        total = 0
        for i in range(20):
            total += widened(weights[i]) * widened(source[n + i])
        if peak >= SAFE_PEAK:
            total, _ = clipping_sum(0, weights, source[n:], OUTWARD)
        memory[PAST + n] = sample = saturate(rounded(total, 15))
        peak = max(peak, abs(sample))


@compiled
def synthesize(excitation: Integers, weights: Integers, speech: Integers) -> bool:
    """Filter by 1/A(z) into ``speech``, after its ten past samples, and say if anything clipped.

    ``weights`` are −a_10…−a_1 in Q12.
    """
    peak = reach = 0
    for j in range(10):
        peak, reach = max(peak, abs(speech[j])), reach + abs(weights[j])
    overflow = False
    for n in range(SUBFRAME):
        total = start = 4096 * widened(excitation[n])
        for j in range(10):
            total += weights[j] * speech[n + j]
        if abs(start) + reach * peak >= ACCUMULATOR:
            total, clipped = clipping_sum(start, weights, speech[n:], NEWEST_FIRST)
            overflow |= clipped
        speech[10 + n] = sample = saturate(rounded(total, 12))
        # The standard scales before it rounds, so anything below −32768 counts, however little.
        overflow |= total < -32768 * 4096 or rounded(total, 12) > 32767
        peak = max(peak, abs(sample))
    return overflow
