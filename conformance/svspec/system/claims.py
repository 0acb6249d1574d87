"""Decide one claim: section 5.5 of the DSR paper."""

from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from svspec.errors import InputError
from svspec.formats.audio import FULL_SCALE
from svspec.formats.codebooks import Codebooks
from svspec.formats.model_file import Model
from svspec.formats.table import quoted
from svspec.system.front_end import open_front_end
from svspec.system.scoring import Scorer
from svspec_ref.arrays import Reals

#: A resampler may overshoot full scale, but by this much samples are on some other scale.
_LARGEST_SAMPLE = 16 * FULL_SCALE


@dataclass(frozen=True)
class Decision:
    """The answer to a claim. It is true if the claim is accepted."""

    accepted: bool
    #: Why not, or empty.
    reason: str
    speaker: str
    #: With too little speech there is neither a score nor a handset.
    score: float | None
    threshold: float
    handset: str | None
    speech_seconds: float

    def __bool__(self) -> bool:
        return self.accepted


def verify(
    model: Model,
    speaker: str,
    claim: Path | str | Reals,
    *,
    threshold: float | None = None,
    channel: int | None = None,
    codebooks: Codebooks | None = None,
    encoder: str | None = None,
) -> Decision:
    """Decide whether ``speaker`` spoke in a file, or in 8 kHz samples on the 16-bit scale.

    An unknown speaker, and input that does not suit the model, raise ``InputError``.
    """
    if speaker not in model.customers:
        some = get_close_matches(str(speaker), model.customers) or list(model.customers)[:3]
        raise InputError(
            f"speaker {quoted(str(speaker))} is not enrolled; the model has "
            f"{len(model.customers)} customers, such as {', '.join(map(quoted, some))}"
        )
    limits = model.limits if threshold is None else replace(model.limits, threshold=threshold)
    if not np.isfinite(limits.threshold):
        raise InputError("the threshold must be a finite number")
    front_end = open_front_end(model.kind, codebooks, encoder)
    if front_end.codebooks:
        front_end.codebooks.require_digest(model.codebooks.digest if model.codebooks else "none")
    if isinstance(claim, Path | str):
        speech = front_end.of_file(Path(claim), channel)
    else:
        speech = front_end.of_audio(_samples(claim))

    scorer = Scorer(model.handsets, model.background, model.noise, list(model.customers.values()))
    scored, reasons = scorer.decide(speech, limits)
    place = list(model.customers).index(speaker)
    return Decision(
        accepted=not reasons[place],
        reason=reasons[place],
        speaker=speaker,
        score=float(scored.scores[place]) if scored else None,
        threshold=limits.threshold,
        handset=scored.handset if scored else None,
        speech_seconds=speech.seconds,
    )


def _samples(claim: Reals) -> Reals:
    samples = np.asarray(claim, dtype=np.float64)
    if samples.ndim != 1:
        raise InputError(f"samples must be one channel, of shape (N,), not {samples.shape}")
    peak = np.abs(samples).max(initial=0)
    if not peak <= _LARGEST_SAMPLE or 0 < peak < 1:
        raise InputError(f"samples have full scale at ±{FULL_SCALE}, and these reach {peak:g}")
    return samples
