"""A candidate's TOML file, which lists the clauses that it is known to fail."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from svspec.errors import InputError


def read_expected_failures(path: Path) -> dict[str, str]:
    """Return the reason for each clause in the table ``[expected_failures]``."""
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not TOML in UTF-8: {error}") from error
    table = document.pop("expected_failures", {})
    if document or not isinstance(table, dict):
        raise InputError(f"{path} may hold only the table [expected_failures]")
    reasons = dict(_flattened(table))
    for clause, reason in reasons.items():
        if not isinstance(reason, str) or not reason.strip():
            raise InputError(f"{path}: the expected failure of {clause} needs a reason")
    return reasons


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Rejoin the ids that TOML splits at their dots when they are typed without quotes."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
