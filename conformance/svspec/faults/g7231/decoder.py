"""Wrong G.723.1 decoders, seen from outside."""

import numpy as np

from svspec.faults.registry import fault
from svspec.spec.fields import Array
from svspec.spec.g7231.decoder import g7231_decode
from svspec_ref.coder.g7231.fields import SID_TYPE

Outputs = tuple[Array, ...]


@fault("g7231_decode", "g7231.decoding")
def g7231_coefficients_in_plus_form(frames: Array, lost: Array) -> Outputs:
    """LP coefficients with the signs of G.729."""
    lsf, lp, excitation, speech = g7231_decode(frames, lost)
    return lsf, -lp, excitation, speech


@fault("g7231_decode", "g7231.reset")
def g7231_decoder_not_reset(frames: Array, lost: Array) -> Outputs:
    """A decoder that still holds the state of an earlier pass over the stream."""
    twice = g7231_decode(np.concatenate([frames, frames]), np.concatenate([lost, lost]))
    return tuple(output[len(lost) :] for output in twice)


@fault("g7231_decode", "g7231.lost-filter")
def g7231_loss_flags_ignored(frames: Array, lost: Array) -> Outputs:
    """The bytes of lost frames decoded as if they had arrived."""
    return g7231_decode(frames, np.zeros_like(lost))


@fault("g7231_decode", "g7231.lost-excitation")
def g7231_lost_frames_muted(frames: Array, lost: Array) -> Outputs:
    """Zeros for every lost frame, and not only from the third in a row."""
    lsf, lp, excitation, speech = g7231_decode(frames, lost)
    return lsf, lp, excitation * speech[:, None], speech


@fault("g7231_decode", "g7231.silence-filter")
def g7231_sid_frames_skipped(frames: Array, lost: Array) -> Outputs:
    """SID frames passed over as if nothing had been sent."""
    return g7231_decode(frames | (frames[:, :1] & 3 == SID_TYPE), lost)


@fault("g7231_decode", "g7231.speech-flag")
def g7231_all_received_frames_flagged(frames: Array, lost: Array) -> Outputs:
    """Every frame that arrived flagged as speech, silent or not."""
    return *g7231_decode(frames, lost)[:3], lost == 0


@fault("g7231_decode", "g7231.refusal")
def g7231_bytes_wrapped(frames: Array, lost: Array) -> Outputs:
    """Numbers cast to bytes, where they should be refused."""
    return g7231_decode(frames % 256, lost)
