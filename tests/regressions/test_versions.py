"""The versioning rule of the vectors."""

import json
import sys

import pytest

from svspec_vectors import ROOT
from tools.vectors import __main__ as command
from tools.vectors import versions

CASES, TABLE = "cases/backend/decide.json", "operations/backend.json"


def edited(edit=None):
    documents = {name: json.loads((ROOT / name).read_bytes()) for name in (CASES, TABLE)}
    if edit:
        edit(documents[CASES]["cases"], documents[TABLE])
    return {name: json.dumps(each) for name, each in documents.items()}


@pytest.fixture
def released(tmp_path, monkeypatch):
    monkeypatch.setattr(versions, "RELEASED", tmp_path / "released.json")
    return versions.RELEASED


def answered(cases):
    return next(case for case in cases if "expected" in case)


@pytest.mark.parametrize(
    ("edit", "needed"),
    [
        (lambda c, t: c[0].update(description="Reworded."), "1.2.4"),
        (lambda c, t: t["clauses"][0].update(sentence="Reworded."), "1.2.4"),
        (lambda c, t: c.append(c[0] | {"id": "decide/new", "arguments": {}}), "1.3.0"),
        (lambda c, t: c.pop(), "1.3.0"),
        (lambda c, t: t["operations"][0]["outputs"][0].update(tolerance=None), "1.3.0"),
        (lambda c, t: t["operations"][0].update(required=False), "1.3.0"),
        (lambda c, t: t["clauses"].append({"id": "new", "level": "should"}), "1.3.0"),
        (lambda c, t: t["clauses"].append({"id": "new", "level": "must"}), "2.0.0"),
        (lambda c, t: t["clauses"].pop(), "2.0.0"),
        (lambda c, t: answered(c).update(expected={"accepted": 7}), "2.0.0"),
        (lambda c, t: answered(c).update(expected={"accepted": 7}, id="decide/other"), "2.0.0"),
        (lambda c, t: answered(c).update(kind="refusal"), "2.0.0"),
        (lambda c, t: t["operations"][0]["arguments"].pop(), "2.0.0"),
        (lambda c, t: t["operations"].append(t["operations"][0] | {"name": "new"}), "2.0.0"),
        (lambda c, t: t["variants"].pop(), "2.0.0"),
    ],
)
def test_each_change_needs_its_step(released, edit, needed):
    released.write_text(versions.release_text("1.2.3", edited()))
    versions.require_version("1.2.3", edited())
    versions.require_version(needed, edited(edit))
    just_below = {"1.2.4": "1.2.3", "1.3.0": "1.2.99", "2.0.0": "1.99.0"}[needed]
    with pytest.raises(versions.VersionError, match=f"--version {needed}"):
        versions.require_version(just_below, edited(edit))


def test_before_the_first_release_anything_may_change_but_the_version(released):
    versions.require_version("1.0.0", edited(lambda cases, _: cases.clear()))
    with pytest.raises(versions.VersionError, match="nothing is released"):
        versions.require_version("1.1.0", edited())


def test_update_writes_nothing_until_it_is_given_the_version(released, tmp_path, monkeypatch):
    root = tmp_path / "vectors"
    paths = {"ROOT": root, "CASES": root / "cases", "MANIFEST": root / "manifest.json"}
    for name, path in paths.items():
        monkeypatch.setattr(command, name, path)
    root.mkdir()
    command.MANIFEST.write_text(command.manifest_text("1.0.0"))
    monkeypatch.setattr("svspec.spec.cases.MANIFEST", command.MANIFEST)

    def run(texts, *arguments):
        monkeypatch.setattr(command, "built_files", lambda _: {root / n: texts[n] for n in texts})
        monkeypatch.setattr(sys, "argv", ["vectors", *arguments])
        return command.main()

    first, fewer = edited(), edited(lambda cases, _: cases.pop())
    assert (run(first, "release"), released.exists()) == (1, False)  # it has drifted
    assert [run(first, "update"), run(first, "release")] == [0, 0]
    assert [run(fewer, "update"), run(fewer, "update", "--version", "1.0.1")] == [1, 1]
    assert (root / CASES).read_text() == first[CASES]
    assert [run(fewer, "update", "--version", "1.1.0", "backend"), run(fewer, "check")] == [0, 0]
    assert ((root / CASES).read_text(), command.manifest().version) == (fewer[CASES], "1.1.0")
