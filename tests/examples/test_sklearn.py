"""The scikit-learn adapter fails exactly the clauses that its TOML file lists."""

import importlib.util
import json
import shutil

import pytest

from tests.support import REPOSITORY, need, svspec

ADAPTER = REPOSITORY / "examples" / "sklearn_candidate.py"
OFFERED = {"gmm_log_density", "gmm_posteriors", "gmm_train", "gmm_fit", "normalized_scores"}
FAILED = {
    "gmm.refusal",
    "training.floor",
    "training.empty",
    "training.refusal",
    "verification.refusal",
}


def check(adapter):
    need(importlib.util.find_spec("sklearn"), "scikit-learn")
    run = svspec("check", adapter, "--json")
    return run.returncode, json.loads(run.stdout)


def clauses(result, status):
    return {each["clause"]["id"] for each in result["clauses"] if each["status"] == status}


@pytest.fixture(scope="module")
def listed():
    return check(ADAPTER)


def test_its_failures_are_expected_but_leave_it_not_conformant(listed):
    status, result = listed
    assert set(result["candidate"]["operations"]) == OFFERED
    assert clauses(result, "expected failure") == FAILED
    assert clauses(result, "fail") == clauses(result, "unexpected pass") == set()
    assert clauses(result, "pass") >= {"gmm.density", "training.maximum-likelihood", "score.ratio"}
    assert [(each["name"], each["verdict"]) for each in result["profiles"]] == [
        ("backend", "not conformant")
    ]
    assert status == 4


def test_without_its_list_the_same_clauses_fail_the_run(tmp_path):
    status, result = check(shutil.copy(ADAPTER, tmp_path))
    assert clauses(result, "fail") == FAILED
    assert status == 1


@pytest.mark.parametrize(
    ("case_id", "output", "got"),
    [
        ("gmm_train/floor-is-not-added", "variances", 1 + 0.1),
        ("gmm_train/empty-component", "means", 0),
        ("gmm_train/empty-component", "variances", 0.001),  # the case's floor
    ],
)
def test_its_wrong_answers_are_those_that_the_reasons_give(listed, case_id, output, got):
    (case,) = (each for each in listed[1]["cases"] if each["id"] == case_id)
    (comparison,) = (each for each in case["comparisons"] if each["name"] == output)
    assert comparison["share"] > 1
    assert comparison["got"] == pytest.approx(got)
