"""The DSR experiment from audio to report: against scikit-learn, and in full against a limit."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from time import perf_counter

from benchmarks.timing import Row, best_of
from svspec.candidates.source import CandidateSource
from svspec.experiments.assembly import Subject
from svspec.experiments.corpora import open_corpus
from svspec.experiments.plan import make_plan
from svspec.experiments.procedure import run_procedure
from svspec.experiments.workers import Workers

PEER = Path(__file__).parent.parent / "examples" / "sklearn_candidate.py"
#: Both sides find the same features, so with fewer cells than the full 240 the ratio is lower.
CELLS = {"lms": ["off"], "condition": ["A"], "handset": ["cb1", "el1", "senh"]}
FULL_RUN_SECONDS = 300


def full_run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "svspec", "reproduce", "dsr", "--jobs=2", "--out", folder]
        subprocess.run(command, check=True, capture_output=True)


def measure() -> Iterator[Row]:
    plan = make_plan("dsr", open_corpus(), CELLS)
    ours, peer = (
        best_of(1, partial(run_procedure, plan, subject, [0], Workers(1)))
        for subject in (Subject(), Subject.of(CandidateSource(str(PEER), timeout=600), fill=True))
    )
    work = f"{len(plan.cells)} cells of the DSR experiment, 15,300 trials each"
    yield Row(work, "procedure", ours, "scikit-learn candidate", peer, 3)

    seconds = best_of(1, full_run, clock=perf_counter)
    work = "The full DSR experiment, two workers"
    yield Row(work, "command", seconds, "5 minutes", FULL_RUN_SECONDS, 1)
