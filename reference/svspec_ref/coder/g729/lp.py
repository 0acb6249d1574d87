"""From G.729's LSFs to each subframe's LP coefficients, by way of their cosines."""

import numpy as np

from svspec_ref.arrays import Integers
from svspec_ref.coder.fixed_point import rounded, saturate, wrap
from svspec_ref.coder.kinds import SID, UNTRANSMITTED
from svspec_ref.compiled import compiled

_EXACT = np.cos(np.pi * np.arange(65) / 64)
COSINE = np.minimum(np.rint(2**15 * _EXACT[:-1]), 32767).astype(np.int64)
SLOPE = np.rint(2**19 * np.diff(_EXACT)).astype(np.int64)

RESET = np.array([30000, 26000, 21000, 15000, 8000, 0, -8000, -15000, -21000, -26000])
#: For untransmitted frames that come before any SID frame.
RESET_SILENCE = np.array([31441, 27566, 21458, 13612, 4663, -4663, -13612, -21458, -27566, -31441])


@compiled
def decode_lp(lsf: Integers, kinds: Integers) -> Integers:
    """Return a_0…a_10 of A(z) = Σ a_i z^-i for both subframes: (N, 2, 11) in Q12."""
    lp = np.zeros((len(lsf), 2, 11), np.int16)
    current, silence = RESET.copy(), RESET_SILENCE.copy()
    midway = np.zeros(10, np.int64)
    work = np.zeros((2, 6), np.int64)
    for m in range(len(lsf)):
        for j in range(10):
            previous = current[j]
            current[j] = silence[j] if kinds[m] == UNTRANSMITTED else cosine(lsf[m, j])
            if kinds[m] == SID:
                silence[j] = current[j]
            midway[j] = (previous >> 1) + (current[j] >> 1)  # of the cosines, not of the angles
        cosines_to_lp(midway, work, lp[m, 0])
        cosines_to_lp(current, work, lp[m, 1])
    return lp


@compiled
def cosine(lsf: int) -> int:
    """Return the cosine in Q15 of an angle in Q13, from 64 straight pieces."""
    turn = (20861 * lsf) >> 15  # 16384 stands for π
    piece = min(turn >> 8, 63)
    return saturate(COSINE[piece] + ((SLOPE[piece] * (turn & 255)) >> 12))


@compiled
def cosines_to_lp(cosines: Integers, work: Integers, lp: Integers) -> None:
    """Fill ``lp`` with A(z) = ((1 + z⁻¹)F(z) + (1 − z⁻¹)G(z)) / 2.

    F is Π(1 − 2qz⁻¹ + z⁻²) over the cosines q of even index, and G over those of odd index. Both
    are symmetric, so the two rows of ``work`` hold their first six coefficients, in Q24.
    """
    for row in range(2):
        work[row, 0], work[row, 1] = 1 << 24, -1024 * cosines[row]
        for i in range(2, 6):
            q = cosines[2 * (i - 1) + row]
            work[row, i] = work[row, i - 2]
            for j in range(i, 1, -1):
                work[row, j] += work[row, j - 2] - 4 * ((q * (work[row, j - 1] >> 1)) >> 15)
            work[row, 1] -= 1024 * q

    lp[0] = 4096
    for i in range(1, 6):
        symmetric, antisymmetric = work[0, i] + work[0, i - 1], work[1, i] - work[1, i - 1]
        lp[i] = wrap(rounded(symmetric + antisymmetric, 13))
        lp[11 - i] = wrap(rounded(symmetric - antisymmetric, 13))
