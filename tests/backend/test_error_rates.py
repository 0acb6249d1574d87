import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svspec_ref.backend.error_rates import (
    det_points,
    equal_error_rate,
    per_speaker_equal_error_rate,
)
from tools.vectors.backend.error_rates import CONVENTIONS, exact_eer, paper_sized_scores, points

scores = st.lists(st.integers(-5, 5), min_size=1, max_size=12).map(lambda s: np.array(s, float))


@settings(max_examples=300)
@given(scores, scores)
def test_every_convention_equals_the_exact_count(targets, impostors):
    curve = np.array(points(targets, impostors), dtype=float)
    assert np.column_stack(det_points(targets, impostors)) == pytest.approx(curve)
    for convention in CONVENTIONS:
        exact = exact_eer(targets, impostors, convention)
        if exact is not None:
            got = equal_error_rate(targets, impostors, convention=convention)
            assert got == pytest.approx(float(exact), abs=1e-14)


def test_the_lower_threshold_wins_a_tie_for_nearest():
    # The points (0, 1/2) and (1, 1/2) are equally far from the diagonal.
    assert equal_error_rate(np.array([1.0]), np.array([0.0, 2.0]), convention="nearest") == 0.25


# Percentages from scikit-learn's roc_curve (interpolated), bob.measure 6.1.1 and llreval 0.0.3.
@pytest.mark.parametrize(
    ("convention", "pooled", "per_speaker"),
    [("interpolated", 5.867, 4.47), ("nearest", 5.933, 3.40), ("convex-hull", 5.715, 3.34)],
)
def test_agrees_with_other_tools_at_the_size_of_the_papers(convention, pooled, per_speaker):
    targets, impostors = paper_sized_scores()
    rate = equal_error_rate(targets, impostors, convention=convention)
    assert 100 * rate == pytest.approx(pooled, abs=0.0005)
    groups = np.split(targets, 100), np.split(impostors, 100)
    mean = per_speaker_equal_error_rate(*groups, convention=convention)
    assert 100 * mean == pytest.approx(per_speaker, abs=0.005)
