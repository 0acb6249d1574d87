"""Any bytes decode, with no read outside an array, and anything else is refused."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from svspec_ref.coder.g729 import decoder as g729
from svspec_ref.coder.g7231 import decoder as g7231
from tests.support import REPOSITORY

#: The decoder, bytes a frame, the greatest kind or flag, that of speech, and samples a frame.
CODECS = {"g729": (g729.decode, 10, 3, 1, 80), "g7231": (g7231.decode, 24, 1, 0, 240)}
codecs = pytest.mark.parametrize("codec", CODECS)


def decodes(codec, frames, marks):
    decode, *_, samples = CODECS[codec]
    decoded = decode(frames, marks)
    assert decoded.excitation.shape == (len(frames), samples)
    assert (np.diff(decoded.lsf[decoded.speech, :9].astype(int)) >= 252).all()


@codecs
@given(data=st.data())
def test_any_bytes_decode(codec, data):
    _, width, greatest, *_ = CODECS[codec]
    count = data.draw(st.integers(0, 40))
    marks = data.draw(arrays(int, count, elements=st.integers(0, greatest)))
    decodes(codec, data.draw(arrays(np.uint8, (count, width))), marks)


@codecs
@pytest.mark.parametrize("held", [1, 8])
def test_any_long_stream_decodes(codec, held):
    """Frames that are held for a while drive the predictors to their extremes."""
    _, width, greatest, speech, _ = CODECS[codec]
    random = np.random.default_rng(held)
    constant = np.repeat(np.arange(256)[:, None], width, axis=1)
    frames = np.vstack([constant, random.integers(0, 256, (10_000, width))]).repeat(held, axis=0)
    for share in (0, 0.1, 0.9):
        others = random.integers(0, greatest + 1, len(frames))
        decodes(codec, frames, np.where(random.random(len(frames)) < share, others, speech))


@pytest.mark.skipif("NUMBA_BOUNDSCHECK" in os.environ, reason="this is that run")
def test_no_index_is_out_of_bounds(tmp_path):
    # The cache does not record whether its code checks bounds, so this run needs its own.
    checking = {**os.environ, "NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", __file__]
    run = subprocess.run(command, cwd=REPOSITORY, env=checking, capture_output=True, check=False)
    assert run.returncode == 0, run.stdout.decode(errors="replace")
    assert list(tmp_path.rglob("*build_excitation*"))


@codecs
def test_bad_input_is_refused(codec):
    decode, width, greatest, *_ = CODECS[codec]
    frames, marks = np.zeros((2, width), int), np.zeros(2, int)
    for arguments, reason in [
        ((frames[:, 1:], marks), "frames has shape"),
        ((frames.ravel(), marks), "frames has shape"),
        ((frames, marks[1:]), "has shape"),
        ((frames + 0.5, marks), "whole numbers"),
        ((frames + 256, marks), "out of range"),
        ((frames, marks + greatest + 1), "out of range"),
    ]:
        with pytest.raises(ValueError, match=reason):
            decode(*arguments)


@codecs
def test_type_and_layout_of_the_input_do_not_matter(codec):
    decode, width, _, speech, _ = CODECS[codec]
    frames, marks = np.random.default_rng(0).integers(0, 256, (9, width)), np.full(9, speech)
    unusual = np.asfortranarray(frames, np.uint8)
    unusual.flags.writeable = False
    expected = decode(frames, marks).excitation
    assert np.array_equal(decode(unusual, marks.astype(bool)).excitation, expected)
