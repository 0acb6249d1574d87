"""Read a candidate's results for a paper's table: EERs as reported, or trial scores per cell."""

from pathlib import Path

import numpy as np

from svspec.errors import InputError
from svspec.formats.eer_tables import EER_HEADINGS, cell_columns, eer_table, layout_of
from svspec.formats.layouts import Cell, EerTable, cell_name
from svspec.formats.table import Table
from svspec.formats.table_reader import read_table
from svspec.formats.trial_columns import TRIAL_HEADINGS
from svspec.formats.trial_join import row_codes, rows_by_group
from svspec.formats.trials import keyed_trials, labelled_trials
from svspec_ref.backend.error_rates import equal_error_rate, per_speaker_equal_error_rate

_HEADINGS = {**EER_HEADINGS, **TRIAL_HEADINGS}
_KEY_HEADINGS = {**_HEADINGS, "corpus": ()}


def read_results(path: Path, key: Path | None = None) -> EerTable:
    """Read EERs, or compute them from trial scores as the paper of that layout does."""
    table = read_table(path, _HEADINGS, header_optional=key is not None)
    if key is not None:
        return _from_scores(table, read_table(key, _KEY_HEADINGS, header_optional=True))
    return _from_scores(table, None) if "score" in table else eer_table(table)


def _from_scores(table: Table, key: Table | None) -> EerTable:
    if key is None:
        layout = layout_of(table)
        trials = labelled_trials(table, cell_columns(table, layout))
    else:
        layout = layout_of(table, key)
        trials = keyed_trials(table, cell_columns(table, layout), key, cell_columns(key, layout))
    if "handset" not in trials.columns:
        raise InputError(f"{table.path}: trial scores need a column handset, here or in the key")

    eers: dict[Cell, float] = {}
    counts: dict[Cell, tuple[int, int]] = {}
    (codes,) = row_codes([trials.columns], [*layout.row_columns, "handset"])
    for rows in rows_by_group(codes):
        row = tuple(trials.columns[name][rows[0]] for name in layout.row_columns)
        cell = row, trials.columns["handset"][rows[0]]
        if cell[1] == "average":
            raise table.error(int(rows[0]), "a trial belongs to a handset, not to the average")
        targets, impostors = trials.by_class(rows, f"the cell {cell_name(layout, cell)} has")
        if layout.pooling == "pooled":
            eer = equal_error_rate(targets, impostors)
        else:
            eer = per_speaker_equal_error_rate(*zip(*trials.by_speaker(rows), strict=True))
        eers[cell], counts[cell] = 100 * eer, (np.size(targets), np.size(impostors))
    corpora = key.texts("corpus") if key is not None and "corpus" in key else ()
    return EerTable(layout, table.path.name, eers, counts, corpora=frozenset(corpora))
