"""A report may replace an earlier one of its kind, but no file that svspec did not write."""

from collections.abc import Collection
from pathlib import Path

from svspec.errors import InputError


def require_free(folder: Path, names: Collection[str], earlier: Collection[str]) -> None:
    """Refuse a folder in which any of ``names`` is taken, unless by the ``earlier`` report."""
    if taken := sorted(name for name in names if name not in earlier and (folder / name).exists()):
        raise InputError(
            f"{folder} holds {', '.join(taken)}, which no earlier run of this command wrote and "
            "which could be replaced: choose another --out, or move them"
        )
