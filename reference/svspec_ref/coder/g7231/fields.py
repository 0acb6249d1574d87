"""The bit fields of a G.723.1 frame."""

import numpy as np

from svspec_ref.arrays import Integers
from svspec_ref.compiled import compiled

FRAME_BYTES = 24
SUBFRAME, FRAME = 60, 240

#: Values of the field TYPE.
HIGH_RATE, LOW_RATE, SID_TYPE, EMPTY_TYPE = range(4)

#: Columns, under the standard's names. All but TYPE, LPC, UNUSED and MSBPOS are the first of four,
#: one a subframe. ACL is the lag; GRID, POS and PSIG are the pulses' parity, places and signs.
TYPE, LPC, ACL, GAIN, GRID, UNUSED, MSBPOS, POS, PSIG = 0, 1, 2, 6, 10, 14, 15, 16, 20

_BOTH_RATES = [2, 24, 7, 2, 7, 2, 12, 12, 12, 12, 1, 1, 1, 1]
#: Bits in each column, one row a type. A SID frame's noise gain takes the column GAIN.
WIDTHS = np.array(
    [
        [*_BOTH_RATES, 1, 13, 16, 14, 16, 14, 6, 5, 6, 5],
        [*_BOTH_RATES, 0, 0, 12, 12, 12, 12, 4, 4, 4, 4],
        [2, 24, 0, 0, 0, 0, 6] + [0] * 17,
        [2] + [0] * 23,
    ]
)


@compiled
def unpack(frames: Integers) -> Integers:
    """Cut each frame into fields, lowest bit first: (N, 24). A field that is absent is 0."""
    fields = np.zeros((len(frames), WIDTHS.shape[1]), np.int64)
    for m in range(len(frames)):
        widths = WIDTHS[frames[m, 0] & 3]
        pending = pending_bits = next_byte = 0
        for column in range(len(widths)):
            while pending_bits < widths[column]:
                pending |= frames[m, next_byte] << pending_bits
                pending_bits += 8
                next_byte += 1
            fields[m, column] = pending & ((1 << widths[column]) - 1)
            pending >>= widths[column]
            pending_bits -= widths[column]
    return fields
