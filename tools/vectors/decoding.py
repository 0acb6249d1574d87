"""What the cases of both decoders are made with."""

import json
from pathlib import Path

import numpy as np

from svspec.spec.catalogue import find_operation
from tools.vectors.authoring import SNAPSHOT, independent


def itu_excerpts(profile):
    """Return the origin of the stored excerpts, and each one's frames and answers by name."""
    path = Path(__file__).parent / profile / "decoder_itu.json"
    stored = json.loads(path.read_text(encoding="utf-8"))
    streams = {
        name: {key: np.array(value) for key, value in arrays.items()}
        for name, arrays in stored["streams"].items()
    }
    return independent(stored["origin"]), streams


def first(count, known):
    return {name: array[:count] for name, array in known.items()}


def arguments(case, known):
    """Pick an operation's arguments from all that is known of a stream."""
    return {field.name: known[field.name] for field in find_operation(case.operation).arguments}


def outputs(case, known):
    return {field.name: known[field.name] for field in find_operation(case.operation).outputs}


def snapshot_of(names, case, name, clauses, description, given):
    """Return a snapshot that judges only some of the outputs."""
    expected = case(name, clauses, description, given).expected
    kept = {output: expected[output] for output in names.split()}
    return case(name, clauses, description, given, kept, SNAPSHOT)


def out_of_range(case, clause, given, limits):
    """Yield a refusal for each argument and value in ``limits``, and one for a missing frame."""
    for name, values in limits.items():
        for value in values:
            spoilt = np.array(given[name])
            spoilt.flat[-1] = value
            label = f"{name}-{'minus-' * (value < 0)}{abs(value)}".replace("_", "-")
            yield case.refusal(label, clause, f"{name} holds {value}.", {**given, name: spoilt})
    lists = [name for name, array in given.items() if np.ndim(array)]
    if len(lists) > 1:
        shorter = {**given, lists[-1]: given[lists[-1]][:-1]}
        yield case.refusal("frame-missing", clause, f"{lists[-1]} is one frame short.", shorter)
