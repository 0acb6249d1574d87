"""The orderings that the coder paper states in its section 4.3, checked on a table of EERs."""

import math
from dataclasses import dataclass
from itertools import product
from typing import Literal, TypeAlias

from svspec.formats.layouts import CODER, HANDSETS, MISMATCHED_HANDSETS, Cell, EerTable, Row
from svspec.judge.bands import Bands, Figure, mean_eer

Status: TypeAlias = Literal["holds", "does not hold", "inconclusive", "missing"]
_CODECS, _FEATURES = ("G.729", "G.723.1"), ("A", "B", "C")


@dataclass(frozen=True)
class Ordering:
    """A claim that one mean EER is above another. Only a large effect ``gates`` the verdict."""

    claim: str
    gates: bool
    higher: float | None
    lower: float | None
    status: Status


def check_orderings(results: EerTable, bands: Bands) -> list[Ordering]:
    """Check each stated ordering, for each codec, on means over all features or all methods."""
    orderings = []
    for codec in _CODECS:
        rows = [row for row in _expected_rows(results) if row[0] == codec]
        mismatched, matched = MISMATCHED_HANDSETS, ("senh",)
        claims = [
            (
                "transformation beats the baseline on mismatched handsets",
                "Baseline",
                "FT",
                mismatched,
            ),
            ("transformation beats CMS on mismatched handsets", "CMS", "FT", mismatched),
            ("CMS is worse than the baseline on senh", "CMS", "Baseline", matched),
            (
                "transformation is slightly worse than the baseline on senh",
                "FT",
                "Baseline",
                matched,
            ),
            ("Feature B is worse than Feature A", "B", "A", HANDSETS),
            ("Feature C is better than Feature B", "B", "C", HANDSETS),
        ]
        for claim, higher, lower, handsets in claims:
            sides = [list(product(_rows_with(name, rows), handsets)) for name in (higher, lower)]
            figure = Figure("contrast", f"{codec}: {claim}", *sides)
            # The contrast limit allows for the noise of two tables, and here there is only one.
            margin = bands.limits["contrast"] / math.sqrt(2)
            orderings.append(_check(figure, results, margin, gates=handsets == mismatched))
    return orderings


def expected_cells(results: EerTable) -> list[Cell]:
    """Return the full grid of codecs, features, handsets and the methods that the table uses."""
    return list(product(_expected_rows(results), CODER.handsets))


def _expected_rows(results: EerTable) -> list[Row]:
    transformations = [row[2] for row in results.rows if row[2].startswith("FT")]
    methods = dict.fromkeys(["Baseline", "CMS", *(transformations or ["FT"])])
    return list(product(_CODECS, _FEATURES, methods))


def _rows_with(name: str, rows: list[Row]) -> list[Row]:
    """Choose the rows of one feature, or of one kind of method."""
    if name in _FEATURES:
        return [row for row in rows if row[1] == name]
    return [row for row in rows if row[2].startswith(name)]


def _check(figure: Figure, results: EerTable, margin: float, *, gates: bool) -> Ordering:
    eers = results.eers
    if not figure.is_in(eers):
        return Ordering(figure.name, gates, None, None, "missing")
    gap = figure.angle(eers)
    status: Status = "holds" if gap > 1e-9 else "does not hold" if gap < -margin else "inconclusive"
    higher, lower = (float(mean_eer(eers, cells)) for cells in (figure.cells, figure.less))
    return Ordering(figure.name, gates, higher, lower, status)
