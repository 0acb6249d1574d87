"""A property for any whole chain: it keeps to the reference through a long utterance.

Stored cases are short, so none shows state that is dropped between blocks of 1,024 frames, or a
buffer that ends after ten seconds. Here a short stored input is repeated.
"""

from collections.abc import Callable, Iterator

import numpy as np

from svspec.spec.draw import Draw
from svspec.spec.fields import Values
from svspec.spec.properties import Caller, Expectation
from svspec.spec.topic import Topic

FRAMES = 1100


def declare_long_input(
    topic: Topic,
    name: str,
    clause: str,
    inputs: Callable[[Draw], Values] | None = None,
    **rows_a_frame: int,
) -> None:
    """Declare it for the operation ``name``, repeating the arguments in ``rows_a_frame``."""
    operation = next(each for each in topic.operations if each.name == name)

    def check(candidate: Caller, given: Values) -> Iterator[Expectation]:
        """Repeated to 1,100 frames, the input still gives the reference's answer."""
        arguments = dict(given)
        for key, rows in rows_a_frame.items():
            arguments[key] = np.resize(given[key], (FRAMES * rows, *given[key].shape[1:]))
        got = candidate.call(name, arguments)
        choices = {variant: candidate.variant(variant) for variant in operation.variants}
        answer = operation.reference(**arguments, **choices)
        answers = answer if isinstance(answer, tuple) else (answer,)
        for output, expected in zip(operation.outputs, answers, strict=True):
            assert output.tolerance
            yield Expectation(output.name, got[output.name], expected, output.tolerance)

    check.__name__ = f"{name}_of_a_long_input"
    topic.property(clause, [name], inputs=inputs or operation.inputs, examples=1)(check)
