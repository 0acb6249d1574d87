"""``svspec tables``."""

from pathlib import Path
from typing import Annotated

import typer

from svspec.cli import options


def command(
    results: Annotated[
        Path, typer.Argument(metavar="RESULTS", help="EERs in percent, or trial scores per cell.")
    ],
    corpus: Annotated[
        str, typer.Option(metavar="NAME", help="The corpus used. Only htimit can be judged.")
    ],
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The key to the trial scores.")
    ] = None,
    published: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table to judge against instead.")
    ] = None,
    tolerance: Annotated[
        float | None, typer.Option(metavar="POINTS", help="A flat limit in place of the bands.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write tables.html, .md and .json here.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Judge EERs against the published tables.

    Exit status: 0 not contradicted, 1 contradicted, 2 bad input, 4 incomplete or not comparable.
    """
    from svspec.formats.atomic import write_text
    from svspec.formats.eer_tables import read_eer_table
    from svspec.formats.results import read_results
    from svspec.judge.tables import judge_table
    from svspec.report.folder import require_own
    from svspec.report.html import tables_page
    from svspec.report.tables import verdict_json, verdict_markdown, verdict_text

    verdict = judge_table(
        read_results(results, key),
        corpus,
        published=read_eer_table(published) if published else None,
        tolerance=tolerance,
    )
    if out is not None:
        require_own(out, ["tables.json", "tables.html", "tables.md"], "self_reported")
        write_text(out / "tables.html", tables_page(verdict))
        write_text(out / "tables.md", verdict_markdown(verdict))
        write_text(out / "tables.json", verdict_json(verdict) + "\n")
    print(verdict_json(verdict) if as_json else verdict_text(verdict))
    raise typer.Exit(verdict.exit_status)
