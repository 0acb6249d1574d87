"""The features against the ITU programs' own values, and the tolerances against float32."""

import numpy as np
import pytest

from svspec.candidates.python import PythonCandidate
from svspec.candidates.reference import reference_implementation
from svspec.experiments.coder_features import ANALYSES, stream_features
from svspec.formats.audio import read_audio
from svspec.formats.coder_streams import read_stream
from svspec.judge.runner import applies, operations_of, run_case
from svspec.spec.cases import stored_cases
from svspec.spec.catalogue import catalogue
from svspec_ref.coder import high_pass, linear_prediction, lpcc
from svspec_ref.coder.features import feature_a
from tests.support import shared
from tools.vectors.g729.features import G729
from tools.vectors.g7231.features import G7231
from tools.vectors.lpcc import textbook

CODECS = {"g729": (G729, ".g729"), "g7231": (G7231, ".63.g723")}


@pytest.mark.parametrize("codec", CODECS)
def test_feature_a_is_within_a_tenth_of_a_decibel_of_the_encoders_own(codec):
    (facts, suffix), clips = CODECS[codec], sorted(shared("oracle").glob("*/*.wav"))
    assert len(clips) == 5
    for clip in clips:
        samples = read_audio(clip)
        lp = np.load(clip.with_suffix(f"{suffix}.npz"))["enc_a"]
        theirs = lpcc.cepstra(lp.reshape(len(lp), -1)[:, -10:] / facts.scale)
        ours = feature_a(samples, ANALYSES[codec])
        decibels = 10 / np.log(10) * np.sqrt(2 * np.square(ours - theirs).sum(axis=1))
        filtered = ANALYSES[codec].high_pass(samples)[: len(ours) * facts.hop]
        active = np.square(filtered.reshape(len(ours), -1)).mean(axis=1) > 30**2
        assert active.mean() > 0.5
        assert decibels[active].mean() < 0.1, clip.name


@pytest.mark.parametrize("codec", CODECS)
def test_feature_c_is_the_textbooks_on_the_itu_decoders_excitation(codec):
    facts, suffix = CODECS[codec]
    path = shared(f"oracle/real/260-123286-0007{suffix}")
    itu = np.load(f"{path}.npz")
    residual = textbook.signal_cepstra(
        itu["exc"].ravel(), facts.window, facts.hop, facts.excitation_start
    )
    ours = stream_features(read_stream(path, codec), codec, "c")
    assert ours == pytest.approx(facts.tract(itu["a"][:, -1, -10:]) + residual, abs=1e-9)


def single(array):
    return np.asarray(array, np.float32)


def filter_in_float32(x, b, a):
    from scipy.signal import lfilter

    return lfilter(single(b), single(a), single(x)) if len(x) else x


def levinson_in_float32(r):
    a, error = np.zeros(r.shape, np.float32), single(r[:, 0]).copy()
    for t, lags in enumerate(single(r)):
        for i in range(1, len(lags)):
            q = lags[i] - a[t, 1:i] @ lags[i - 1 : 0 : -1]
            if abs(q) >= error[t]:
                break
            a[t, i] = k = q / error[t]
            a[t, 1:i] -= k * a[t, i - 1 : 0 : -1]
            error[t] *= 1 - k * k
    return a, error


def cepstra_in_float32(a):
    a, c = single(a), np.zeros(a.shape, np.float32)
    for n in range(1, 13):
        c[:, n] = a[:, n] + sum(m / n * c[:, m] * a[:, n - m] for m in range(1, n))
    return c


@pytest.mark.parametrize("profile", ["lpcc", "g729", "g7231"])
def test_float32_arithmetic_passes_with_room_to_spare(profile, monkeypatch):
    monkeypatch.setattr(high_pass, "_second_order", filter_in_float32)
    monkeypatch.setattr(np, "vecdot", lambda x, y: (single(x) * single(y)).sum(axis=1))
    monkeypatch.setattr(linear_prediction, "_levinson_recursion", levinson_in_float32)
    monkeypatch.setattr(lpcc, "_cepstral_recursion", cepstra_in_float32)
    implementation = reference_implementation([profile])
    implementation.PRECISION = "float32"
    candidate, specification = PythonCandidate(implementation, profiles=[profile]), catalogue()
    shares = {}
    for case in stored_cases(profile):
        ours = profile == "lpcc" or "feature" in operations_of(case, specification)[0]
        # The case "encoder" spends its share on the encoder's fixed point, at any precision.
        if ours and applies(case, candidate, specification) and not case.id.endswith("/encoder"):
            result = run_case(case, candidate, specification)
            assert not result.cause, case.id
            shares[case.id] = max((each.share for each in result.comparisons), default=0)
    assert {name: share for name, share in shares.items() if share > 0.1} == {}
    assert max(shares.values()) > 1e-5  # float64 would use far less
