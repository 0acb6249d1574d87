"""What the profiles of G.729 and G.723.1 share: the kinds of frames, and their properties' work."""

from collections.abc import Iterator

import numpy as np

from svspec.spec.fields import Array, Values, integers
from svspec.spec.lpcc.signals import CEPSTRUM
from svspec.spec.properties import Caller, Expectation
from svspec.spec.tolerance import EXACT, Tolerance
from svspec_ref.coder.decoded import Decoded
from svspec_ref.coder.features import Analysis, feature_c

KINDS = integers(
    "kinds",
    "N",
    "0 untransmitted, 1 speech, 2 SID, 3 lost; a loss counts as untransmitted if the last frame "
    "before it that was not lost is of kind 0 or 2",
)


def first_half_decoded_alike(
    candidate: Caller, given: Values, operation: str
) -> Iterator[Expectation]:
    """Decode a whole stream and then its first half, and expect the same answers for that half."""
    half = len(given["frames"]) // 2
    whole = candidate.call(operation, given)
    start = candidate.call(operation, {name: array[:half] for name, array in given.items()})
    for name, array in start.items():
        yield Expectation(name, array, whole[name][:half], EXACT)


def rows_after_a_delay(
    candidate: Caller, given: Values, operation: str, frame: int, tolerance: Tolerance
) -> Expectation:
    """Expect the same features one row later, if a frame of zeros comes first."""
    plain = candidate.call(operation, given)["features"]
    later = candidate.call(operation, {"samples": np.pad(given["samples"], (frame, 0))})
    return Expectation("features", later["features"][1:], plain, tolerance)


def rows_without_the_last_frame(candidate: Caller, given: Values, operation: str) -> Expectation:
    """Expect the earlier features to stay as they were."""
    whole = candidate.call(operation, given)["features"]
    part = candidate.call(operation, {name: given[name][:-1] for name in given})["features"]
    return Expectation("features", part, whole[: len(part)], CEPSTRUM)


def excitation_around_silence(got: Array, expected: Array, silent: Array) -> Iterator[Expectation]:
    """Expect the whole excitation, or of a decoder that makes comfort noise, all before that."""
    yield Expectation("shape", got.shape, expected.shape, EXACT)
    end = silent.argmax() if got[silent].any() else len(silent)
    yield Expectation("excitation", got[:end], expected[:end], EXACT)


def feature_c_of_own_decoder(
    candidate: Caller, given: Values, profile: str, codec: Analysis
) -> Expectation:
    """Expect the Feature C of whatever the candidate's decoder returns."""
    own = candidate.call(f"{profile}_decode", given)
    decoded = Decoded(own["lsf"], own["lp"], own["excitation"], own["speech"] == 1)
    got = candidate.call(f"{profile}_feature_c", given)["features"]
    return Expectation("features", got, feature_c(decoded, codec), CEPSTRUM)
