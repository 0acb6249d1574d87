import numpy as np
import pytest

from svspec.candidates.reference import reference_candidate
from svspec.spec.catalogue import catalogue
from svspec.spec.draw import SeededDraw
from svspec_ref.backend.training import Safeguards, fit


def test_repeated_frames_leave_no_component_empty():
    frames = np.repeat(np.arange(8.0), 50)[:, None]
    generator = np.random.default_rng(0)
    model = fit(frames, 8, Safeguards(1e-3, 1e-3), generator, iterations=3, minimum_gain=0)
    assert np.sort(model.means.ravel()) == pytest.approx(np.arange(8.0))
    assert model.weights == pytest.approx(np.full(8, 1 / 8))


def test_float32_stays_float32_and_close():
    reference = reference_candidate(["backend"])
    for name in ("gmm_log_density", "normalized_scores", "transform_gated"):
        operation = catalogue(["backend"]).operations[name]
        given = operation.inputs(SeededDraw(name))
        narrow = {key: a.astype("f4") if a.dtype.kind == "f" else a for key, a in given.items()}
        (wide,) = reference.call(name, given).values()
        got = operation.reference(**narrow)
        assert got.dtype == np.float32
        assert got == pytest.approx(wide, rel=1e-4, abs=1e-4)
