"""From G.723.1's LSFs to each subframe's LP coefficients."""

import numpy as np

from svspec_ref.arrays import Integers
from svspec_ref.coder.fixed_point import rounded, saturate
from svspec_ref.coder.g7231.lsf import MEAN
from svspec_ref.compiled import compiled

COSINE = np.rint(16384 * np.cos(np.pi * np.arange(513) / 256)).astype(np.int64)


@compiled
def decode_lp(lsf: Integers) -> Integers:
    """Return a_1…a_10 of A(z) = 1 − Σ a_i z^-i for four subframes: (N, 4, 10) in Q13."""
    lp = np.zeros((len(lsf), 4, 10), np.int16)
    roots = np.zeros(10, np.int64)
    work = np.zeros((2, 6), np.int64)
    for m in range(len(lsf)):
        for s in range(4):
            for j in range(10):
                previous = lsf[m - 1, j] if m > 0 else MEAN[j]
                # Here it is the angles that are mixed, and not their cosines.
                roots[j] = negated_cosine(rounded((3 - s) * previous + (s + 1) * lsf[m, j], 2))
            cosines_to_lp(roots, work, lp[m, s])
    return lp


@compiled
def negated_cosine(lsf: int) -> int:
    """Return −cos in Q15, from 512 straight pieces around the circle."""
    # A long run of one codeword can push the first LSF just below 0.
    piece, rest = (lsf >> 7) % 512, lsf & 127
    rise = (COSINE[piece + 1] - COSINE[piece]) * (256 * rest + 128)
    return negated(rounded(32768 * COSINE[piece] + rise, 14))


@compiled
def cosines_to_lp(roots: Integers, work: Integers, lp: Integers) -> None:
    """Fill ``lp`` from A(z) = ((1 + z⁻¹)F(z) + (1 − z⁻¹)G(z)) / 2.

    F is Π(1 + 2yz⁻¹ + z⁻²) over the negated cosines y of even index, and G over those of odd index.
    The two rows of ``work`` hold their first six coefficients, which start in Q28 and are halved
    with each further factor.
    """
    for row in range(2):
        first, second = roots[row], roots[2 + row]
        work[row, 0] = 1 << 28
        work[row, 1] = (first + second) << 14
        work[row, 2] = first * second + (1 << 29)
        for i in range(2, 5):
            y = roots[2 * i + row]
            work[row, i + 1] = ((work[row, i] * y) >> 15) + work[row, i - 1]
            for j in range(i, 1, -1):
                halves = (work[row, j] >> 1) + (work[row, j - 2] >> 1)
                work[row, j] = ((work[row, j - 1] * y) >> 15) + halves
            work[row, 1] = ((y << (16 - i)) + work[row, 1]) >> 1
            work[row, 0] >>= 1

    for i in range(1, 6):
        symmetric, antisymmetric = work[0, i] + work[0, i - 1], work[1, i] - work[1, i - 1]
        lp[i - 1] = negated(rounded(symmetric + antisymmetric, 13))
        lp[10 - i] = negated(rounded(symmetric - antisymmetric, 13))


@compiled
def negated(value: int) -> int:
    """Saturate, change the sign and saturate again, so that −32768 never results."""
    return saturate(-saturate(value))
