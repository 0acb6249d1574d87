"""spafe's cepstral recursion as a candidate: ``svspec check examples/spafe_candidate.py``.

spafe takes a leading 1 and returns c(0) first. This converts those conventions and repairs
nothing. spafe_candidate.toml lists the clauses that it fails, and why.
"""

from importlib.metadata import version

import numpy as np
from spafe.features.lpc import lpc2lpcc

NAME = "spafe"
VERSION = version("spafe")


def lpc_to_cepstrum(predictor):
    # Its documented formula is eq. 1 with a predictor's signs. It needs a slot for each
    # coefficient, so a long predictor is asked for more cepstra than are kept.
    return lpc2lpcc(np.append(1.0, predictor), 1.0, nceps=max(13, 1 + len(predictor)))[1:13]
