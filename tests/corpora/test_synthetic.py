"""The built-in corpus and the simulated handsets."""

import pickle
from collections import Counter

import numpy as np
import pytest
from scipy.signal import welch

from svspec.experiments.corpora import HANDSETS, open_corpus
from svspec.experiments.corpora.handsets import SIMULATED, simulate
from svspec_ref.backend.error_rates import equal_error_rate
from svspec_ref.backend.training import Safeguards, fit
from svspec_ref.backend.verification import normalized_scores
from svspec_ref.dsr.front_end import es201108


@pytest.fixture(scope="module")
def corpus():
    return open_corpus()


def test_it_has_the_papers_speakers_and_trials(corpus):
    assert corpus.label == "synthetic speech, simulated handsets" and corpus.handsets == HANDSETS
    assert corpus.trial_counts == (300, 15000)
    assert Counter((s.sex, len(s.enrolment), len(s.test)) for s in corpus.customers) == {
        ("female", 7, 3): 50,
        ("male", 7, 3): 50,
    }
    assert Counter((s.sex, s.enrolment) for s in corpus.impostors) == {
        ("female", ()): 25,
        ("male", ()): 25,
    }
    ids = [u.id for s in corpus.customers + corpus.impostors for u in s.enrolment + s.test]
    assert len(set(ids)) == len(ids)


def test_it_is_the_same_everywhere(corpus):
    """Stored baselines and codebooks depend on every sample: remake them if this must change."""
    pinned = "f29fcd6dfd8ea26f6c076cd5573899c9bc79473a6fe157d30597e9e9d2a8b3bc"
    assert corpus.subset(2, 2).fingerprint == pinned


def test_a_subset_is_balanced_and_has_its_own_fingerprint(corpus):
    small = corpus.subset(10, 4)
    assert Counter(s.sex for s in small.customers) == {"female": 5, "male": 5}
    assert Counter(s.sex for s in small.impostors) == {"female": 2, "male": 2}
    assert corpus.subset(1, 1).fingerprint != corpus.subset(1, 2).fingerprint


def test_a_worker_gets_the_same_audio_in_any_order(corpus):
    copy = pickle.loads(pickle.dumps(corpus))
    together = corpus.audio_by_handset(corpus.impostors[3].test[1])
    assert len({each.tobytes() for each in together.values()}) == 10
    for handset in reversed(HANDSETS):
        samples = copy.audio(copy.impostors[3].test[1], handset)
        assert np.array_equal(samples, together[handset])
        assert np.array_equal(samples, samples.astype(np.int16)) and 2 < len(samples) / 8000 < 4.5


def test_matched_error_rate_is_neither_near_zero_nor_near_chance(corpus):
    small, generator = corpus.subset(30, 16), np.random.default_rng(0)

    def features(utterances):
        return [es201108(small.audio(utterance))[:, :12] for utterance in utterances]

    def model(frames, size):
        return fit(frames, size, Safeguards(0.01, 1e-3), generator, iterations=5, minimum_gain=0)

    def scores(speakers):
        tests = features(utterance for speaker in speakers for utterance in speaker.test)
        return normalized_scores(np.vstack(tests), np.array(list(map(len, tests))), models, world)

    enrolment = [np.vstack(features(speaker.enrolment)) for speaker in small.customers]
    models, world = [model(each, 32) for each in enrolment], model(np.vstack(enrolment)[::4], 64)
    targets = scores(small.customers)[np.arange(90), np.arange(90) // 3]
    assert 0.005 < equal_error_rate(targets, scores(small.impostors).ravel()) < 0.12


def test_carbon_handsets_distort_more_than_any_electret():
    tone = np.rint(3000 * np.sin(2 * np.pi * 700 / 8000 * np.arange(8800)))

    def distortion(name):
        power = np.abs(np.fft.rfft(simulate(tone, name, "tone")[800:])) ** 2
        return np.sqrt(power[1400::700].sum() / power[700])

    carbons, electrets = ([distortion(f"{kind}{n}") for n in "1234"] for kind in ("cb", "el"))
    assert max(electrets) < 0.01 < 0.015 < min(carbons)


@pytest.mark.parametrize("name", SIMULATED)
def test_a_handset_passes_the_telephone_band_and_keeps_the_level(name):
    noise = np.rint(1000 * np.random.RandomState(0).standard_normal(40000))
    heard = simulate(noise, name, "noise")
    power = welch(heard, 8000, nperseg=160)[1]  # 50 Hz a bin
    assert max(power[1], power[79]) < power[20] / 30
    assert heard.std() == pytest.approx(noise.std(), rel=0.01)
    assert np.abs(simulate(np.sign(noise) * 32767, name, "loud")).max() == 32767
    assert not simulate(np.zeros(800), name, "silence").any()
