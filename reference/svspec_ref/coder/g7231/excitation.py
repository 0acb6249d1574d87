"""G.723.1's excitation: a five-tap prediction from the last pitch period, plus the pulses.

It is taken before the pitch post-filter, as the decoder itself remembers it.
"""

import numpy as np

from svspec_ref.arrays import Integers
from svspec_ref.coder.fixed_point import advance, rounded, saturate, widened
from svspec_ref.coder.g7231.concealment import FADE, PAST, continue_period, make_noise, voiced_lag
from svspec_ref.coder.g7231.fields import FRAME, SUBFRAME
from svspec_ref.coder.g7231.subframes import AMPLITUDES, TAPS
from svspec_ref.coder.kinds import LOST, SPEECH
from svspec_ref.compiled import compiled


@compiled
def build_excitation(
    kinds: Integers, lags: Integers, rows: Integers, levels: Integers, vectors: Integers
) -> Integers:
    """Return the excitation: (N, 240). It is zero in silence and from the third loss in a row."""
    excitation = np.zeros((len(kinds), FRAME), np.int16)
    memory = np.zeros(PAST + FRAME, np.int16)
    period = np.zeros(SUBFRAME + 4, np.int16)
    losses = lag = amplitude = seed = 0
    for m in range(len(kinds)):
        losses = losses + 1 if kinds[m] == LOST else 0
        if losses == 1 and m > 0:
            lag = voiced_lag(memory, lags[m - 1, 2])
            amplitude = AMPLITUDES[(levels[m - 1, 2] + levels[m - 1, 3]) >> 1]
        advance(memory, FRAME)

        if kinds[m] == SPEECH:
            for s in range(4):
                recent = memory[s * SUBFRAME :]
                last_period(recent, lags[m, s], period)
                add_subframe(period, TAPS[rows[m, s]], vectors[m, s], recent[PAST:])
            for n in range(FRAME):
                excitation[m, n] = memory[PAST + n]
        elif 0 < losses < 3 and lag > 0:
            continue_period(memory, lag, excitation[m])
        else:
            if 0 < losses < 3:
                amplitude = rounded(FADE * amplitude, 15)
                seed = make_noise(amplitude, seed, excitation[m])
            for n in range(len(memory)):
                memory[n] = 0
    return excitation


@compiled
def last_period(past: Integers, lag: int, period: Integers) -> None:
    """Fill ``period`` with the two samples before the last period, and then that period repeated.

    Only the 145 past samples are read, so a short lag is no recursion as it is in G.729.
    """
    source = past[PAST - lag - 2 : PAST]
    for n in range(min(len(source), len(period))):
        period[n] = source[n]
    for n in range(lag + 2, len(period)):
        period[n] = period[n - lag]


@compiled
def add_subframe(period: Integers, taps: Integers, pulses: Integers, present: Integers) -> None:
    """Fill ``present`` with the filtered period plus twice the pulses.

    The standard also clips the partial sums, but no row of taps lets that change the result.
    """
    for n in range(SUBFRAME):
        total = 0
        for j in range(5):
            total += taps[j] * period[n + j]
        present[n] = saturate(saturate(2 * widened(pulses[n])) + saturate(rounded(total, 14)))
