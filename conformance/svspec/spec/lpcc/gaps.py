"""What both codecs must keep to around lost and silent frames, where valid decoders differ."""

from collections.abc import Iterator

from svspec.spec.fields import Array, Values
from svspec.spec.lpcc.signals import CEPSTRUM
from svspec.spec.properties import Caller, Expectation
from svspec.spec.tolerance import EXACT
from svspec_ref.coder.decoded import Decoded
from svspec_ref.coder.features import Analysis, feature_c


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
