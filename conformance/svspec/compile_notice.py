"""Tell the user that the reference is being compiled: once, however many processes compile it."""

import logging
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_LINE = re.compile(rb"(Compiling the reference's loops\.[ -~]*)\r?\n")


class _Notice(logging.Handler):
    given = False
    #: Of the processes that share this file, the one that creates it gives the notice.
    marker: Path | None = None

    def emit(self, record: logging.LogRecord) -> None:
        self.give(record.getMessage())

    def give(self, text: str) -> None:
        if not self.given:
            self.given = True
            with suppress(OSError):
                if self.marker:
                    self.marker.touch(exist_ok=False)
                sys.stderr.write(text + "\n")


_NOTICE = _Notice()


def show(marker: Path | None = None) -> None:
    """Give the notice on standard error when this process compiles. A worker passes its marker."""
    _NOTICE.marker = marker
    log = logging.getLogger("svspec_ref.compiled")
    log.setLevel(logging.INFO)
    log.propagate = False  # or a candidate that sets up logging would repeat it
    log.addHandler(_NOTICE)


@contextmanager
def shared() -> Iterator[Path]:
    """Yield a marker for workers to pass to ``show``."""
    with tempfile.TemporaryDirectory(prefix="svspec-") as folder:
        marker = Path(folder, "given")
        if _NOTICE.given:
            marker.touch()
        try:
            yield marker
        finally:
            _NOTICE.given, _NOTICE.marker = marker.exists(), None


def relay(log: bytes) -> bytes:
    """Give the notice if it is in a child's ``log``, which nobody sees, and return the rest."""
    if found := _LINE.search(log):
        _NOTICE.give(found[1].decode())
    return _LINE.sub(b"", log)
