"""pysptk's LP analysis as a candidate: ``svspec check examples/pysptk_candidate.py``.

pysptk puts the gain first and uses the signs of A(z) = 1 + Σ. This converts those conventions and
repairs nothing. pysptk_candidate.toml lists the clauses that it fails, and why.
"""

import numpy as np
import pysptk

NAME = "pysptk"
VERSION = pysptk.__version__


def lpc_to_cepstrum(predictor):
    return pysptk.lpc2c(np.append(1.0, -predictor), order=12)[1:]


def autocorrelation(windowed, order):
    return pysptk.acorr(windowed, order)


def levinson_durbin(autocorrelation):
    solution = pysptk.levdur(autocorrelation)
    return -solution[1:], solution[0] ** 2


def lsf_to_lpc(lsf):
    return -pysptk.lsp2lpc(np.append(1.0, lsf))[1:]


def lp_window_hamming(segment):
    return segment * pysptk.hamming(180, normalize=0)
