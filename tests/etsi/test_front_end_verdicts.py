"""The front ends' cases pass what is right in single precision, and see inside a black box."""

import numpy as np
import pytest
from scipy.signal import lfilter

from svspec.candidates.python import PythonCandidate
from svspec.candidates.reference import reference_implementation
from svspec.judge.conformance import check
from svspec.spec.cases import stored_cases
from svspec.spec.catalogue import catalogue
from svspec_ref.dsr import cepstrum, front_end, noise_reduction, waveform, wiener_gain
from svspec_ref.dsr.framing import frames_of

WHOLE_CHAINS = ["es202050_features", "es201108_features"]
STAGES = ["wiener_first_stage", "noise_reduction", "gain_factorization", "speech_flag"]
STAGES += ["waveform_processing", "es202050_cepstrum", "blind_equalization"]


def candidate(precision, *, black_box):
    implementation = reference_implementation(["etsi"])
    implementation.PRECISION = precision
    for name in STAGES if black_box else []:
        delattr(implementation, name)
    return PythonCandidate(implementation, profiles=["etsi"])


def failures(result):
    return [case.id for case in result.cases if not case.passed]


def test_a_black_box_conforms():
    assert not any(catalogue(["etsi"]).operations[name].required for name in STAGES)
    result = check(candidate("float64", black_box=True), ["etsi"])
    assert (result.profiles[0].verdict, failures(result)) == ("conformant", [])


def round_like_single_precision(monkeypatch, seed):
    """Use float32 for spectra and DC removal, and disturb each filtered sample's last bits."""
    generator, filter_blocks = np.random.default_rng(seed), noise_reduction.filter_blocks

    def filtered(samples, taps):
        exact = filter_blocks(samples, taps)
        return exact * (1 + 2e-7 * generator.normal(size=len(exact)))

    def spectrum(frames, window):
        return np.abs(np.fft.rfft(np.float32(frames) * np.float32(window), 256)).astype(float)

    def remove_offset(signal, pole):
        return lfilter(np.float32([1, -1]), np.float32([1, -pole]), np.float32(signal)) + np.zeros(
            1
        )

    monkeypatch.setattr(noise_reduction, "filter_blocks", filtered)
    for module in noise_reduction, cepstrum:
        monkeypatch.setattr(module, "magnitude_spectrum", spectrum)
    for module in noise_reduction, front_end:
        monkeypatch.setattr(module, "remove_offset", remove_offset)


@pytest.mark.parametrize("seed", range(5))
def test_single_precision_passes_if_declared(monkeypatch, seed):
    round_like_single_precision(monkeypatch, seed)
    assert failures(check(candidate("float32", black_box=False), ["etsi"])) == []


def test_single_precision_fails_if_not_declared(monkeypatch):
    round_like_single_precision(monkeypatch, 0)
    assert failures(check(candidate("float64", black_box=True), ["etsi"], only=WHOLE_CHAINS))


def test_no_binding_case_meets_a_known_fault_of_the_etsi_program():
    """It mishandles fewer than twelve blocks, and holds the energy contour in 32 bits."""
    clauses = catalogue(["etsi"]).clauses
    for case in stored_cases("etsi"):
        binding = any(clauses[name].level == "must" for name in case.clauses)
        if case.subject == "es202050_features" and binding:
            for arguments in (*case.preceded_by, case.arguments):
                samples = arguments["samples"]
                blocks = samples[np.argmax(samples != 0) // 80 * 80 : len(samples) // 80 * 80]
                assert len(blocks) >= 12 * 80, case.id
                cleaned = noise_reduction.second_stage(noise_reduction.first_stage(blocks))
                assert waveform.energy_contour(frames_of(cleaned)).max() < 2**30, case.id


@pytest.mark.parametrize(
    ("module", "name", "spoil"),
    [
        (wiener_gain, "gain_factors", lambda factors: np.maximum(factors, 0.11)),
        (wiener_gain, "detect_energy", lambda flags: (np.roll(flags[0], 1), flags[1])),
        (noise_reduction, "power_spectra", lambda power: power[:, [*range(64), 63]]),
        (waveform, "_raised_samples", lambda raised: np.roll(raised, 1, axis=1)),
        (front_end, "speech_flags", lambda flags: np.append(flags[1:], flags[-1])),
    ],
)
def test_a_small_fault_inside_a_float32_black_box_is_seen(monkeypatch, module, name, spoil):
    right = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *arguments: spoil(right(*arguments)))
    result = check(candidate("float32", black_box=True), ["etsi"], only=WHOLE_CHAINS)
    assert result.profiles[0].verdict == "not conformant"
