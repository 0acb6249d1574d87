"""Reports as single HTML pages, which hold no script and load nothing."""

import math
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from svspec.errors import Exit
from svspec.judge.result import CaseResult, Result
from svspec.judge.table_verdict import TableVerdict
from svspec.report import eer_verdict, html_eers, tables, wording
from svspec.report.html_plots import failure_plots
from svspec.text import one_line

_TONES = {
    "good": ("conformant", "pass", "not contradicted", "inside", "holds"),
    "bad": (
        "not conformant",
        "fail",
        "unexpected pass",
        "contradicted",
        "OUTSIDE",
        "does not hold",
    ),
    "quiet": ("not run", "shown"),
}
_STATUSES = {
    Exit.PASS: "nothing binding fails unexpectedly",
    Exit.FAIL: "something fails",
    Exit.INCOMPLETE: "nothing was judged, or something required is incomplete",
}
#: The bars of tolerance used span this many powers of ten, up to the limit.
_DECADES = 8


def check_page(result: Result) -> str:
    """Return the page of a conformance result."""
    passed = [case for case in result.cases if case.passed]
    outputs = [(case, each) for case in passed for each in case.comparisons if each.share > 0]
    # One case for each operation or property, or a single one would fill the list.
    closest = {
        case.id.partition("/")[0]: (case, output)
        for case, output in sorted(outputs, key=lambda pair: pair[1].share)
    }
    return page(
        "check.html",
        result=result,
        meaning=_STATUSES[result.status],
        passed=len(passed),
        closest=sorted(closest.values(), key=lambda pair: -pair[1].share)[:6],
    )


def tables_page(verdict: TableVerdict) -> str:
    """Return the page of a verdict against the published tables."""
    return page("tables.html", verdict=verdict)


def page(template: str, **values: object) -> str:
    """Render a template that extends ``page.html``."""
    return _environment().get_template(template).render(**values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("svspec.report"),
        autoescape=True,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        wording=wording,
        tables=tables,
        eer_verdict=eer_verdict,
        html_eers=html_eers,
        failure_plots=failure_plots,
    )
    environment.filters.update(
        tone=_tone,
        bar_length=_bar_length,
        clearest_first=_clearest_first,
        figure_row=eer_verdict.figure_row,
    )
    return environment


def _as_text(value: object) -> object:
    """Spell out what escaping leaves alone, such as a character that reverses the text after it."""
    return one_line(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _tone(status: str) -> str:
    return next((tone for tone, words in _TONES.items() if status in words), "warn")


def _bar_length(share: float) -> int:
    """Return a percentage of the bar. A linear scale would leave nearly every bar empty."""
    return round(100 * min(max(1 + math.log10(share) / _DECADES, 0), 1)) if share else 0


def _clearest_first(cases: list[CaseResult]) -> list[CaseResult]:
    def points(case: CaseResult) -> int:
        return max((len(each.got_excerpt) for each in case.comparisons), default=0)

    return sorted(cases, key=lambda case: (not case.diagnosis, points(case) < 5))
