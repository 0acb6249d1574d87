"""Train the papers' models through a candidate's operations.

The model sizes are the papers'. They are silent on the other settings, which are our decisions.
Whatever is given by handset is a mapping from its name to its frames, and keeps that order.
"""

import hashlib
from collections.abc import Mapping

import numpy as np

from svspec.formats.layouts import HANDSETS
from svspec.spec.backend.models import model_arguments, model_from
from svspec.spec.properties import Caller
from svspec_ref.arrays import Frames
from svspec_ref.backend.gmm import Gmm
from svspec_ref.backend.transformation import Affine, Gated

#: The handset of enrolment, whose speech counts as clean.
CLEAN = HANDSETS[-1]

SPEAKER_COMPONENTS, BACKGROUND_COMPONENTS = 32, 64
HANDSET_COMPONENTS, CLEAN_COMPONENTS = 64, 2
#: The handset models and the transformations come from the first so many customers' enrolment.
HANDSET_SPEAKERS = 10

#: The arguments of ``gmm_fit``. The floor is far below any variance of either paper's cepstra.
EM = {"iterations": 10, "minimum_gain": 1e-3, "variance_floor": 1e-4, "minimum_occupancy": 1e-3}
TRANSFORMATION_ITERATIONS = 5


def seed_for(seed: int, *purpose: object) -> int:
    """Return the seed of one random step, which depends on no other step and on no worker."""
    digest = hashlib.sha256(" ".join(map(str, (seed, *purpose))).encode()).digest()
    return int.from_bytes(digest[:4], "little") >> 1


def train_gmm(candidate: Caller, frames: Frames, components: int, seed: int) -> Gmm:
    """Return a maximum-likelihood model from the candidate's own random start."""
    arguments = {"frames": frames, "components": components, "seed": seed, **EM}
    return model_from(candidate.call("gmm_fit", arguments))


def train_handset_models(candidate: Caller, speech: Mapping[str, Frames], seed: int) -> list[Gmm]:
    """Return the selector's model Γ_k of each handset (DSR paper, eq. 4)."""
    return [
        train_gmm(candidate, frames, HANDSET_COMPONENTS, seed_for(seed, "handset", handset))
        for handset, frames in speech.items()
    ]


def train_affine(
    candidate: Caller, speech: Mapping[str, Frames], order: int, seed: int
) -> list[Affine]:
    """Return the DSR paper's ST0 or ST1 for each handset. senh gets the identity."""
    common = _estimation_arguments(candidate, speech, order, seed)
    zeros = np.zeros(speech[CLEAN].shape[1])
    return [
        Affine(scale=zeros + 1, bias=zeros)
        if handset == CLEAN
        else Affine(**candidate.call("estimate_affine", {"frames": frames, **common}))
        for handset, frames in speech.items()
    ]


def train_gated(
    candidate: Caller, speech: Mapping[str, Frames], order: int, branches: int, seed: int
) -> list[Gated]:
    """Return the coder paper's FT0, FT1 or FT2 with K ``branches``. senh gets the identity."""
    common = _estimation_arguments(candidate, speech, order, seed)
    transformations = []
    for handset, frames in speech.items():
        gates = train_gmm(candidate, frames, branches, seed_for(seed, "gates", handset))
        zeros = np.zeros_like(gates.means)
        found = {"alpha": zeros, "beta": zeros + 1, "gamma": zeros}
        if handset != CLEAN:
            arguments = {"frames": frames, **common, **model_arguments("gate_", gates)}
            found = candidate.call("estimate_gated", arguments)
        transformations.append(Gated(**found, gates=gates))
    return transformations


def _estimation_arguments(
    candidate: Caller, speech: Mapping[str, Frames], order: int, seed: int
) -> dict[str, object]:
    clean = train_gmm(candidate, speech[CLEAN], CLEAN_COMPONENTS, seed_for(seed, "clean"))
    return {**model_arguments("", clean), "order": order, "iterations": TRANSFORMATION_ITERATIONS}
