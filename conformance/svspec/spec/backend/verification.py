"""The handset selector, mean subtraction, scores, decisions, and the whole chain of them."""

from collections.abc import Iterator

from svspec.spec.backend.models import (
    FRAMES,
    draw_frames,
    draw_model,
    model_arguments,
    model_fields,
    unstacked,
)
from svspec.spec.backend.transformation import draw_affine
from svspec.spec.clauses import CONSEQUENCE, DECISION, paper
from svspec.spec.draw import Draw
from svspec.spec.fields import Array, Values, integers, reals
from svspec.spec.properties import Caller, Expectation
from svspec.spec.tolerance import within
from svspec.spec.topic import Topic
from svspec_ref.backend import verification
from svspec_ref.backend.gmm import Gmm
from svspec_ref.backend.transformation import Affine

topic = Topic("backend")

topic.variant(
    "score",
    {
        "sum": "log p(Y | M) is the sum over frames, as both papers print it",
        "mean": "the score is divided by the number of frames",
    },
)
topic.clause(
    "selector.most-likely",
    "The selected handset has the greatest sum of log densities over the utterance.",
    paper("DSR paper, eq. 4"),
    "dsr-4",
)
topic.clause("selector.tie", "Of equally likely handsets the first is selected.", DECISION, "dsr-4")
topic.clause(
    "cms.mean",
    "Cepstral mean subtraction takes each coefficient's mean over the utterance from it.",
    paper("coder paper, section 4.3"),
)
topic.clause(
    "score.ratio",
    "A score is the utterance's log-likelihood under the speaker minus that under the background.",
    paper("DSR paper, eq. 9; coder paper, eq. 4"),
    "dsr-9",
    "coder-4",
)
topic.clause(
    "score.independence",
    "A score does not depend on the other utterances and speakers that are scored with it.",
    CONSEQUENCE,
    "dsr-9",
)
topic.clause(
    "decision.threshold",
    "A claim is accepted if its score is larger than the threshold, and rejected if smaller.",
    paper("DSR paper, section 2"),
)
topic.clause("decision.tie", "A score equal to the threshold is rejected.", DECISION)
topic.clause(
    "chain.verification",
    "The handset is selected on the distorted frames, and both models score the transformed ones.",
    paper("DSR paper, section 5.5"),
    "dsr-1",
    "dsr-4",
    "dsr-9",
)
topic.clause("chain.fresh-state", "Nothing of one utterance carries over to the next.", CONSEQUENCE)
topic.clause(
    "verification.refusal",
    "An utterance without frames, lengths that do not add up to the frames, and NaN are refused.",
    DECISION,
)

SCORE = within(1e-9, 1e-3)
HANDSETS = model_fields("handset_", "each handset's model Γ_k", "H G")
BACKGROUND = model_fields("background_", "the background model", "B")
THRESHOLD = reals("threshold", "", "the decision threshold")


def _stack(draw: Draw, prefix: str, count: int, dimensions: int) -> dict[str, Array]:
    components = draw.integer(2, 4)
    return model_arguments(prefix, [draw_model(draw, components, dimensions) for _ in range(count)])


def _selector_inputs(draw: Draw) -> Values:
    frames = draw_frames(draw)
    return {"frames": frames} | _stack(draw, "handset_", draw.integer(2, 6), frames.shape[1])


def _scoring_inputs(draw: Draw) -> Values:
    lengths, dimensions = draw.integers(draw.integer(2, 4), 1, 12), draw.integer(1, 12)
    return {
        "frames": draw.reals((int(lengths.sum()), dimensions), -3, 3),
        "lengths": lengths,
        **_stack(draw, "speaker_", draw.integer(2, 5), dimensions),
        **model_arguments("background_", draw_model(draw, 5, dimensions)),
    }


def _claim_inputs(draw: Draw) -> Values:
    given = _selector_inputs(draw)
    count, dimensions = len(given["handset_weights"]), given["frames"].shape[1]
    return {
        **given,
        **draw_affine(draw, (count, dimensions), "handset_"),
        **model_arguments("speaker_", draw_model(draw, 3, dimensions)),
        **model_arguments("background_", draw_model(draw, 5, dimensions)),
        "threshold": draw.real(-1, 1),
    }


@topic.operation(
    [FRAMES, *HANDSETS], [integers("handset", "", "k*, counted from 0")], inputs=_selector_inputs
)
def select_handset(
    frames: Array, handset_weights: Array, handset_means: Array, handset_variances: Array
) -> int:
    """Give the handset most likely to have produced an utterance.

    k* = argmax_k Σ_t log p(y_t | Γ_k). The lowest index wins a tie.
    """
    handsets = unstacked(handset_weights, handset_means, handset_variances)
    return verification.select_handset(frames, handsets)


