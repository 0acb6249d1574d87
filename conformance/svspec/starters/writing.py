"""Put a starter into a folder, beside whatever the user has there."""

import os
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from svspec.errors import InputError


def write_new_files(folder: Path, files: Mapping[str, str]) -> None:
    """Write all of ``files`` or none, and never in place of one that exists."""
    if folder.is_file():
        raise InputError(f"{folder} is a file, and a starter needs a folder")
    if taken := [name for name in files if os.path.lexists(folder / name)]:
        listed = ", ".join(taken[:5]) + (f" and {len(taken) - 5} more" if len(taken) > 5 else "")
        raise InputError(f"{folder} already has {listed}; nothing was written")
    with ExitStack() as undo:
        for name, text in files.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8", newline="\n") as file:
                undo.callback(path.unlink)
                file.write(text)
        undo.pop_all()
