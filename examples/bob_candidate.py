"""bob.measure's EER as a candidate: ``svspec check examples/bob_candidate.py``.

bob.measure takes the impostors first, and gives the mean of both rates where they differ least.
This converts the one, declares the other and repairs nothing. bob_candidate.toml lists the clauses
that it fails, and why.
"""

from importlib.metadata import version

import bob.measure

NAME = "bob.measure"
VERSION = version("bob.measure")
VARIANTS = {"eer": "nearest"}


def equal_error_rate(targets, impostors):
    try:
        return bob.measure.eer(impostors, targets)
    except RuntimeError as refusal:  # its way of declining input
        raise ValueError(refusal) from refusal
