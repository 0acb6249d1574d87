"""The second step: train one set of models. It is given customers' enrolment speech alone."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from svspec.experiments import training
from svspec.experiments.plan import Preparation
from svspec.experiments.training import CLEAN, HANDSET_SPEAKERS, seed_for, train_gmm
from svspec.formats.codebooks import Codebooks, substitute_codebooks
from svspec.formats.layouts import Row
from svspec.spec.properties import Caller
from svspec_ref.arrays import Frames, Reals
from svspec_ref.backend.gmm import Gmm
from svspec_ref.backend.transformation import Affine, Gated

#: By handset, each customer's utterances. Only senh has all customers.
Enrolment = Mapping[str, Sequence[Sequence[Frames]]]


@dataclass(frozen=True)
class System:
    """The models of one preparation and seed. Lists by handset are in the selector's order."""

    speakers: list[Gmm]
    background: Gmm
    handsets: list[Gmm]
    transformations: dict[str, Sequence[Affine | Gated]]
    #: In Condition C, c1 and c2 of the first customer at each stage, for the DSR paper's Figure 1.
    sample: dict[str, Frames]


def train_system(
    preparation: Preparation,
    transformations: Sequence[str],
    enrolment: Enrolment,
    seed: int,
    caller: Caller,
) -> System:
    """DSR paper, sections 5.3 and 5.4; coder paper, section 4.2."""
    needed = enrolment if transformations else {CLEAN: enrolment[CLEAN]}
    speech = _prepared(caller, preparation, needed, seed)
    speakers = [
        train_gmm(caller, frames, training.SPEAKER_COMPONENTS, seed_for(seed, "speaker", number))
        for number, frames in enumerate(speech[CLEAN])
    ]
    everyone = np.concatenate(speech[CLEAN])
    background = train_gmm(
        caller, everyone, training.BACKGROUND_COMPONENTS, seed_for(seed, "background")
    )

    pooled = {handset: np.concatenate(each[:HANDSET_SPEAKERS]) for handset, each in speech.items()}
    handsets = training.train_handset_models(caller, pooled, seed) if transformations else []
    estimated = {name: _estimate(caller, name, pooled, seed) for name in transformations}

    sample = {}
    if preparation.alpha:
        plain = np.concatenate(enrolment[CLEAN][0])
        stages = {
            "unquantized": plain,
            "quantized": quantize(caller, plain, preparation.front_end),
            preparation.treatment: speech[CLEAN][0],
        }
        sample = {stage: frames[:, :2] for stage, frames in stages.items()}
    return System(speakers, background, handsets, estimated, sample)


@cache
def codebooks_of(front_end: Row) -> Codebooks:
    """Return the six codebooks of 64, which were trained on speakers of no corpus."""
    return substitute_codebooks("paper" if front_end == ("on",) else "paper-no-lms")


def quantize(caller: Caller, frames: Frames, front_end: Row) -> Frames:
    """Return Q(x), as the server has it."""
    codebooks = codebooks_of(front_end).arguments
    indices = caller.call("vq_encode", {"features": frames, **codebooks})
    quantized: Frames = caller.call("vq_decode", indices | codebooks)["features"]
    if quantized.shape != frames.shape:
        raise ValueError(f"vq_decode gave {quantized.shape[1]} features, not {frames.shape[1]}")
    return quantized


def subtract_means(caller: Caller, utterances: Sequence[Frames]) -> Frames:
    """Return the utterances end to end, each less its own mean."""
    return np.concatenate(
        [caller.call("subtract_mean", {"frames": y})["centred"] for y in utterances]
    )


def _prepared(
    caller: Caller, preparation: Preparation, enrolment: Enrolment, seed: int
) -> dict[str, list[Frames]]:
    """Return each customer's training vectors, by handset."""
    deviations = _deviations(caller, preparation, enrolment[CLEAN]) if preparation.alpha else None

    def prepare(utterances: Sequence[Frames], noise_seed: int) -> Frames:
        if preparation.treatment == "CMS":
            return subtract_means(caller, utterances)
        frames = np.concatenate(utterances)
        if deviations is None:
            return frames
        quantized = quantize(caller, frames, preparation.front_end)
        arguments = {"quantized": quantized, "deviations": deviations, "seed": noise_seed}
        return np.asarray(caller.call("perturb_seeded", arguments)["perturbed"])

    return {
        handset: [prepare(own, seed_for(seed, "noise", handset, n)) for n, own in enumerate(each)]
        for handset, each in enrolment.items()
    }


def _deviations(
    caller: Caller, preparation: Preparation, clean: Sequence[Sequence[Frames]]
) -> Reals:
    """DSR paper, eq. 5 or eqs. 6-8. The background speakers of eq. 6 are the customers."""
    joint = caller.call("joint_codebook", codebooks_of(preparation.front_end).arguments)
    arguments = joint | {"alpha": preparation.alpha}
    if preparation.treatment == "C(I)":
        return np.asarray(caller.call("codeword_deviations", arguments)["deviations"])
    speakers = [np.concatenate(utterances) for utterances in clean]
    arguments |= {"frames": np.concatenate(speakers), "lengths": list(map(len, speakers))}
    return np.asarray(caller.call("data_deviations", arguments)["deviations"])


def _estimate(
    caller: Caller, name: str, speech: Mapping[str, Frames], seed: int
) -> Sequence[Affine | Gated]:
    order, *branches = map(int, re.findall(r"\d+", name))
    if branches:
        return training.train_gated(caller, speech, order, branches[0], seed)
    return training.train_affine(caller, speech, order, seed)
