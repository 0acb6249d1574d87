"""Read scored trials from a score list and, if that does not label them, a key."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from svspec.errors import InputError
from svspec.formats.table import Column, Table, quoted
from svspec.formats.table_reader import read_table
from svspec.formats.trial_columns import IGNORED, TRIAL_HEADINGS, name_columns, target_flags
from svspec.formats.trial_join import (
    Identified,
    refuse_repeats,
    row_codes,
    rows_by_group,
    rows_in_key,
)
from svspec_ref.arrays import Flags, Integers, Reals

_IDS = ("enrol", "test", "side", "tested")
_VOXCELEB_SPEAKER = r"^(id\d{5})[/\\-]"


@dataclass(frozen=True)
class Trials:
    """Scored trials. ``columns`` has their ids and whatever places them in a table of EERs."""

    table: Table
    scores: Reals
    is_target: Flags
    columns: Mapping[str, Column]

    def speakers(self, role: str) -> Column | None:
        """Return the "claimed" or "tested" speakers or, failing that, the models or recordings."""
        ids = self.columns.get("enrol" if role == "claimed" else "test")
        if role in self.columns or ids is None:
            return self.columns.get(role)
        folders = ids.values.str.extract(_VOXCELEB_SPEAKER)
        return ids if folders.has_nulls() else ids.renamed(folders)

    def by_class(self, rows: Integers | slice, whose: str) -> tuple[Reals, Reals]:
        """Return the target and the impostor scores among ``rows``. Refuse an empty class."""
        scores, is_target = self.scores[rows], self.is_target[rows]
        if is_target.all() or not is_target.any():
            absent = "non-target" if is_target[0] else "target"
            first = 0 if isinstance(rows, slice) else int(rows[0])
            raise self.table.error(first, f"{whose} no {absent} trial, and an EER needs both kinds")
        return scores[is_target], scores[~is_target]

    def by_speaker(self, rows: Integers) -> list[tuple[Reals, Reals]]:
        """Return the target and the impostor scores of each speaker claimed in ``rows``."""
        claimed = self.speakers("claimed")
        if claimed is None:
            raise InputError(f"{self.table.path}: per-speaker EERs need a column of speaker ids")
        groups = [rows[group] for group in rows_by_group(claimed.codes[rows])]
        return [self.by_class(own, f"speaker {quoted(claimed[own[0]])} has") for own in groups]


def read_trials(scores: Path, key: Path | None = None) -> Trials:
    """Read a score list. Trials are matched to the key by their ids, in any order."""
    table = read_table(scores, TRIAL_HEADINGS, header_optional=True)
    if key is None:
        return labelled_trials(table, {})
    return keyed_trials(table, {}, read_table(key, TRIAL_HEADINGS, header_optional=True), {})


def labelled_trials(table: Table, places: Mapping[str, Column]) -> Trials:
    """Interpret a score list that has its own labels. ``places`` gives each trial's cell."""
    table = name_columns(table, is_key=False)
    table.require("score")
    is_target = target_flags(table)
    if is_target is None:
        raise InputError(f"{table.path}: nothing says which trials are targets; give --key FILE")
    columns = {**places, **_id_columns(table)}
    if "enrol" in table and "test" in table:
        refuse_repeats(Identified(table, _only(columns, *places, *_IDS)))
    return Trials(table, table.numbers("score"), is_target, columns)


def keyed_trials(
    table: Table, places: Mapping[str, Column], key: Table, key_places: Mapping[str, Column]
) -> Trials:
    """Interpret a score list with its key. Either may give columns that place a trial in a cell."""
    table, key = name_columns(table, is_key=False), name_columns(key, is_key=True)
    if not ("enrol" in table and "test" in table):
        raise InputError(f"{table.path}: a key can be used only with enrol and test ids")
    table.require("score")
    key.require("enrol", "test")
    key_flags = target_flags(key, is_key=True)
    if key_flags is None:
        raise InputError(f"{key.path}: the header has no column label")

    columns, key_columns = {**places, **_id_columns(table)}, {**key_places, **_id_columns(key)}
    shared = [name for name in (*places, *_IDS) if name in columns and name in key_columns]
    scored = Identified(table, _only(columns, *places, *shared))
    keyed = Identified(key, _only(key_columns, *shared))
    rows = rows_in_key(scored, keyed)

    is_target = key_flags[rows]
    if (own_flags := target_flags(table)) is not None:
        scored.refuse(own_flags != is_target, f"has the other label in {key.path}")
    _refuse_unscored(scored, keyed, rows, places, key_places)

    added = {name: column.take(rows) for name, column in key_columns.items() if name not in columns}
    trials = Trials(table, table.numbers("score"), is_target, columns | added)
    if "label" in key and (ignored := key.columns["label"].is_in([IGNORED])).any():
        return _kept(trials, ~ignored[rows])
    return trials


def _kept(trials: Trials, kept: Flags) -> Trials:
    if not kept.any():
        raise InputError(f"{trials.table.path}: the key ignores every trial that is scored here")

    def shortened(columns: Mapping[str, Column]) -> dict[str, Column]:
        return {name: column.take(kept) for name, column in columns.items()}

    table = trials.table
    table = replace(table, columns=shortened(table.columns), lines=table.lines[kept])
    return Trials(table, trials.scores[kept], trials.is_target[kept], shortened(trials.columns))


def _refuse_unscored(
    scored: Identified,
    keyed: Identified,
    rows: Integers,
    places: Mapping[str, Column],
    key_places: Mapping[str, Column],
) -> None:
    """Refuse a trial of the key that has no score, unless its whole cell has none.

    Where the key serves several rows of a table, none of them may pick its own trials.
    """
    key_cells = _groups(key_places) if key_places else []
    repeating = {name: places[name] for name in places if name not in key_places}
    # Without handsets in the key, nothing says which of its trials a handset should have.
    repeating.pop("handset", None)
    for group in _groups(repeating) if repeating else [np.arange(len(rows))]:
        unscored = np.ones(len(keyed.table), dtype=bool)
        unscored[rows[group]] = False
        for cell in key_cells:
            unscored[cell] &= not unscored[cell].all()
        setting = " ".join(quoted(column[group[0]]) for column in repeating.values())
        where = f"{scored.table.path} under {setting}" if setting else scored.table.path
        keyed.refuse(unscored, f"has no score in {where}")


def _groups(columns: Mapping[str, Column]) -> list[Integers]:
    return rows_by_group(row_codes([columns], list(columns))[0])


def _id_columns(table: Table) -> dict[str, Column]:
    return {name: table.labels(name) for name in (*_IDS, "claimed") if name in table}


def _only(columns: Mapping[str, Column], *names: str) -> dict[str, Column]:
    return {name: columns[name] for name in names if name in columns}
