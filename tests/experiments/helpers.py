"""Small plans, and ways to watch or shorten a procedure."""

from dataclasses import dataclass, field

import numpy as np

from svspec.candidates.python import PythonCandidate
from svspec.candidates.source import CandidateSource
from svspec.experiments.assembly import Subject
from svspec.experiments.workers import Workers


@dataclass(frozen=True)
class InProcess(CandidateSource):
    """Spares the start of a child process for each task."""

    implementation: object = None

    def open(self, profiles=None):
        return PythonCandidate(self.implementation)


def subject_of(implementation, *, fill=True):
    return Subject.of(InProcess("candidate", implementation=implementation), fill=fill)


@dataclass(frozen=True)
class Remembering(Workers):
    """Keeps what each stage gave, and does not run a stage that it already has."""

    stages: dict = field(default_factory=dict)

    def run(self, stage, subject, tasks):
        name = stage.split()[-1]
        if name not in self.stages:
            self.stages[name] = super().run(stage, subject, tasks)
        return self.stages[name]

    def keeping(self, *names):
        return Remembering(stages={name: self.stages[name] for name in names})


def all_scores(run):
    by_cell = (run.scores[cell][0] for cell in run.plan.cells)
    return np.concatenate([np.append(each.targets, each.impostors) for each in by_cell])
