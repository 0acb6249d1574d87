"""Serve a Python candidate over the protocol, so that its hang or crash costs only one case."""

import dataclasses
import importlib
import importlib.util
import os
import sys
from pathlib import Path
from typing import IO, Any

from svspec.candidates import protocol
from svspec.candidates.outcomes import Breakdown, Refusal
from svspec.candidates.python import PythonCandidate
from svspec.candidates.source import split_target
from svspec.errors import UserError
from svspec.spec.catalogue import catalogue, find_operation
from svspec.spec.fields import Values


def load(target: str) -> object:
    """Import ``file.py[:object]`` or ``package.module[:object]``. A class is instantiated."""
    location, attribute = split_target(target)
    if location.endswith(".py"):
        path = Path(location).resolve()
        sys.path.insert(0, str(path.parent))
        # A name of its own, as the file may be called like a module that is already loaded.
        specification = importlib.util.spec_from_file_location("svspec_candidate", path)
        assert specification and specification.loader
        module = sys.modules[specification.name] = importlib.util.module_from_spec(specification)
        specification.loader.exec_module(module)
    else:
        sys.path.insert(0, str(Path.cwd()))
        module = importlib.import_module(location)
    found = getattr(module, attribute) if attribute else module
    return found() if isinstance(found, type) else found


def reply_to(request: Values, candidate: PythonCandidate) -> dict[str, Any]:
    """Carry out one request."""
    folder = Path(request["folder"])
    operation = find_operation(request["operation"])
    arguments = {
        each.name: protocol.unpack(request["arguments"][each.name], folder).astype(each.dtype)
        for each in operation.arguments
    }
    try:
        return {"outputs": protocol.pack(candidate.answer(operation, arguments), folder, "output")}
    except Refusal as refusal:
        return {"refused": str(refusal)}
    except Breakdown as breakdown:
        return {"error": breakdown.detail, "cause": breakdown.cause}


def main(target: str) -> None:
    """Serve ``target`` until standard input ends."""
    # Keep both pipes for the protocol. What the candidate prints goes to the log.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    catalogue()  # before the candidate's folder can shadow a module that it imports
    try:
        candidate = PythonCandidate(load(target), name=Path(target).name)
    except Exception as error:
        kind = "" if isinstance(error, UserError) else f"{type(error).__name__}: "
        _send(replies, {"error": f"{kind}{error}"})
        return
    identity = dataclasses.asdict(candidate.identity)
    _send(replies, {"protocol": protocol.VERSION, "files": True, **identity})
    for line in requests:
        request = protocol.parse_message(line) or {}
        _send(replies, {"id": request["id"], **reply_to(request, candidate)})


def _send(replies: IO[bytes], message: Values) -> None:
    replies.write(protocol.format_message(message) + b"\n")
    replies.flush()


if __name__ == "__main__":
    main(sys.argv[1])
