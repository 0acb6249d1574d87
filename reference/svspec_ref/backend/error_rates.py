"""Detection error trade-off and equal error rate.

Both papers report EERs and neither says how it was read off a finite set of trials, so the
conventions here are this project's decision.
"""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np

from svspec_ref.arrays import Integers, Reals, require

Convention: TypeAlias = Literal["interpolated", "nearest", "convex-hull"]


def det_points(targets: Reals, impostors: Reals) -> tuple[Reals, Reals]:
    """Return the miss and false-alarm rates at every threshold that makes a difference.

    A trial is accepted when its score is above the threshold. The first point accepts all trials,
    and each further one puts the threshold on the next distinct score, so ties move together.

    >>> det_points(np.array([1.0, 2.0]), np.array([0.0, 1.0]))
    (array([0. , 0. , 0.5, 1. ]), array([1. , 0.5, 0. , 0. ]))
    """
    targets, impostors = _sorted_scores(targets), _sorted_scores(impostors)
    misses, false_alarms = _error_counts(targets, impostors, np.union1d(targets, impostors))
    return misses / len(targets), false_alarms / len(impostors)


def equal_error_rate(
    targets: Reals, impostors: Reals, *, convention: Convention = "interpolated"
) -> float:
    """Return the EER, as a fraction, of all trials under one threshold (DSR paper, section 5.5).

    ``interpolated``: where straight lines between the DET points cross miss = false alarm.
    ``nearest``: the mean of both rates at the point where they differ least, the lower threshold
    winning a tie. ``convex-hull``: as ``interpolated``, on the convex hull of the points.

    >>> equal_error_rate(np.array([1.0, 2.0]), np.array([0.0, 1.0]))
    0.25
    """
    require(convention in ("interpolated", "nearest", "convex-hull"), "unknown EER convention")
    targets, impostors = _sorted_scores(targets), _sorted_scores(impostors)

    if convention == "convex-hull":
        thresholds = np.union1d(targets, impostors)
        misses, false_alarms = _convex_hull(*_error_counts(targets, impostors, thresholds))
    else:
        thresholds = _scores_near_crossing(targets, impostors)
        misses, false_alarms = _error_counts(targets, impostors, thresholds)

    # Miss rate minus false-alarm rate, scaled to whole numbers so that ties are exact.
    gap = misses * len(impostors) - false_alarms * len(targets)
    miss_rate, false_alarm_rate = misses / len(targets), false_alarms / len(impostors)
    if convention == "nearest":
        nearest = np.argmin(np.abs(gap))
        return float(miss_rate[nearest] + false_alarm_rate[nearest]) / 2
    return float(np.interp(0, gap, miss_rate))


def per_speaker_equal_error_rate(
    targets: Sequence[Reals],
    impostors: Sequence[Reals],
    *,
    convention: Convention = "interpolated",
) -> float:
    """Return the mean of the speakers' own EERs, given each speaker's scores.

    Coder paper, section 4.2: every speaker has a threshold of their own.
    """
    require(len(targets) > 0, "at least one speaker is needed")
    rates = [
        equal_error_rate(own_targets, own_impostors, convention=convention)
        for own_targets, own_impostors in zip(targets, impostors, strict=True)
    ]
    return float(np.mean(rates))


def _sorted_scores(scores: Reals) -> Reals:
    require(np.size(scores) > 0, "an error rate needs target and impostor scores")
    ordered = np.sort(scores, axis=None)
    require(not np.isnan(ordered[-1]), "a score is NaN")  # NaN sorts last
    return ordered


def _error_counts(targets: Reals, impostors: Reals, thresholds: Reals) -> tuple[Integers, Integers]:
    """Count misses and false alarms of sorted scores: accepting all, then at each threshold."""
    misses = np.searchsorted(targets, thresholds, side="right")
    false_alarms = len(impostors) - np.searchsorted(impostors, thresholds, side="right")
    return np.append(0, misses), np.append(len(impostors), false_alarms)


def _scores_near_crossing(targets: Reals, impostors: Reals) -> Reals:
    """Return a few thresholds, among them the two between which the error rates cross.

    Misses only rise and false alarms only fall, so bisection finds them without the whole curve.
    """

    def has_crossed(threshold: float) -> bool:
        misses = targets.searchsorted(threshold, side="right")
        false_alarms = len(impostors) - impostors.searchsorted(threshold, side="right")
        return bool(misses * len(impostors) >= false_alarms * len(targets))

    nearby = []
    for scores in (targets, impostors):
        first_past = bisect_left(scores, True, key=has_crossed)
        nearby.append(scores[max(first_past - 1, 0) : first_past + 1])
    return np.union1d(*nearby)


def _convex_hull(misses: Integers, false_alarms: Integers) -> tuple[Integers, Integers]:
    """Keep the points on the lower-left convex hull, in their order."""
    # Only a point reached by a fall in false alarms and left by a rise in misses can be a corner.
    corner = np.ones(len(misses), dtype=bool)
    corner[1:-1] = (np.diff(false_alarms)[:-1] < 0) & (np.diff(misses)[1:] > 0)

    hull: list[tuple[int, int]] = []
    for x, y in zip(misses[corner].tolist(), false_alarms[corner].tolist(), strict=True):
        while len(hull) >= 2:
            (x0, y0), (x1, y1) = hull[-2:]
            if (x1 - x0) * (y - y0) > (y1 - y0) * (x - x0):
                break
            hull.pop()
        hull.append((x, y))
    points = np.array(hull)
    return points[:, 0], points[:, 1]
