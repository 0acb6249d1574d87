"""Serve a Python candidate over the protocol, so that its hang or crash costs only one case."""

import dataclasses
import importlib
import importlib.util
import io
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import IO, Any, cast

from svspec import compile_notice
from svspec.candidates import protocol
from svspec.candidates.outcomes import Breakdown, Refusal
from svspec.candidates.python import PythonCandidate, describe
from svspec.candidates.source import split_target
from svspec.errors import UserError
from svspec.spec.catalogue import catalogue, find_operation
from svspec.spec.fields import Values


def load(target: str) -> object:
    """Import a file, a package's folder or a module, then its ``:object``. Instantiate a class."""
    location, attribute = split_target(target)
    if location.endswith(".py") or Path(location, "__init__.py").is_file():
        module = _import_path(Path(location).resolve())
    else:
        sys.path.insert(0, str(Path.cwd()))
        module = importlib.import_module(location)
    found = getattr(module, attribute) if attribute else module
    return found() if isinstance(found, type) else found


def _import_path(path: Path) -> ModuleType:
    """Import a file as part of the package that it lies in, so that relative imports work."""
    top = path.parent if path.name == "__init__.py" else path
    inner: list[str] = []
    while (top.parent / "__init__.py").is_file() and "." not in top.stem and top != top.parent:
        top, inner = top.parent, [top.stem, *inner]
    sys.path.insert(0, str(top.parent))
    sys.path.append(str(path.parent))  # in a package too, a script may import its neighbours

    # Under its own name its worker processes can import it, but that name may be taken.
    name = top.stem if top.stem.isidentifier() and top.stem not in sys.modules else "_candidate"
    source = top / "__init__.py" if top.is_dir() else top
    specification = importlib.util.spec_from_file_location(name, source)
    assert specification and specification.loader
    sys.modules[name] = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(sys.modules[name])
    return importlib.import_module(".".join([name, *inner]))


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
    for log in (sys.stdout, sys.stderr):  # on Windows, printing a Greek letter would raise
        cast(io.TextIOWrapper, log).reconfigure(encoding="utf-8", errors="backslashreplace")
    compile_notice.show()

    catalogue()  # before the candidate's folder can shadow a module that it imports
    try:
        candidate = PythonCandidate(load(target), name=Path(target).name)
    except Exception as error:
        _send(replies, {"error": str(error) if isinstance(error, UserError) else describe(error)})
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
    main(sys.argv.pop())  # a candidate that reads its own arguments finds none
