"""DET points and equal error rates."""

from collections.abc import Iterator

import numpy as np

from svspec.spec.clauses import CONSEQUENCE, DECISION, paper
from svspec.spec.draw import Draw
from svspec.spec.fields import Array, Values, integers, reals
from svspec.spec.properties import Caller, Expectation
from svspec.spec.tolerance import within
from svspec.spec.topic import Topic
from svspec_ref.backend import error_rates
from svspec_ref.backend.error_rates import Convention

topic = Topic("backend")

topic.variant(
    "eer",
    {
        "interpolated": "where straight lines between the DET points cross miss = false alarm",
        "nearest": "the mean of both rates at the DET point where they differ least",
        "convex-hull": "where the convex hull of the DET points crosses miss = false alarm",
    },
)
topic.clause(
    "det.points",
    "The DET points run from accepting every trial to rejecting every trial, one distinct score "
    "at a time.",
    DECISION,
)
topic.clause(
    "eer.convention",
    "The pooled EER is read off the DET points by the declared convention, as a fraction.",
    DECISION,
)
topic.clause(
    "eer.separated",
    "If every target scores above every impostor, the EER is 0, however few or close the scores.",
    paper("DSR paper, section 5.3"),
)
topic.clause(
    "eer.ties", "Tied scores are accepted or rejected together, whatever their order.", CONSEQUENCE
)
topic.clause(
    "eer.ranks", "The EER depends on the order of the scores and not on their scale.", CONSEQUENCE
)
topic.clause(
    "eer.per-speaker",
    "The per-speaker EER is the plain mean of EERs found with a threshold for each speaker.",
    paper("coder paper, sections 4.2 and 4.3"),
)
topic.clause(
    "eer.refusal",
    "A NaN score, and a pool or speaker without target or without impostor scores, are refused.",
    DECISION,
)

RATE = within(1e-9, 2e-6)
SCORES = [
    reals("targets", "N", "scores of true claims, in any order; infinities are allowed"),
    reals("impostors", "I", "scores of false claims, likewise"),
]
EER = reals("eer", "", "a fraction from 0 to 1, not a percentage", RATE)


def _scores(draw: Draw) -> dict[str, Array]:
    """Draw overlapping scores on a grid coarse enough for ties."""
    return {
        "targets": draw.integers(draw.integer(3, 20), -6, 14) / 4,
        "impostors": draw.integers(draw.integer(3, 40), -12, 6) / 4,
    }


def _speakers_scores(draw: Draw) -> Values:
    given = _scores(draw)
    for kind in ("target", "impostor"):
        rest = draw.integers(len(given[f"{kind}s"]) - 3, 0, 2)
        given[f"{kind}_speakers"] = np.append(rest, [2, 0, 1])
    return given


@topic.operation(
    SCORES,
    [
        reals("miss", "P", "the share of targets rejected, rising from 0 to 1", RATE),
        reals("false_alarm", "P", "the share of impostors accepted, falling from 1 to 0", RATE),
    ],
    inputs=_scores,
)
def det_points(targets: Array, impostors: Array) -> tuple[Array, Array]:
    """Give the points of the detection error trade-off.

    The first point accepts every trial. Then, for each distinct score in rising order, one point
    rejects the trials with that score or less. None is thinned out, so P is the number of distinct
    scores plus 1.
    """
    return error_rates.det_points(targets, impostors)


@topic.operation(SCORES, [EER], inputs=_scores)
def equal_error_rate(
    targets: Array, impostors: Array, *, eer: Convention = "interpolated"
) -> float:
    """Give the EER of all trials under one threshold.

    By default it is where straight lines between the points of det_points cross
    miss = false_alarm. The variants are eer=nearest (the mean of both rates at the point where they
    differ least, the earlier point winning a tie) and eer=convex-hull.
    """
    return error_rates.equal_error_rate(targets, impostors, convention=eer)


@topic.operation(
    [
        *SCORES,
        integers("target_speakers", "N", "the claimed speaker of each target score, as any number"),
        integers("impostor_speakers", "I", "the claimed speaker of each impostor score"),
    ],
    [EER],
    inputs=_speakers_scores,
)
def per_speaker_eer(
    targets: Array,
    impostors: Array,
    target_speakers: Array,
    impostor_speakers: Array,
    *,
    eer: Convention = "interpolated",
) -> float:
    """Give the mean over claimed speakers of each one's own equal_error_rate.

    Every speaker counts the same, however many trials they have.
    """
    speakers = np.union1d(target_speakers, impostor_speakers)
    return error_rates.per_speaker_equal_error_rate(
        [targets[target_speakers == speaker] for speaker in speakers],
        [impostors[impostor_speakers == speaker] for speaker in speakers],
        convention=eer,
    )


@topic.property("eer.ranks", ["equal_error_rate"], inputs=_scores)
def eer_depends_on_ranks_alone(candidate: Caller, given: Values) -> Iterator[Expectation]:
    """Cubing every score, scaling it down and listing the trials backwards changes nothing."""
    plain = candidate.call("equal_error_rate", given)["eer"]
    warped = {name: scores[::-1] ** 3 / 1024 for name, scores in given.items()}
    yield Expectation("eer", candidate.call("equal_error_rate", warped)["eer"], plain, RATE)
