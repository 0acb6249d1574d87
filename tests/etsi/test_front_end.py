"""The reference against ETSI's own programs, and on audio at the extremes."""

import tracemalloc

import numpy as np
import pytest

from svspec.formats.audio import read_audio
from svspec.spec.etsi.signals import burst_in_noise, noise
from svspec_ref.dsr.framing import remove_offset
from svspec_ref.dsr.front_end import es201108, es202050
from svspec_ref.dsr.noise_reduction import first_stage, second_stage
from svspec_ref.dsr.wiener_gain import detect_energy
from tests.support import shared
from tools.vectors.etsi import recorded

RECORDINGS = ["own/low", "own/high-noisy"]
RECORDINGS += ["real/1088-134315-0005", "real/260-123286-0007", "real/5142-33396-0018"]


@pytest.fixture(params=RECORDINGS)
def recording(request):
    with np.load(shared(f"oracle/{request.param}.etsi.npz")) as program:
        return read_audio(shared(f"oracle/{request.param}.wav")), dict(program)


@pytest.mark.parametrize(("equalize", "output"), [(False, "cep"), (True, "feat")])
def test_es202050_matches_the_program(recording, equalize, output):
    samples, program = recording
    features, speech = es202050(samples, equalize=equalize)
    assert features.shape == program[output].shape
    worst = np.abs(features - program[output]).max(axis=1)
    assert np.median(worst) < 1e-4
    assert np.quantile(worst, 0.99) < 2e-3
    assert worst.max() < 0.05
    np.testing.assert_array_equal(speech, program["vad"][:, 0])


def test_noise_reduction_matches_the_program(recording):
    samples, program = recording
    cleaned = second_stage(first_stage(samples))
    np.testing.assert_allclose(cleaned, program["nr"].ravel(), rtol=0, atol=0.02)


def test_es201108_matches_the_program(recording):
    samples, program = recording
    np.testing.assert_allclose(es201108(samples), program["es201108"], rtol=0, atol=1e-3)


def test_the_generated_burst_gives_the_programs_values():
    samples = burst_in_noise()
    assert (samples[:6].tolist(), samples.sum()) == ([55, 30, -37, -72, -3, 100], 116968)
    for features, count, printed in [
        (es202050(samples, equalize=False).features, 94, recorded.BURST_UNEQUALIZED),
        (es202050(samples).features, 94, recorded.BURST_EQUALIZED),
        (es201108(samples), 98, recorded.BURST_PLAIN),
    ]:
        assert len(features) == count
        np.testing.assert_allclose(features[recorded.BURST_FRAMES], printed, rtol=0, atol=3e-4)
    np.testing.assert_array_equal(es202050(samples).speech, recorded.BURST_SPEECH)
    speech, _ = detect_energy((samples.reshape(-1, 80)[:-2] ** 2).sum(axis=1))
    assert (np.flatnonzero(speech) + 1).tolist() == list(range(31, 86))


@pytest.mark.parametrize(
    "samples",
    [
        np.zeros(8000),
        np.full(8000, -32768),
        np.tile([32767, -32768], 4000),
        np.concatenate([noise(800), np.zeros(80_000), 300 * noise(800)]),
        1e-200 * noise(8000),
    ],
    ids=["silence", "constant", "clipped", "long-gap", "vanishing"],
)
def test_extreme_audio_gives_finite_features(samples):
    assert np.isfinite(es202050(samples).features).all()
    assert np.isfinite(es201108(samples)).all()


def test_16_bit_integers_do_not_overflow():
    samples = 300 * noise(2000)
    narrow = samples.astype(np.int16)
    np.testing.assert_array_equal(es202050(narrow).features, es202050(samples).features)
    np.testing.assert_array_equal(es201108(narrow), es201108(samples))


def test_a_long_silence_leaves_no_subnormal_numbers_to_slow_the_rest():
    tail = remove_offset(np.pad([1000.0], (0, 1_000_000)), 0.999)
    assert ((tail == 0) | (tail**2 > np.finfo(float).tiny)).all()


def test_six_minutes_stay_steady_in_memory_proportional_to_the_audio():
    """ETSI's program goes wrong after 32767 steps, when its 16-bit counter wraps."""
    second = burst_in_noise()
    es202050(second)  # compile
    samples = np.tile(second, 360)
    tracemalloc.start()
    features = es202050(samples, equalize=False).features
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    np.testing.assert_allclose(features[35_000:35_100], features[30_000:30_100], atol=1e-6)
    assert peak < 4 * samples.nbytes
