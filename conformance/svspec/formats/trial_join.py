"""Match trials to their key by id, and find those that repeat or have no partner."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from svspec.formats.table import Column, Table, quoted, shared_codes
from svspec_ref.arrays import Flags, Integers


@dataclass(frozen=True)
class Identified:
    """A table, and the columns that together tell its trials apart."""

    table: Table
    ids: Mapping[str, Column]

    def refuse(self, faulty: Flags, cause: str) -> None:
        """Raise at the first ``faulty`` trial, naming its ids."""
        if count := np.count_nonzero(faulty):
            row = int(faulty.argmax())
            trial = " ".join(quoted(column[row]) for column in self.ids.values())
            more = f" ({count:,} such trials in all)" if count > 1 else ""
            raise self.table.error(row, f"the trial {trial} {cause}{more}")


def row_codes(tables: Sequence[Mapping[str, Column]], names: Sequence[str]) -> list[Integers]:
    """Give each row of each table a number that stands for its values in the named columns.

    The numbers stay so small that ``in_order`` can multiply them by the number of rows.
    """
    lengths = [len(columns[names[0]].codes) for columns in tables]
    combined, count = np.zeros(sum(lengths), dtype=np.int64), 1
    for name in names:
        codes, distinct = shared_codes([columns[name] for columns in tables])
        combined *= len(distinct)
        combined += np.concatenate(codes)
        count *= len(distinct)
        if count * len(combined) >= 2**61:
            used, combined = np.unique(combined, return_inverse=True)
            count = len(used)
    return list(np.split(combined, np.cumsum(lengths)[:-1]))


def in_order(codes: Integers) -> tuple[Integers, Integers]:
    """Return the codes sorted, and their rows. Equal codes keep the order of the file."""
    # Sorting plain numbers with the row in their low bits is several times quicker than argsort.
    bits = len(codes).bit_length()
    packed = codes.astype(np.int64, copy=False) << bits
    packed |= np.arange(len(codes), dtype=np.uint32)
    packed.sort()
    rows = packed & (2**bits - 1)
    packed >>= bits
    return packed, rows


def rows_by_group(codes: Integers) -> list[Integers]:
    """Return the rows that have each code, with the groups in order of first appearance."""
    ordered, rows = in_order(codes)
    groups = np.split(rows, np.flatnonzero(ordered[1:] != ordered[:-1]) + 1)
    return sorted(groups, key=lambda group: int(group[0]))


def refuse_repeats(trials: Identified) -> None:
    """Refuse a trial that stands twice."""
    (codes,) = row_codes([trials.ids], list(trials.ids))
    _refuse_repeats(trials, *in_order(codes))


def rows_in_key(scores: Identified, key: Identified) -> Integers:
    """Return the key's row for each scored trial.

    The key's ids are some or all of the scores' ids, so one key can serve several rows of a table.
    """
    score_codes, key_codes = row_codes([scores.ids, key.ids], list(key.ids))
    (score_codes, score_rows), (key_codes, key_rows) = in_order(score_codes), in_order(key_codes)
    _refuse_repeats(key, key_codes, key_rows)

    found = np.empty(len(score_rows), dtype=np.int64)
    if np.array_equal(score_codes, key_codes):
        found[score_rows] = key_rows
        return found

    refuse_repeats(scores)
    places = key_codes.searchsorted(score_codes).clip(max=len(key_codes) - 1)
    found[score_rows] = np.where(key_codes[places] == score_codes, key_rows[places], -1)
    scores.refuse(found < 0, f"is not in the key {key.table.path}")
    return found


def _refuse_repeats(trials: Identified, ordered: Integers, rows: Integers) -> None:
    repeats = np.flatnonzero(ordered[1:] == ordered[:-1])
    if len(repeats):
        faulty = np.zeros(len(rows), dtype=bool)
        faulty[rows[repeats + 1]] = True
        original = rows[repeats[rows[repeats + 1].argmin()]]
        trials.refuse(faulty, f"repeats line {trials.table.lines[original]}")
