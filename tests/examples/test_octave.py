"""The independent Octave implementation, and its server."""

import json
import shutil

import numpy as np
import pytest

from svspec.candidates.protocol import INLINE_LIMIT
from svspec.candidates.source import CandidateSource
from tests.support import REPOSITORY, program, svspec

EXAMPLE = REPOSITORY / "examples" / "octave"


def command(folder=EXAMPLE):
    script = folder / "serve_backend.m"
    return f'"{program("octave")}" --no-window-system --quiet --norc "{script}"'


@pytest.fixture(scope="module")
def octave():
    with CandidateSource(command=command()).open() as candidate:
        yield candidate


def test_it_conforms_from_any_folder(tmp_path):
    run = svspec("check", "--command", command(), "--json", cwd=tmp_path)
    result = json.loads(run.stdout)
    assert [case["id"] for case in result["cases"] if case["cause"]] == []
    assert {clause["status"] for clause in result["clauses"]} == {"pass"}
    assert [(each["name"], each["verdict"]) for each in result["profiles"]] == [
        ("backend", "conformant")
    ]
    assert run.returncode == 0


def test_a_mistake_in_a_copy_fails_its_clause_alone(tmp_path):
    server = "conformance/svspec/starters/octave/protocol"
    shutil.copytree(REPOSITORY / server, tmp_path / "my copy" / server)
    copy = shutil.copytree(EXAMPLE, tmp_path / "my copy" / "examples" / "octave")
    decide = copy / "backend" / "decide.m"
    decide.write_text(decide.read_text().replace("scores > threshold", "scores >= threshold"))
    run = svspec("check", "--command", command(copy), "--json")
    result = json.loads(run.stdout)
    failed = {each["clause"]["id"] for each in result["clauses"] if each["status"] != "pass"}
    assert failed == {"decision.tie"}
    assert result["profiles"][0]["verdict"] == "not conformant"
    assert run.returncode == 1


@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (5, 1), (200, 3), (INLINE_LIMIT, 3)])
def test_numbers_travel_exactly_inline_and_in_files(octave, shape):
    generator = np.random.default_rng(0)
    frames = generator.normal(size=shape) * 10.0 ** generator.integers(-300, 300, size=shape)
    unchanged = {"frames": frames, "scale": np.ones(shape[1]), "bias": np.zeros(shape[1])}
    np.testing.assert_array_equal(octave.call("transform_affine", unchanged)["recovered"], frames)


def test_single_numbers_and_infinities_travel_exactly(octave):
    for threshold in np.random.default_rng(0).normal(size=20):
        scores = np.array([-np.inf, threshold, np.nextafter(threshold, np.inf), np.inf])
        outputs = octave.call("decide", {"scores": scores, "threshold": threshold})
        assert outputs["accepted"].tolist() == [0, 0, 1, 1]
