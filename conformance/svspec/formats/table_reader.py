"""The one reader of users' tables: score lists, keys, tables of EERs and corpus manifests.

It finds the header and the separator from the first lines, and polars parses the rest.
"""

import codecs
import csv
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from svspec.errors import InputError
from svspec.formats.table import Column, Table

MAX_COLUMNS = 1000
_HEAD_BYTES = 65536
_HEAD_LINES = 50
_SEPARATORS = ("\t", ";", ",", " ")
#: Even where spaces separate cells, "C (I)" and "cb1 (%)" are one.
_SPACE_IN_CELL = r" (?=\((?:%|II?)\))"
#: Headings that are ids or labels as well: "spk1 utt1 target" is a trial.
_ALSO_CELLS = r".*\d|target"

#: For each column that the caller wants, the other headings that it may have.
Headings = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class _Shape:
    separator: str
    names: list[str]
    lines_above: int
    has_header: bool

    @property
    def is_aligned(self) -> bool:
        """Whether no cell can be empty, so that a run of separators counts as one."""
        return self.separator == " " or (self.separator == "\t" and not self.has_header)

    @property
    def too_many_cells(self) -> str:
        model = "the header" if self.has_header else f"line {self.lines_above + 1}"
        return f"more cells than the {len(self.names)} of {model}"


def read_table(path: Path, headings: Headings, *, header_optional: bool = False) -> Table:
    """Read a UTF-8 table separated by commas, semicolons, tabs or runs of spaces.

    The header is the line near the top that holds most of ``headings``, and at least two. Case,
    spaces and punctuation do not count in it. Titles above it and blank rows are skipped. Cells
    stay text, and a column that is not in ``headings`` is named by its position from "1".
    """
    source, head = _open(path)
    shape = _find_header(path, head, headings, header_optional)
    if shape is None and not header_optional:
        raise InputError(f"{path}: no header found; known columns are {', '.join(headings)}")
    shape = shape or _shape_of_list(path, head)
    if len(shape.names) > MAX_COLUMNS:
        raise InputError(f"{path}: more than {MAX_COLUMNS} columns")

    frame = _parse(source, head, shape)
    if frame is None or (shape.is_aligned and _has_gaps(frame)):
        content = _tidied(_content(source), shape)
        if (frame := _parse(content, head, shape)) is None:
            raise _fault(path, content, shape)
    table = _as_table(path, frame, shape)
    if shape.has_header and shape.is_aligned:
        last = [name for name in shape.names if name in headings][-1]
        if (short := table.columns[last].is_in([""])).any():
            cause = "fewer cells than the header, and spaces do not show which is missing"
            raise table.error(int(short.argmax()), cause)
    return table


def simplified(text: str) -> str:
    """Reduce a heading or a label to lower-case letters and digits: "C (I)" gives "ci"."""
    return re.sub(r"[\W_]", "", text.casefold())


def _open(path: Path) -> tuple[Path | bytes, list[str]]:
    """Return what polars should parse, and the first lines. It maps a file faster than we read."""
    source: Path | bytes = path.absolute()
    with path.open("rb") as file:
        start = file.read(_HEAD_BYTES)
        if not path.is_file() or re.search(rb"\r[^\n]", start):  # a pipe, or old Mac line ends
            source = start = _content(start + file.read())
    return source, _decoded(path, _content(start[:_HEAD_BYTES])).split("\n")[:_HEAD_LINES]


def _content(source: Path | bytes) -> bytes:
    content = source.read_bytes() if isinstance(source, Path) else source
    return content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _decoded(path: Path, content: bytes) -> str:
    try:
        return codecs.getincrementaldecoder("utf-8")().decode(content)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text; save it as CSV UTF-8") from None


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        line = re.sub(_SPACE_IN_CELL, "", line.replace("\t", " ").strip())
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _find_header(path: Path, head: list[str], headings: Headings, optional: bool) -> _Shape | None:
    known = {simplified(text): name for name in headings for text in (name, *headings[name])}
    best, best_fit = None, (2, 0.0)
    for number, line in enumerate(head, start=1):
        for separator in _SEPARATORS:
            cells = _split(line.lstrip("#"), separator)
            names = [known.get(simplified(cell), str(at)) for at, cell in enumerate(cells, start=1)]
            words = [word for word in map(simplified, cells) if word in known]
            if optional and all(re.fullmatch(_ALSO_CELLS, word) for word in words):
                continue
            count = len(words)
            # The share of known cells tells a header from a title that uses the same words.
            fit = (count, count / max(sum(map(bool, cells)), 1))
            if fit > best_fit and not (separator == " " and fit[1] <= 1 / 3):
                best, best_fit = _Shape(separator, names, number, has_header=True), fit
    if best and (twice := [name for name in headings if best.names.count(name) > 1]):
        raise InputError(f"{path}, line {best.lines_above}: two columns give the {twice[0]}")
    if best:
        _refuse_rows_above(path, head, best)
    return best


def _refuse_rows_above(path: Path, head: list[str], shape: _Shape) -> None:
    """Sorting or joining files can put rows above the header, where they would pass for titles."""

    def outline(line: str) -> set[tuple[int, int, str]]:
        """Place each cell, with all numbers alike. Lines that share two are rows of one table."""
        cells = [cell.strip() for cell in _split(line, shape.separator)]
        alike = [re.sub(r"^[-+.,]*\d[\d.,eE%+-]*$", "0", cell) for cell in cells]
        return {(len(cells), at, cell) for at, cell in enumerate(alike) if cell}

    below = set().union(*map(outline, head[shape.lines_above :]))
    for number, line in enumerate(head[: shape.lines_above - 1], start=1):
        if not line.startswith("#") and len(outline(line) & below) >= 2:
            raise InputError(
                f"{path}, line {number}: a row stands above the header on line "
                f"{shape.lines_above}; move the header up, or start a title with #"
            )


