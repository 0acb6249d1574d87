"""G.729's pitch delay, which is lag + fraction/3 samples."""

import numpy as np

from svspec_ref.arrays import Integers
from svspec_ref.coder.g729.fields import P0, P1, P2
from svspec_ref.coder.kinds import LOST, SPEECH
from svspec_ref.compiled import compiled

#: The extremes that a codeword can give. Encoders keep to 19⅓…143.
SHORTEST, LONGEST = 19, 144


@compiled
def decode_lags(fields: Integers, kinds: Integers) -> tuple[Integers, Integers]:
    """Return each subframe's lag, and its fraction of −1, 0 or 1: both (N, 2)."""
    lags, fractions = np.zeros((len(fields), 2), np.int64), np.zeros((len(fields), 2), np.int64)
    fallback = 60
    for m in range(len(fields)):
        for s in range(2):
            if kinds[m] == SPEECH and s == 1:
                lags[m, s], fractions[m, s] = relative_lag(fields[m, P2], lags[m, 0])
                fallback = lags[m, s]
            elif kinds[m] == SPEECH and parity_holds(fields[m, P1], fields[m, P0]):
                lags[m, s], fractions[m, s] = absolute_lag(fields[m, P1])
            else:
                lags[m, s] = fallback
                if kinds[m] == LOST:
                    fallback = min(fallback + 1, 143)
    return lags, fractions


@compiled
def parity_holds(code: int, parity: int) -> bool:
    """Say whether the parity bit and the six highest bits of P1 hold an odd number of ones."""
    ones = parity
    for bit in range(2, 8):
        ones += (code >> bit) & 1
    return ones % 2 == 1


@compiled
def absolute_lag(code: int) -> tuple[int, int]:
    """Decode P1: thirds of a sample below 85, and whole samples from there on."""
    if code < 197:
        lag = (code + 2) // 3 + 19
        return lag, code - 3 * lag + 58
    return code - 112, 0


@compiled
def relative_lag(code: int, first_lag: int) -> tuple[int, int]:
    """Decode P2: thirds of a sample around the lag that the first subframe used."""
    offset = (code + 2) // 3 - 1
    return min(max(first_lag - 5, 20), 134) + offset, code - 2 - 3 * offset
