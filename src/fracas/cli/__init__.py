"""The `fracas` command. Each command has a file, and imports what is slow only when it runs."""

from collections.abc import Sequence
from typing import Annotated

import typer

from fracas.cli.balance import balance
from fracas.cli.check import check
from fracas.cli.common import reporting_errors
from fracas.cli.play import play
from fracas.cli.render import render
from fracas.cli.run import run
from fracas.cli.scenarios import scenarios
from fracas.cli.schema import schema
from fracas.cli.sweep import sweep

COMMANDS = (
    run,
    play,
    render,
    sweep,
    balance,
    scenarios,
    check,
    schema,
)

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in COMMANDS:
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"fracas {version('fracas')}")
        raise typer.Exit


@app.callback()
def _fracas(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Mass battles for 2D games. Try: fracas run hundred"""


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command and exit: with 0, with 2 for bad input, or with 130 after Ctrl-C."""
    with reporting_errors():
        app(arguments, prog_name="fracas")
