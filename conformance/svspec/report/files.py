"""Write a conformance result to a folder, in every form."""

from pathlib import Path

import msgspec

from svspec.formats.atomic import write_text
from svspec.judge.result import Result
from svspec.report.junit import render_junit
from svspec.report.markdown import render_markdown
from svspec.report.spreadsheet import render_csv


def render_json(result: Result) -> str:
    """Return the record itself."""
    return msgspec.json.encode(result).decode() + "\n"


def write_reports(result: Result, folder: Path) -> None:
    """Render every file first, so that a failure leaves the earlier report whole."""
    from svspec.report.html import check_page  # only a run with --out pays for the import

    texts = {
        "result.json": render_json(result),
        "report.html": check_page(result),
        "report.md": render_markdown(result),
        "junit.xml": render_junit(result),
        "cases.csv": render_csv(result),
    }
    for name, text in texts.items():
        write_text(folder / name, text)
