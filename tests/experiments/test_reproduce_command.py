"""``svspec reproduce`` and ``svspec check --eers``, as a user runs them."""

import json
import os
import signal
import subprocess
import sys
import time
from xml.etree import ElementTree

import numpy as np
import psutil
import pytest

from svspec.formats.eer_tables import read_eer_table
from svspec_ref.backend.error_rates import equal_error_rate
from tests.experiments.helpers import FEW_CELLS, few_speakers
from tests.support import svspec


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """The arguments of a small run, and its folder and record from one worker."""
    folder = tmp_path_factory.mktemp("small")
    arguments = ["reproduce", "dsr", *FEW_CELLS, *few_speakers(folder), "--seeds=2", "--json"]
    done = svspec(*arguments, "--jobs=1", "--out", folder)
    assert done.returncode == 0, done.stderr
    assert "Reference: training (2 tasks)" in done.stderr
    return arguments, folder, json.loads(done.stdout)


def same_scores(one, other):
    with np.load(one / "scores.npz") as first, np.load(other / "scores.npz") as second:
        return all(np.array_equal(first[name], second[name]) for name in first)


def test_the_files_tell_the_same_eers(small):
    _, folder, found = small
    table = read_eer_table(folder / "results.csv").eers
    with np.load(folder / "scores.npz") as saved:
        assert saved["impostors"].shape == (4, 2, 6, 4)
        assert not np.array_equal(saved["targets"][:, 0], saved["targets"][:, 1])
        for cell, *scores in zip(found["cells"], saved["targets"], saved["impostors"], strict=True):
            eer = 100 * np.mean(list(map(equal_error_rate, *scores)))
            assert cell["eer"] == pytest.approx(eer, abs=1e-3)
            assert table[tuple(cell["row"]), cell["handset"]] == pytest.approx(eer, abs=0.006)
    report = (folder / "report.md").read_text()
    assert "synthetic speech" in report.splitlines()[0]
    assert "](figure-5.png)" in report
    assert found["eers"] is None


def test_two_workers_give_the_same_scores(small, tmp_path):
    arguments, folder, _ = small
    assert svspec(*arguments, "--jobs=2", "--out", tmp_path).returncode == 0
    assert same_scores(folder, tmp_path)


def test_dask_gives_the_same_scores(small, tmp_path):
    from distributed import LocalCluster

    arguments, folder, _ = small
    options = {"n_workers": 1, "threads_per_worker": 2, "processes": False, "protocol": "tcp"}
    with LocalCluster(**options, host="127.0.0.1", dashboard_address=None) as cluster:
        done = svspec(*arguments, "--scheduler", cluster.scheduler_address, "--out", tmp_path)
        assert done.returncode == 0, done.stderr
        assert cluster.workers[0].state.executed_count >= 3
    assert same_scores(folder, tmp_path)


@pytest.mark.skipif(os.name == "nt", reason="sends a signal to a process group")
def test_ctrl_c_stops_every_process_and_spares_the_report(tmp_path):
    (tmp_path / "slow.py").write_text(
        "import pathlib, time\n"
        "def es202050_features(samples, equalize):\n"
        "    pathlib.Path('called').touch()\n"
        "    time.sleep(600)\n"
    )
    (tmp_path / "report.md").write_text("earlier")
    options = ["--candidate=slow.py", "--fill-with-reference", "--jobs=2", "--out=."]
    command = [sys.executable, "-m", "svspec", "reproduce", "dsr", "--quick", *options]
    with subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        while not (tmp_path / "called").exists() and process.poll() is None:
            time.sleep(0.1)
        children = psutil.Process(process.pid).children(recursive=True)
        os.killpg(process.pid, signal.SIGINT)
        _, errors = process.communicate(timeout=120)
    _, alive = psutil.wait_procs(children, timeout=20)
    left = [each for each in alive if each.status() != psutil.STATUS_ZOMBIE]
    for each in left:
        each.kill()
    assert len(children) >= 3
    assert not left
    assert process.returncode == 130
    assert "Traceback" not in errors
    assert (tmp_path / "report.md").read_text() == "earlier"


def test_a_candidate_without_a_part_is_not_judged(tmp_path):
    (tmp_path / "idle.py").write_text("def decide(scores, threshold): return scores > threshold")
    (tmp_path / "results.csv").write_text("of an earlier run")
    options = ["--candidate=idle.py", "--fill-with-reference", "--out=."]
    done = svspec("reproduce", "dsr", *options, cwd=tmp_path)
    assert done.returncode == 4
    assert "its operations not used: decide" in done.stdout
    assert "not run: none of the candidate's operations" in (tmp_path / "report.md").read_text()
    assert not (tmp_path / "results.csv").exists()


def test_check_passes_the_reference_under_a_new_seed(tmp_path):
    done = svspec("check", "--case=decide", "--eers", "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    line = "EERs against the reference: pass: all 33 figures lie inside their bands"
    for text in (
        done.stdout,
        *((tmp_path / name).read_text() for name in ("report.md", "junit.xml")),
    ):
        assert line in text
        assert "synthetic speech" in text
    eers = json.loads((tmp_path / "result.json").read_text())["eers"]
    assert eers["reference_seeds"] >= 20
    for curve in eers["curves"]:
        assert curve["miss"] == sorted(curve["miss"])
        assert len(curve["miss"]) == len(curve["false_alarm"]) > 10


def test_check_says_so_if_it_cannot_judge_the_eers(tmp_path):
    (tmp_path / "part.py").write_text(
        "from svspec.spec.backend.verification import select_handset, subtract_mean"
    )
    done = svspec("check", "part.py", "--case=subtract_mean", "--eers", "--out=.", cwd=tmp_path)
    assert done.returncode == 4
    assert "not run: the candidate lacks blind_equalization" in done.stdout
    (failure,) = ElementTree.parse(tmp_path / "junit.xml").iter("failure")
    assert "--fill-with-reference" in failure.text
