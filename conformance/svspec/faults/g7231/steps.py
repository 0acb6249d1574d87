"""Wrong steps of the G.723.1 decoder."""

import numpy as np

from svspec.faults.registry import fault
from svspec.spec.fields import Array
from svspec.spec.g7231.excitation import (
    g7231_excitation,
    g7231_fixed_vectors,
    g7231_subframes,
    g7231_voiced_lag,
)
from svspec.spec.g7231.filter import g7231_kinds, g7231_lp, g7231_lsf, g7231_stabilize, g7231_unpack
from svspec_ref.coder.g7231.fields import ACL, GAIN, HIGH_RATE, LPC, MSBPOS, PSIG, TYPE, UNUSED


@fault("g7231_unpack", "g7231.fields")
def g7231_unused_bit_not_skipped(frames: Array) -> Array:
    """The unused bit read as the lowest of MSBPOS."""
    fields = g7231_unpack(frames)
    fields[:, MSBPOS] = (2 * fields[:, MSBPOS] + fields[:, UNUSED]) % 2**13
    return fields


@fault("g7231_kinds", "g7231.forbidden-codes")
def g7231_gain_words_not_checked(fields: Array, lost: Array) -> Array:
    """Only the lags checked for forbidden codes."""
    harmless = fields.copy()
    harmless[:, GAIN : GAIN + 4] = 0
    return g7231_kinds(harmless, lost)


@fault("g7231_lsf", "g7231.lsf")
def g7231_bands_lowest_byte_first(fields: Array, kinds: Array) -> Array:
    """The first band's index taken from the lowest byte of LPC."""
    swapped, code = fields.copy(), fields[:, LPC]
    swapped[:, LPC] = (code & 255) << 16 | code & 0xFF00 | code >> 16
    return g7231_lsf(swapped, kinds)


@fault("g7231_stabilize", "g7231.lsf-stability")
def g7231_lsf_sorted_first(raw: Array, gap: int) -> tuple[Array, Array]:
    """LSFs sorted before they are moved apart."""
    return g7231_stabilize(np.sort(raw), gap)


@fault("g7231_lp", "g7231.lp")
def g7231_lsf_not_interpolated(lsf: Array) -> Array:
    """The frame's own LSFs used in all four subframes."""
    return np.repeat(g7231_lp(lsf)[:, 3:], 4, axis=1)


@fault("g7231_subframes", "g7231.subframes")
def g7231_lag_difference_not_centred(fields: Array) -> tuple[Array, ...]:
    """An odd subframe's lag taken as the pair's plus ACL, without the − 1."""
    lags, *rest = g7231_subframes(fields)
    lags[:, 1::2] = lags[:, ::2] + fields[:, [ACL + 1, ACL + 3]]
    return lags, *rest


@fault("g7231_fixed_vectors", "g7231.pulses-high-rate")
def g7231_set_sign_bit_means_plus(fields: Array) -> Array:
    """The sign convention of 5.3 kbit/s used at 6.3."""
    vectors = g7231_fixed_vectors(fields)
    return np.where((fields[:, TYPE] == HIGH_RATE)[:, None, None], -vectors, vectors)


@fault("g7231_fixed_vectors", "g7231.pulses-low-rate")
def g7231_first_pulse_reads_highest_sign(fields: Array) -> Array:
    """Sign bits read from the highest at 5.3 kbit/s, as they are at 6.3."""
    changed, low = fields.copy(), fields[:, TYPE] != HIGH_RATE
    changed[low, PSIG:] = sum((fields[low, PSIG:] >> bit & 1) << (3 - bit) for bit in range(4))
    return g7231_fixed_vectors(changed)


@fault("g7231_voiced_lag", "g7231.voicing")
def g7231_period_not_refined(recent: Array, pair_lag: int) -> int:
    """The transmitted lag carried on in place of the best one near it."""
    return pair_lag if g7231_voiced_lag(recent, pair_lag) else 0


@fault("g7231_excitation", "g7231.excitation")
def g7231_pulses_not_doubled(vectors: Array, **rest: Array) -> Array:
    """Pulses added once, and not twice."""
    return g7231_excitation(vectors=vectors // 2, **rest)
