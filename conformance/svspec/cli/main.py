"""Gather the commands, and turn the errors that a user can mend into a message and a status."""

import importlib
import io
import pkgutil
import signal
import sys
from typing import Annotated

import typer

from svspec import __version__, compile_notice
from svspec.cli import commands
from svspec.errors import Exit, UserError
from svspec.text import printable

# Plain help, because rendering it with Rich would double the start-up time.
app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

for module in pkgutil.iter_modules(commands.__path__):
    app.command(module.name)(importlib.import_module(f"{commands.__name__}.{module.name}").command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"svspec {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Judge an implementation of speaker verification against an executable specification.

    Exit status: 0 pass, 1 fail, 2 bad usage or input, 3 the candidate would not start,
    4 nothing was judged or something required is incomplete.
    """


def main() -> None:
    """Run the command line."""
    # Leave through the `finally` blocks, which stop child processes.
    for ending in signal.Signals:
        if ending.name in ("SIGTERM", "SIGHUP") and signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        # JSON in a pipe or a file must be UTF-8, which is not the default on Windows.
        encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    compile_notice.show()
    try:
        app(prog_name="svspec")
    except (UserError, OSError) as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(error.status if isinstance(error, UserError) else Exit.BAD_INPUT)
