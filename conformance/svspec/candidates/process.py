"""A program in any language that exchanges one JSON object a line."""

import logging
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from svspec.candidates import protocol
from svspec.candidates.base import Candidate, Identity
from svspec.candidates.child import Child
from svspec.candidates.outcomes import Breakdown, Refusal
from svspec.errors import StartError
from svspec.spec.catalogue import catalogue
from svspec.spec.fields import Values
from svspec.spec.topic import Operation
from svspec.text import one_line

#: Seconds allowed for start-up at the least, however short the limit on a call is.
START_TIMEOUT = 60.0

_LOG = logging.getLogger(__name__)


class ProcessCandidate(Candidate):
    """Keeps the program running between calls, and starts it afresh after it breaks down."""

    def __init__(self, command: Sequence[str] | str, timeout: float) -> None:
        self._command, self._timeout = command, timeout
        self._child: Child | None = None
        self._folder: Path | None = None
        self._calls = 0
        try:
            self._child = self._launch()
            specification = catalogue()  # imported while the program starts
            opening = self._opening(self._child)
            super().__init__(_identity(opening), specification)
            if opening.get("files"):
                self._folder = Path(tempfile.mkdtemp(prefix="svspec-"))
        except BaseException as error:
            self._kill()
            if isinstance(error, Breakdown):
                raise StartError(f"the candidate would not start: {error.detail}") from error
            raise

    def answer(self, operation: Operation, arguments: Values) -> Values:
        """Send one request and read its reply."""
        try:
            reply = self._exchange(operation, arguments)
        except BaseException as error:
            self._kill()  # the conversation is out of step
            if isinstance(error, Breakdown) and error.cause == "hang":
                # Many of these in a row take hours, which must not pass in silence.
                _LOG.warning("%s: %s", operation.name, one_line(error.detail))
            raise
        if "error" in reply:
            cause = reply.get("cause")
            raise Breakdown(
                cause[:40] if isinstance(cause, str) else "error", _brief(reply["error"])
            )
        if "refused" in reply:
            raise Refusal(_brief(reply["refused"]))
        if not isinstance(reply.get("outputs"), dict):
            raise Breakdown("bad reply", 'it needs "outputs" by name, "refused" or "error"')

        outputs = {}
        for name in {output.name for output in operation.outputs} & reply["outputs"].keys():
            try:
                outputs[name] = protocol.unpack(reply["outputs"][name], self._folder)
            except (ValueError, OSError, RecursionError) as error:
                raise Breakdown("bad reply", f"output {name}: {_brief(error)}") from error
        return outputs

    def close(self) -> None:
        """End the program and remove its files."""
        child, self._child = self._child, None
        try:
            if child:
                child.stop()
        finally:
            if self._folder:
                shutil.rmtree(self._folder, ignore_errors=True)

    def _exchange(self, operation: Operation, arguments: Values) -> dict[str, Any]:
        is_fresh = self._child is None or not self._calls
        if self._child is None:
            self._child = self._launch()
            self._opening(self._child)
        self._calls += 1
        request: dict[str, Any] = {"id": self._calls, "operation": operation.name}
        if self._folder:
            for earlier in self._folder.glob("*.f64"):
                earlier.unlink()  # so that an old answer cannot pass for a new one
            request["folder"] = str(self._folder)
        request["arguments"] = protocol.pack(arguments, self._folder, "argument")

        self._child.send(protocol.format_message(request))
        line = self._child.receive(self._timeout, wanted=bytes.strip)
        reply = protocol.parse_message(line)
        if reply is None:
            text = _brief(line[:200].decode(errors="replace").strip())
            detail = f"standard output is for replies alone, but has: {text}"
            late = "" if is_fresh else " (perhaps written after the reply before this one)"
            raise Breakdown("stray text", detail + late)
        if reply.get("id") != self._calls:
            got = _brief(reply.get("id"))
            raise Breakdown("bad reply", f"its id is {got}, and the request's is {self._calls}")
        return _in_use(reply)

    def _launch(self) -> Child:
        try:
            return Child(self._command)
        except OSError as error:
            raise Breakdown("crash", str(error)) from error

    def _opening(self, child: Child) -> dict[str, Any]:
        """Read the opening line, passing over a banner such as MATLAB's."""
        line = child.receive(max(self._timeout, START_TIMEOUT), wanted=protocol.parse_message)
        return _in_use(protocol.parse_message(line) or {})

    def _kill(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()


def _in_use(message: dict[str, Any]) -> dict[str, Any]:
    """Drop the fields that typed JSON writers send though they do not apply."""
    kept = {key: each for key, each in message.items() if each is not None and each is not False}
    forms = ("outputs", "refused", "error")
    if any(map(kept.get, (*forms, "protocol"))):  # alone, an empty reason is still a refusal
        return {key: each for key, each in kept.items() if each or key not in forms}
    return kept


def _identity(opening: dict[str, Any]) -> Identity:
    if "error" in opening:
        raise Breakdown("error", _brief(opening["error"]))
    if opening.get("protocol") != protocol.VERSION:
        raise Breakdown("bad reply", f'its opening line needs "protocol": {protocol.VERSION}')
    operations = opening.get("operations")
    declared = opening | {
        # MATLAB writes a list of one bare, and several languages write an empty map as [].
        "operations": [operations] if isinstance(operations, str) else operations,
        "variants": opening.get("variants") or {},
        "version": _brief(opening.get("version", "")),
    }
    try:
        return msgspec.convert(declared, Identity)
    except msgspec.ValidationError as error:
        raise Breakdown("bad reply", f"its opening line is wrong: {_brief(error)}") from error


def _brief(said: object) -> str:
    text = str(said)
    return text if len(text) <= 1000 else text[:1000] + "…"
