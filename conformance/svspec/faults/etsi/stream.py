"""Wrong DSR streams and concealment."""

import numpy as np

from svspec.faults.registry import fault
from svspec.spec.etsi.stream import (
    dsr_stream_conceal,
    dsr_stream_features,
    dsr_stream_pack,
    dsr_stream_unpack,
)
from svspec.spec.fields import Array
from svspec_ref.dsr.concealment import stand_ins


@fault("dsr_stream_pack", "dsr-stream.layout")
def dsr_octets_from_the_top(indices: Array, speech: Array, front_end: int) -> Array:
    """Octets filled from their highest bit."""
    bits = np.unpackbits(dsr_stream_pack(indices, speech, front_end), bitorder="little")
    return np.packbits(bits)


@fault("dsr_stream_pack", "dsr-stream.header")
def dsr_counter_stands_still(indices: Array, speech: Array, front_end: int) -> Array:
    """A multiframe counter that never advances."""
    runs = [slice(start, start + 24) for start in range(0, max(len(indices), 1), 24)]
    return np.concatenate([dsr_stream_pack(indices[run], speech[run], front_end) for run in runs])


@fault("dsr_stream_unpack", "dsr-stream.crc")
def dsr_crc_not_checked(octets: Array) -> tuple[Array, Array, int, Array]:
    """A CRC that is never checked."""
    indices, speech, front_end, damaged = dsr_stream_unpack(octets)
    return indices, speech, front_end, np.zeros_like(damaged)


@fault("dsr_stream_unpack", "dsr-stream.padding")
def dsr_zero_frames_taken_for_padding(octets: Array) -> tuple[Array, Array, int, Array]:
    """Frames of zeros at the end dropped as if they were padding."""
    indices, speech, front_end, damaged = dsr_stream_unpack(octets)
    count = np.flatnonzero(indices.any(axis=1)).max(initial=-1) + 1
    return indices[:count], speech[:count], front_end, damaged[: (count + 1) // 2]


@fault("dsr_stream_unpack", "dsr-stream.refusal")
def dsr_partial_multiframe_dropped(octets: Array) -> tuple[Array, Array, int, Array]:
    """A multiframe that was cut short dropped without a word."""
    return dsr_stream_unpack(octets[: len(octets) // 144 * 144])


@fault("dsr_stream_conceal", "dsr-stream.consistency")
def dsr_no_consistency_test(features: Array, damaged: Array, thresholds: Array) -> Array:
    """Concealment that trusts the CRC alone."""
    return stand_ins(damaged == 1, len(features))


@fault("dsr_stream_conceal", "dsr-stream.concealment")
def dsr_last_good_frame_held(**arguments: Array) -> Array:
    """The last good frame held through the whole of a bad stretch."""
    sources = dsr_stream_conceal(**arguments)
    good = sources == np.arange(len(sources))
    return np.maximum.accumulate(np.where(good, sources, sources[0]))


@fault("dsr_stream_features", "dsr-stream.concealment")
def dsr_flags_not_concealed(**arguments: Array) -> tuple[Array, Array]:
    """Features concealed while the speech flags stay as they came."""
    return dsr_stream_features(**arguments)[0], dsr_stream_unpack(arguments["octets"])[1]


@fault("dsr_stream_features", "dsr-stream.server")
def dsr_energy_pair_swapped(**arguments: Array) -> tuple[Array, Array]:
    """The features c0 and lnE in each other's place."""
    features, speech = dsr_stream_features(**arguments)
    return features[:, [*range(12), 13, 12]], speech
