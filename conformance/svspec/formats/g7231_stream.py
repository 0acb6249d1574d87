"""G.723.1 stream files: frames back to back, with losses in a file of their own."""

import numpy as np

from svspec.errors import InputError
from svspec.formats.stream_evidence import Stream, require_coded_speech
from svspec_ref.arrays import Flags, Integers

#: A frame's type is in the two lowest bits of its first byte, and gives its length.
HIGH_RATE, LOW_RATE, SID, UNTRANSMITTED = range(4)
LENGTHS = (24, 20, 4, 1)
LARGEST_LAG_CODE = 123


def parse_g7231(data: bytes, losses: bytes | None = None) -> Stream:
    """Return ``frames`` and ``lost``. ``losses`` has a 16-bit word a frame, not 0 if it is lost."""
    frames, end = split_frames(data)
    lost = np.zeros(len(frames), bool)
    if losses is not None and len(losses) == 2 * len(frames):
        lost = np.frombuffer(losses, "<u2") != 0

    # A lost frame's bytes may be anything, and so may the padding of a truncated one.
    judged = (frames[:, 0] & 3 <= LOW_RATE) & ~lost
    judged[-1:] &= end == len(data)
    flaw = "break the rules of the format or hold no speech"
    require_coded_speech(frames[judged], _flawed(frames, lost)[judged], flaw)
    if end != len(data):
        raise InputError(f"it is truncated: frame {len(frames)} lacks {end - len(data)} bytes")
    if losses is not None and len(losses) != 2 * len(frames):
        raise InputError(
            f"its {len(frames)} frames need a loss file of {2 * len(frames)} bytes, "
            f"not {len(losses)}"
        )
    return {"frames": frames, "lost": lost.astype(np.int64)}


def split_frames(data: bytes) -> tuple[Integers, int]:
    """Return the frames, zero-padded to 24 bytes, and the place at which the last should end."""
    rows, place = [], 0
    while place < len(data):
        end = place + LENGTHS[data[place] & 3]
        rows.append(data[place:end])
        place = end
    return np.array(rows, "S24").view(np.uint8).reshape(-1, 24), place


def _flawed(frames: Integers, lost: Flags) -> Flags:
    """Mark the speech frames that no encoder would write, as about half of random ones are."""
    types = frames[:, 0] & 3
    head = np.ascontiguousarray(frames[:, :8]).view("<u8")[:, 0]
    forbidden_lag = np.maximum(head >> 26 & 127, head >> 35 & 127) > LARGEST_LAG_CODE
    unused_bit_set = (types == HIGH_RATE) & (frames[:, 12] & 1 == 1)
    # Silence begins with a SID frame.
    silence_unannounced = np.append((types == UNTRANSMITTED)[1:] & ~lost[1:], False)
    return np.asarray(forbidden_lag | unused_bit_set | silence_unannounced | _foreign(frames))


def _foreign(frames: Integers) -> Flags:
    """Mark text and padded samples, whose regular bytes can keep to the rules by accident."""
    both_rates = frames[:, : LENGTHS[LOW_RATE]]
    text = ((both_rates >= ord("\t")) & (both_rates <= ord("~"))).all(axis=1)
    # The low bits of 14-bit samples held in 16, as decoded μ-law is, and of 16 in 24 or 32.
    paddings = both_rates[:, ::2] & 3, both_rates[:, ::3], both_rates[:, ::4]
    return np.asarray(text | ~np.all([padding.any(axis=1) for padding in paddings], axis=0))


def packed_g7231(stream: Stream) -> bytes:
    """Return a stream's frames back to back."""
    frames = stream["frames"].astype(np.uint8)
    lengths = np.array(LENGTHS)[frames[:, 0] & 3]
    return bytes(frames[np.arange(24) < lengths[:, None]].tobytes())
