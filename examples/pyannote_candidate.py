"""pyannote.metrics' DET curve as a candidate: ``svspec check examples/pyannote_candidate.py``.

It takes labelled scores, and lists its points from the highest threshold. This converts those
conventions and repairs nothing. pyannote_candidate.toml lists the clauses that it fails, and why.
"""

from importlib.metadata import version

import numpy as np
from pyannote.metrics.binary_classification import det_curve

NAME = "pyannote.metrics"
VERSION = version("pyannote.metrics")


def det_points(targets, impostors):
    false_alarm, miss, _, _ = _curve(targets, impostors)
    return miss[::-1], false_alarm[::-1]


def equal_error_rate(targets, impostors):
    return _curve(targets, impostors)[3]


def _curve(targets, impostors):
    scores = np.concatenate([targets, impostors])
    return det_curve(np.arange(len(scores)) < len(targets), scores)