@topic.operation(
    [FRAMES],
    [reals("centred", "T D", "the frames less their mean", within(1e-9, 1e-4))],
    inputs=lambda draw: {"frames": draw_frames(draw)},
)
def subtract_mean(frames: Array) -> Array:
    """Apply cepstral mean subtraction to an utterance.

    Each column loses its own mean over all frames. Variances are left alone.
    """
    return verification.subtract_mean(frames)


@topic.operation(
    [
        reals("frames", "T D", "the frames of U utterances, laid end to end"),
        integers("lengths", "U", "the number of frames in each utterance"),
        *model_fields("speaker_", "each speaker's model", "S M"),
        *BACKGROUND,
    ],
    [reals("scores", "U S", "s(Y) in nats for each utterance and speaker", SCORE)],
    inputs=_scoring_inputs,
)
def normalized_scores(
    frames: Array,
    lengths: Array,
    speaker_weights: Array,
    speaker_means: Array,
    speaker_variances: Array,
    background_weights: Array,
    background_means: Array,
    background_variances: Array,
    *,
    score: str = "sum",
) -> Array:
    """Score every utterance against every speaker.

    s(Y) = Σ_t log p(y_t | M_s) − Σ_t log p(y_t | M_b) over the frames of Y. That is the
    default; under the variant score=mean it is divided by their number.
    """
    speakers = unstacked(speaker_weights, speaker_means, speaker_variances)
    background = Gmm(background_weights, background_means, background_variances)
    per_frame = score == "mean"
    return verification.normalized_scores(
        frames, lengths, speakers, background, per_frame=per_frame
    )


@topic.operation(
    [reals("scores", "N", "normalized scores"), THRESHOLD],
    [integers("accepted", "N", "1 to accept and 0 to reject")],
    inputs=lambda draw: {"scores": draw.reals(8, -2, 2), "threshold": draw.real(-1, 1)},
)
def decide(scores: Array, threshold: float) -> Array:
    """Accept each claim whose score is larger than the threshold.

    An equal score is rejected. NaN is refused.
    """
    return verification.accept(scores, threshold)


@topic.operation(
    [
        FRAMES,
        *HANDSETS,
        reals("handset_scale", "H D", "the diagonal of each handset's A"),
        reals("handset_bias", "H D", "each handset's b"),
        *model_fields("speaker_", "the claimed speaker's model"),
        *BACKGROUND,
        THRESHOLD,
    ],
    [
        integers("handset", "", "k*, counted from 0"),
        reals("score", "", "s(Y) in nats", SCORE),
        integers("accepted", "", "1 to accept and 0 to reject"),
    ],
    inputs=_claim_inputs,
)
def verify_claim(
    frames: Array,
    handset_weights: Array,
    handset_means: Array,
    handset_variances: Array,
    handset_scale: Array,
    handset_bias: Array,
    speaker_weights: Array,
    speaker_means: Array,
    speaker_variances: Array,
    background_weights: Array,
    background_means: Array,
    background_variances: Array,
    threshold: float,
    *,
    score: str = "sum",
) -> tuple[int, float, bool]:
    """Run the whole back end on one utterance and one claimed speaker.

    This is select_handset, transform_affine with that handset's parameters, normalized_scores of
    the result, and decide, through the candidate's own wiring.
    """
    outcome = verification.verify(
        frames,
        unstacked(handset_weights, handset_means, handset_variances),
        [Affine(*each) for each in zip(handset_scale, handset_bias, strict=True)],
        Gmm(speaker_weights, speaker_means, speaker_variances),
        Gmm(background_weights, background_means, background_variances),
        threshold=threshold,
        per_frame=score == "mean",
    )
    return outcome.handset, outcome.score, outcome.accepted


@topic.property("score.independence", ["normalized_scores"], inputs=_scoring_inputs)
def score_ignores_its_batch(candidate: Caller, given: Values) -> Iterator[Expectation]:
    """The last utterance and the last speaker, scored alone, keep their score."""
    together = candidate.call("normalized_scores", given)["scores"]
    last = {name: given[name][-1:] for name in given if name.startswith(("speaker_", "lengths"))}
    frames = given["frames"][-given["lengths"][-1] :]
    alone = candidate.call("normalized_scores", {**given, **last, "frames": frames})["scores"]
    yield Expectation("scores", alone, together[-1:, -1:], SCORE)
