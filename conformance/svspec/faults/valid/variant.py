"""How a valid variant is made: the reference with some of its inner steps done another way."""

import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias
from unittest.mock import patch

from svspec.candidates.python import PythonCandidate
from svspec.candidates.reference import reference_implementation
from svspec.spec.catalogue import catalogue
from svspec.spec.tolerance import Precision
from svspec.spec.topic import Operation

Function: TypeAlias = Callable[..., Any]

#: The profiles that share LP analysis. The decoders are integer-exact, and so cannot vary.
LP_PROFILES = ("lpcc", "g729", "g7231")


@dataclass(frozen=True)
class ValidVariant:
    """A correct implementation whose answers are not the reference's to the last bit."""

    kind: str
    description: str
    profiles: tuple[str, ...]
    precision: Precision = "float64"
    #: What stands in for a function of the reference, wherever that is called from Python.
    substitutes: Mapping[Function, Function] = field(default_factory=dict)
    #: Makes each call, as in ``around(operation, function, **arguments)``.
    around: Function = lambda _operation, function, **arguments: function(**arguments)

    def candidate(self, profile: str) -> PythonCandidate:
        """Return the variant as a candidate. The reference is changed only during its calls."""
        implementation = reference_implementation([profile], name=self.kind)
        implementation.PRECISION = self.precision
        patches = [
            patch.object(module, name, substitute)
            for module_name, module in list(sys.modules.items())
            if module_name.startswith(("svspec_ref.", "svspec.spec."))
            for name, value in vars(module).items()
            for original, substitute in self.substitutes.items()
            if value is original
        ]

        def call(operation: Operation, function: Function, /, **arguments: Any) -> Any:
            with ExitStack() as stack:
                for each in patches:
                    stack.enter_context(each)
                return self.around(operation, function, **arguments)

        for name, operation in catalogue([profile]).operations.items():
            setattr(implementation, name, partial(call, operation, getattr(implementation, name)))
        return PythonCandidate(implementation, profiles=[profile])
