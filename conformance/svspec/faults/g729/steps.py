"""Wrong steps of the G.729 decoder."""

import numpy as np

from svspec.faults.registry import fault
from svspec.spec.fields import Array
from svspec.spec.g729.excitation import (
    g729_code_gains,
    g729_excitation,
    g729_fixed_vectors,
    g729_lags,
    g729_pitch_gains,
)
from svspec.spec.g729.filter import g729_lp, g729_lsf, g729_stabilize, g729_unpack
from svspec_ref.coder.g729.fields import L2, L3
from svspec_ref.coder.kinds import LOST, SPEECH


@fault("g729_unpack", "g729.fields")
def g729_bits_lowest_first(frames: Array, kinds: Array) -> Array:
    """Each byte read from its lowest bit."""
    bits = np.unpackbits(frames.astype(np.uint8), axis=1, bitorder="little")
    return g729_unpack(np.packbits(bits, axis=1), kinds)


@fault("g729_lsf", "g729.lsf")
def g729_second_stage_not_split(fields: Array, kinds: Array) -> Array:
    """L2 used for both halves of the second stage."""
    return g729_lsf(np.where(np.arange(15) == L3, fields[:, [L2]], fields), kinds)


@fault("g729_stabilize", "g729.lsf-stability")
def g729_lsf_fully_sorted(raw: Array) -> Array:
    """A full sort in place of one pass of swaps."""
    return g729_stabilize(np.sort(raw))


@fault("g729_lp", "g729.lp")
def g729_angles_interpolated(lsf: Array, kinds: Array) -> Array:
    """The first subframe interpolated on the angles, and not on their cosines."""
    lp = g729_lp(lsf, kinds)
    lp[1:, 0] = g729_lp((lsf[:-1] + lsf[1:]) // 2, kinds[1:])[:, 1]
    return lp


@fault("g729_lags", "g729.lags")
def g729_fractions_from_zero_to_two(fields: Array, kinds: Array) -> tuple[Array, Array]:
    """Delays split with a fraction of 0, 1 or 2."""
    lags, fractions = g729_lags(fields, kinds)
    return lags + fractions // 3, fractions % 3


@fault("g729_pitch_gains", "g729.lost-parameters")
def g729_pitch_gain_muted_in_a_loss(fields: Array, kinds: Array) -> Array:
    """The pitch gain set to 0 in a lost frame, where it should fade."""
    return np.asarray(g729_pitch_gains(fields, kinds) * (kinds != LOST)[:, None])


@fault("g729_fixed_vectors", "g729.pulses")
def g729_sharpening_with_the_current_gain(pitch_gains: Array, **rest: Array) -> Array:
    """Pulses repeated with this subframe's pitch gain, and not the previous one's."""
    return g729_fixed_vectors(pitch_gains=np.roll(pitch_gains, -1), **rest)


@fault("g729_code_gains", "g729.gains")
def g729_energy_before_sharpening(vectors: Array, **rest: Array) -> Array:
    """The vector's energy taken before its pulses are repeated."""
    bare = np.broadcast_to(8192 * (np.arange(40) < 4), vectors.shape)
    return g729_code_gains(vectors=bare, **rest)


@fault("g729_code_gains", "g729.silence-parameters")
def g729_gain_predictor_fades_in_silence(fields: Array, kinds: Array, vectors: Array) -> Array:
    """Silent frames wearing the gain predictor down as lost ones do."""
    speech = (kinds == SPEECH)[:, None]
    gains = g729_code_gains(fields * speech, np.where(kinds == SPEECH, SPEECH, LOST), vectors)
    return np.where(speech, gains, g729_code_gains(fields, kinds, vectors))


@fault("g729_excitation", "g729.excitation")
def g729_fraction_of_the_wrong_sign(fractions: Array, **rest: Array) -> Array:
    """A delay of lag − fraction/3."""
    return g729_excitation(fractions=-fractions, **rest)
