"""Options that several commands share."""

from typing import Annotated

import typer

Target = Annotated[
    str,
    typer.Argument(metavar="CANDIDATE", help="reference, file.py or package.module[:object]."),
]
Command = Annotated[
    str | None,
    typer.Option(help="Start this program as the candidate; it speaks JSON lines."),
]
Timeout = Annotated[float, typer.Option(help="Seconds allowed for each call.")]
Profiles = Annotated[
    list[str] | None,
    typer.Option(
        "--profile",
        help="backend, perturbation, etsi, lpcc, g729 or g7231; repeatable. "
        "Default: each one of which the candidate offers anything.",
    ),
]
Encoder = Annotated[
    str | None,
    typer.Option(
        metavar="COMMAND",
        help="Your own G.729 or G.723.1 encoder, with {wav} or {pcm}, and {output}, for its files.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
