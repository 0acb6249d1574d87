"""A report may replace an earlier one of its kind, but no file that svspec did not write."""

from collections.abc import Collection, Sequence
from pathlib import Path

from svspec.errors import InputError


def require_free(folder: Path, names: Collection[str], earlier: Collection[str]) -> None:
    """Refuse a folder in which any of ``names`` is taken, unless by the ``earlier`` report."""
    if taken := sorted(name for name in names if name not in earlier and (folder / name).exists()):
        raise InputError(
            f"{folder} holds {', '.join(taken)}, which no earlier run of this command wrote and "
            "which could be replaced: choose another --out, or move them"
        )


def require_own(folder: Path, names: Sequence[str], field: str) -> None:
    """Refuse likewise, for a report that always has all ``names``.

    The first is its JSON record, which in every version is known by having ``field``.
    """
    record = folder / names[0]
    is_ours = record.is_file() and f'"{field}"'.encode() in record.read_bytes()
    require_free(folder, names, names if is_ours else ())
