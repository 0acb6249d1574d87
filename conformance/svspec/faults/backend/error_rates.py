"""Wrong DET points and error rates."""

import numpy as np

from svspec.faults.registry import fault
from svspec.spec.backend.error_rates import det_points, equal_error_rate
from svspec.spec.fields import Array


@fault("det_points", "det.points")
def hit_rate_for_miss_rate(targets: Array, impostors: Array) -> tuple[Array, Array]:
    """The hit rate in place of the miss rate."""
    miss, false_alarm = det_points(targets, impostors)
    return 1 - miss, false_alarm


@fault("equal_error_rate", "eer.convention")
def eer_in_percent(targets: Array, impostors: Array) -> float:
    """A percentage in place of a fraction."""
    return 100 * equal_error_rate(targets, impostors)


@fault("equal_error_rate", "eer.convention")
def larger_of_two_rates(targets: Array, impostors: Array) -> float:
    """The larger of the two rates at the nearest DET point."""
    miss, false_alarm = det_points(targets, impostors)
    return float(np.maximum(miss, false_alarm)[np.abs(miss - false_alarm).argmin()])


@fault("equal_error_rate", "eer.convention")
def nearest_point_undeclared(targets: Array, impostors: Array) -> float:
    """The nearest DET point; if that is meant, declare the variant eer=nearest."""
    return equal_error_rate(targets, impostors, eer="nearest")


@fault("equal_error_rate", "eer.convention")
def convex_hull_undeclared(targets: Array, impostors: Array) -> float:
    """The convex hull; if that is meant, declare the variant eer=convex-hull."""
    return equal_error_rate(targets, impostors, eer="convex-hull")


@fault("equal_error_rate", "eer.separated")
def mean_of_four_rates(targets: Array, impostors: Array) -> float:
    """The mean of both rates at the two DET points around the crossing."""
    miss, false_alarm = det_points(targets, impostors)
    after = np.argmax(miss >= false_alarm)
    return float((miss + false_alarm)[after - 1 : after + 1].sum() / 4)


@fault("equal_error_rate", "eer.separated")
def eer_from_hit_rate(targets: Array, impostors: Array) -> float:
    """The hit rate in place of the miss rate."""
    miss, false_alarm = det_points(targets, impostors)
    return float((1 - miss + false_alarm)[np.abs(miss - false_alarm).argmin()] / 2)


@fault("equal_error_rate", "eer.ties")
def ties_ranked_by_order(targets: Array, impostors: Array) -> float:
    """Tied scores ranked by their order in the input."""
    ranks = np.concatenate([targets, impostors]).argsort(kind="stable").argsort().astype(float)
    return equal_error_rate(ranks[: len(targets)], ranks[len(targets) :])


@fault("equal_error_rate", "eer.ranks")
def thresholds_on_a_grid(targets: Array, impostors: Array) -> float:
    """Thresholds on a fixed grid in place of one at each score."""
    return equal_error_rate(targets.round(2), impostors.round(2))


@fault("equal_error_rate", "eer.refusal")
def nan_scores_dropped(targets: Array, impostors: Array) -> float:
    """NaN scores dropped in silence."""
    return equal_error_rate(targets[~np.isnan(targets)], impostors[~np.isnan(impostors)])


@fault("per_speaker_eer", "eer.per-speaker")
def speakers_pooled(targets: Array, impostors: Array, **_speakers: Array) -> float:
    """One threshold for all speakers in place of one for each."""
    return equal_error_rate(targets, impostors)


@fault("det_points", "det.points")
def straight_runs_thinned(targets: Array, impostors: Array) -> tuple[Array, Array]:
    """Points on a straight run dropped, as is usual for plotting."""
    points = np.array(det_points(targets, impostors))
    bends = np.abs(np.diff(points, 2)).max(axis=0) > 1e-12
    miss, false_alarm = points[:, [True, *bends, True]]
    return miss, false_alarm


@fault("equal_error_rate", "eer.convention")
def miss_rate_alone(targets: Array, impostors: Array) -> float:
    """The miss rate alone at the crossing, which moves in steps of one target."""
    miss, false_alarm = det_points(targets, impostors)
    return float(miss[np.argmax(miss >= false_alarm)])


@fault("equal_error_rate", "eer.convention")
def better_of_two_points(targets: Array, impostors: Array) -> float:
    """The point with the lower total error of the two around the crossing."""
    miss, false_alarm = det_points(targets, impostors)
    after = np.argmax(miss >= false_alarm)
    return float((miss + false_alarm)[after - 1 : after + 1].min() / 2)


@fault("equal_error_rate", "eer.separated")
def scores_read_as_float32(targets: Array, impostors: Array) -> float:
    """Scores rounded to float32; if that is meant, declare the precision."""
    return equal_error_rate(targets.astype(np.float32), impostors.astype(np.float32))
