"""Read one of svspec's own JSON files, however a shell or an editor has saved it since."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from svspec.errors import InputError

Record = TypeVar("Record")


def read_json(
    path: Path, kind: type[Record], what: str, hook: Callable[[type, Any], Any] | None = None
) -> Record:
    """Return the record in a file of format 1. ``what`` completes "… is not"."""
    content = path.read_bytes()
    try:
        # PowerShell's > writes UTF-16, and Notepad may add a byte-order mark.
        document = msgspec.json.decode(content.decode(json.detect_encoding(content)))
        if isinstance(document, dict) and (version := document.get("format", 1)) != 1:
            raise InputError(f"{path} has format {str(version)[:20]}, and this svspec reads 1")
        return msgspec.convert(document, kind, dec_hook=hook)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"{path} is not {what}: {error}") from error
