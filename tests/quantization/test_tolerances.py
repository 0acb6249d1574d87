"""Valid implementations pass, and the statistical tests keep to their false-alarm rate."""

import numpy as np
import pytest
from scipy import stats

from svspec.candidates.python import PythonCandidate
from svspec.candidates.reference import reference_implementation
from svspec.judge.comparison import compare
from svspec.judge.conformance import check
from svspec.spec.catalogue import catalogue, find_operation
from svspec.spec.perturbation import normality


def in_float32(function):
    def narrowed(**arguments):
        real = {name for name, each in arguments.items() if np.asarray(each).dtype.kind == "f"}
        return function(**arguments | {name: np.float32(arguments[name]) for name in real})

    return narrowed


def box_muller(quantized, deviations, seed):
    find_operation("perturb").reference(quantized, deviations, quantized)  # for its refusals
    u, v = np.random.RandomState(seed).random_sample((2, *quantized.shape))
    noise = np.sqrt(-2 * np.log1p(-u)) * np.cos(2 * np.pi * v)
    return quantized + deviations * noise.astype(np.float32)


@pytest.mark.parametrize(("profile", "prefix"), [("perturbation", ""), ("etsi", ("vq_", "dsr_"))])
def test_float32_and_another_generator_pass(profile, prefix):
    operations = catalogue([profile]).operations
    functions = {name: operations[name].reference for name in operations if name.startswith(prefix)}
    if profile == "perturbation":
        functions["perturb_seeded"] = box_muller
    narrowed = {name: in_float32(function) for name, function in functions.items()}
    implementation = reference_implementation([profile], name="float32", replacing=narrowed)
    implementation.PRECISION = "float32"
    candidate = PythonCandidate(implementation, profiles=[profile])
    assert candidate.identity.precision == "float32"
    result = check(candidate, [profile], only=list(functions) if prefix else ())
    assert [case.id for case in result.cases if not case.passed] == []
    assert max(case.share for case in result.cases if case.id.split("/")[0] in functions) < 0.1


def test_the_statistical_properties_use_at_most_half_the_budget():
    properties = catalogue(["perturbation"]).properties.values()
    assert 0 < sum(each.false_alarm_rate * each.examples for each in properties) <= 5e-5


def test_the_limits_on_counts_keep_to_their_rate():
    rate = 0
    for edge, test in zip(normality._EDGES, normality.bell_shape(np.zeros(48000)), strict=True):
        counts, limit = np.arange(48001), test.tolerance.float64[0].absolute
        outside = counts[np.abs(counts - test.expected) > limit]
        rate += stats.binom.pmf(outside, 48000, stats.norm.cdf(edge)).sum()
    assert normality.FALSE_ALARM_RATE / 2 < rate <= normality.FALSE_ALARM_RATE


@pytest.mark.parametrize(
    "test",
    [
        normality.zero_mean,
        normality.unit_power,
        normality.unrelated_dimensions,
        normality.no_repetition,
        lambda noise: normality.unrelated("halves", noise[::2], noise[1::2]),
    ],
)
def test_each_test_fails_correct_noise_as_often_as_it_states(test, monkeypatch):
    """At a rate of 5%, 2,000 trials give 100 ± 10 alarms, and a few less by the union bound."""
    monkeypatch.setattr(normality, "FALSE_ALARM_RATE", 0.05)
    noises = np.random.RandomState(0).standard_normal((2000, 20, 4))
    assert 60 < sum(compare(test(noise), "float64").share > 1 for noise in noises) < 140
