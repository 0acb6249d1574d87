"""A user's table in memory: columns as text, labels or numbers, and errors that name the line."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from svspec.errors import InputError
from svspec.text import one_line
from svspec_ref.arrays import Flags, Integers, Reals

_NO_VALUE = ["", "-", "–", "—", "na", "n/a", "#n/a", "nan"]


@dataclass(frozen=True)
class Column:
    """Row ``i`` holds ``values[codes[i]]``, so work on a repeated value is done once."""

    values: pl.Series
    codes: Integers

    def __getitem__(self, row: int) -> str:
        return str(self.values[int(self.codes[row])]).strip()

    def take(self, rows: Integers | Flags) -> "Column":
        """Return the column of these rows only."""
        return Column(self.values, self.codes[rows])

    def renamed(self, values: pl.Series) -> "Column":
        """Replace each value by its counterpart in ``values``, merging those that become equal."""
        column = Column(values, self.codes)
        if np.diff(np.sort(values.hash().to_numpy())).all():
            return column
        (codes,), distinct = shared_codes([column])
        return Column(distinct, codes)

    def is_in(self, texts: Sequence[str]) -> Flags:
        """Flag the rows that hold one of the lower-case ``texts``, whatever the case or padding."""
        matches = self.values.str.strip_chars().str.to_lowercase().is_in(texts).to_numpy()
        return matches[self.codes] if matches.any() else np.zeros(len(self.codes), dtype=bool)


@dataclass(frozen=True)
class Table:
    """The rows of a file that are not blank. Without a header, columns are named "1", "2", …"""

    path: Path
    columns: dict[str, Column]
    lines: Integers
    has_header: bool

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def error(self, row: int, cause: str) -> InputError:
        """Return an error that names the file and the line of ``row``."""
        return InputError(f"{self.path}, line {self.lines[row]}: {cause}")

    def refuse(self, faulty: Flags, name: str, cause: str) -> None:
        """Raise at the first ``faulty`` row, quoting its cell in column ``name``."""
        if faulty.any():
            row = int(faulty.argmax())
            cell = self.columns[name][row]
            what = f"{quoted(cell)} in column {name} {cause}" if cell else f"column {name} is empty"
            raise self.error(row, what)

    def require(self, *names: str) -> None:
        """Refuse a table that lacks one of these columns."""
        if missing := [name for name in names if name not in self]:
            raise InputError(f"{self.path}: the header has no column {', '.join(missing)}")

    def texts(self, name: str) -> list[str]:
        """Return a column without padding. An empty cell is an empty string."""
        column = self.columns[name]
        return column.values.str.strip_chars().gather(column.codes).to_list()

    def labels(self, name: str) -> Column:
        """Return a column of ids with one code for each distinct id. Refuse an empty cell."""
        column = self.columns[name]
        self.refuse(column.is_in([""]), name, "is empty")
        values = column.values.str.strip_chars()
        if not values.str.len_bytes().equals(values.str.len_chars()):
            values = values.str.normalize("NFC")  # macOS stores an accent as its own character
        return column.renamed(values)

    def numbers(self, name: str, *, unit: str = "", optional: bool = False) -> Reals:
        """Return a column of numbers, each of which may have a decimal comma and end in ``unit``.

        If ``optional``, an empty cell or a mark such as "n/a" gives NaN. Otherwise it is refused.
        """
        column = self.columns[name]
        parsed = column.values.cast(pl.Float64, strict=False)
        numbers = parsed.to_numpy()[column.codes]
        if not np.isnan(numbers).any():
            return numbers

        texts = column.values.str.strip_chars().str.strip_suffix(unit).str.strip_chars()
        texts = self._with_decimal_points(name, texts.str.replace("−", "-", literal=True))
        numbers = texts.cast(pl.Float64, strict=False).to_numpy()[column.codes]
        faulty = np.isnan(numbers)
        if optional:
            faulty &= ~column.is_in(_NO_VALUE)
        self.refuse(faulty, name, "is not a number")
        return numbers

    def _with_decimal_points(self, name: str, texts: pl.Series) -> pl.Series:
        """Drop thousands separators and turn decimal commas into points, or refuse to guess."""
        ambiguous = texts.str.contains(r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$")
        has_decimal_commas = (texts.str.contains(r",[^.]*$") & ~ambiguous).any()
        # 1.234 among decimal commas, or 1,234 with none, may well be over a thousand.
        grouping = "." if has_decimal_commas else ","
        faulty = (ambiguous & texts.str.contains(grouping, literal=True)).to_numpy()
        cause = "could have a decimal mark or a thousands separator; write plain decimal points"
        self.refuse(faulty[self.columns[name].codes], name, cause)

        separator, mark = rf"[{grouping}\s]", "," if has_decimal_commas else r"\."
        grouped = texts.str.contains(rf"^[-+]?[1-9]\d{{0,2}}({separator}\d{{3}})+({mark}\d+)?$")
        plain = texts.str.replace_all(separator, "").zip_with(grouped, texts)
        return plain.str.replace(",", ".", literal=True)


def shared_codes(columns: Sequence[Column]) -> tuple[list[Integers], pl.Series]:
    """Return codes that are equal where the columns' values are, and the values they stand for."""
    values = pl.concat([column.values for column in columns], rechunk=True)
    # Sorting hashes is far quicker than comparing millions of texts. A collision takes a new seed.
    for seed in itertools.count():
        hashes, numbers = np.unique(values.hash(seed).to_numpy(), return_inverse=True)
        examples = np.empty(len(hashes), dtype=np.uint32)
        examples[numbers] = np.arange(len(values))
        if values.gather(examples[numbers]).equals(values):
            break
    starts = np.cumsum([len(column.values) for column in columns])
    parts = np.split(numbers.astype(np.uint32), starts[:-1])
    codes: list[Integers] = [
        part[column.codes] for part, column in zip(parts, columns, strict=True)
    ]
    return codes, values.gather(examples)


def quoted(text: str) -> str:
    """Quote a user's text in a message, shortened if it is long."""
    return f'"{one_line(text[:80])}{"…" if len(text) > 80 else ""}"'