def _shape_of_list(path: Path, head: list[str]) -> _Shape:
    """Take the separator and the width from the first line that is not blank or a comment."""
    for lines_above, line in enumerate(head):
        if line.strip(" \t,;") and not line.startswith("#"):
            separator = _separator_of_list(line.strip())
            width = len(_split(line.rstrip(" \t,;"), separator))
            if separator == "\t":
                width = len(re.split(r"\t+", line.strip()))
            return _Shape(separator, [str(at + 1) for at in range(width)], lines_above, False)
    raise InputError(f"{path}: no rows in the first {_HEAD_LINES} lines")


def _separator_of_list(line: str) -> str:
    if len(re.findall(r"\t+", line)) >= 2:
        return "\t"
    if ";" in line:
        return ";"
    # One comma among spaces is a decimal comma.
    cells = _split(line, ",")
    if len(cells) > 2 or (len(cells) == 2 and all(len(cell.split()) == 1 for cell in cells)):
        return ","
    return " "


def _has_gaps(frame: pl.DataFrame) -> bool:
    *cells, surplus = frame.null_count().row(0)
    return any(cells) or surplus < len(frame)


def _tidied(content: bytes, shape: _Shape) -> bytes:
    """Drop empty cells: all of them if columns are aligned by eye, or else those that end lines."""
    single = shape.separator.encode()
    if not shape.is_aligned:
        return b"\n".join(line.rstrip(single + b" ") for line in content.split(b"\n"))
    content = content.replace(b"\t", single)
    while single * 2 in content:
        content = content.replace(single * 2, single)
    if shape.has_header:
        content = re.sub(_SPACE_IN_CELL.encode(), b"", content)
    return content.removeprefix(single).replace(b"\n" + single, b"\n")


def _parse(source: Path | bytes, head: list[str], shape: _Shape) -> pl.DataFrame | None:
    """Return one row for each record, with one more column for a separator that ends the line."""
    # Ids repeat and are quickest to read as categories. Decimal numbers seldom repeat.
    sample = _split("".join(head[shape.lines_above :][:1]), shape.separator)
    decimal = {at for at, cell in enumerate(sample) if re.fullmatch(r"\s*-?\d*[.,]\d\S*\s*", cell)}
    schema = {
        str(at): pl.String() if at in decimal else pl.Categorical(pl.Categories.random())
        for at in range(len(shape.names) + 1)
    }
    try:
        return pl.read_csv(
            source,
            glob=False,
            has_header=False,
            separator=shape.separator,
            skip_lines=shape.lines_above,
            schema=schema,
            missing_columns="insert",
            raise_if_empty=False,
        )
    except pl.exceptions.PolarsError:
        return None


def _fault(path: Path, content: bytes, shape: _Shape) -> InputError:
    """Find the line that polars could not read, which it does not name."""
    text = _decoded(path, content).split("\n", shape.lines_above)[-1]
    cell = rf'(?: *"(?:[^"]|"")*+"|[^"{shape.separator}\n]*+)'
    cells = re.compile(rf"{cell}(?:{shape.separator}{cell}){{0,{len(shape.names)}}}+")
    place = 0
    while (record := cells.match(text, place)) and text.startswith("\n", record.end()):
        place = record.end() + 1
    if record is None or record.end() == len(text):
        return InputError(f"{path}: cannot be read as a table")
    is_surplus = text[record.end()] == shape.separator
    cause = shape.too_many_cells if is_surplus else "a quotation mark is misplaced"
    line = shape.lines_above + 1 + text.count("\n", 0, place)
    return InputError(f"{path}, line {line}: {cause}")


def _as_column(series: pl.Series) -> Column:
    if not isinstance(series.dtype, pl.Categorical):
        return Column(series.fill_null(""), np.arange(len(series), dtype=np.uint32))
    if series.null_count() == len(series):
        return Column(pl.Series([""]), np.zeros(len(series), dtype=np.uint8))
    numbers = series.to_physical()
    codes = numbers.fill_null(numbers.to_frame().max().item() + 1).to_numpy()
    example_rows = np.zeros(int(codes.max()) + 1, dtype=np.uint32)
    example_rows[codes] = np.arange(len(codes), dtype=np.uint32)
    return Column(series.gather(example_rows).cast(pl.String).fill_null(""), codes)


def _as_table(path: Path, frame: pl.DataFrame, shape: _Shape) -> Table:
    columns = [_as_column(series) for series in frame]
    lines = np.arange(shape.lines_above + 1, shape.lines_above + 1 + len(frame), dtype=np.uint32)
    for at, column in enumerate(columns):
        if frame.dtypes[at] != pl.String and column.values.str.contains('["\n]').any():
            breaks = column.values.str.count_matches("\n", literal=True).to_numpy()[column.codes]
            lines[1:] += breaks.cumsum(dtype=np.uint32)[:-1]
            # polars leaves the quotation marks on a cell that starts with padding.
            values = column.values.str.replace(r'^\s+"(.*)"\s*$', "$1")
            columns[at] = Column(values, column.codes)

    blank = np.ones(len(frame), dtype=bool)
    for column in sorted(columns, key=lambda column: len(column.values)):
        if blank.any():
            blank &= column.is_in([""])
    if blank.all():
        raise InputError(f"{path}: no rows below the header")
    if blank.any():
        columns, lines = [column.take(~blank) for column in columns], lines[~blank]

    table = Table(path, dict(zip(shape.names, columns, strict=False)), lines, shape.has_header)
    if (surplus := ~columns[-1].is_in([""])).any():
        raise table.error(int(surplus.argmax()), shape.too_many_cells)
    return table
