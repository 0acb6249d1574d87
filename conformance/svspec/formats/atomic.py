"""Write a file so that a failure or Ctrl-C leaves the earlier one whole."""

import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from svspec.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which replaces ``path`` if the block succeeds."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a folder, pipe or device, and would be replaced by a file")
    path.parent.mkdir(parents=True, exist_ok=True)
    target = Path(os.path.realpath(path))  # a link stays a link
    name = zlib.crc32(os.fsencode(target.name))  # the name itself may leave no room for more
    scratch = target.with_name(f".{name:08x}.{os.getpid()}.partial{path.suffix}")
    try:
        yield scratch
        if target.exists():  # a private file stays private
            shutil.copymode(target, scratch)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Replace ``path`` with ``text``, in UTF-8 with Unix line endings."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")
