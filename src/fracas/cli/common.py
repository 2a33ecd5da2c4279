"""What the commands share: options, loading, printing, and the handling of errors."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fracas import limits

if TYPE_CHECKING:
    from rich.table import Table

    from fracas.scenario import Scenario

BAD_INPUT = 2

ScenarioArgument = Annotated[
    str, typer.Argument(metavar="SCENARIO", help="A TOML file, or a name from `fracas scenarios`.")
]
SetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="KEY=VALUE", help="Override a key, as in armies.0.count=50. Repeatable."
    ),
]
SeedOption = Annotated[int | None, typer.Option(min=0, help="In place of the scenario's seed.")]
ThreadsOption = Annotated[
    int | None,
    typer.Option(min=1, max=limits.THREADS, help="By default the fastest. Same outcome on any."),
]
MaxSecondsOption = Annotated[
    float, typer.Option(min=0, help="Battle time after which the result is a timeout.")
]


def load_scenario(source: str, settings: list[str] | None = None) -> "Scenario":
    """The scenario, with what `--set` gave."""
    from fracas.scenario import Scenario

    return Scenario.load(source, overrides(settings))


def overrides(settings: list[str] | None) -> dict[str, Any]:
    """The value that `--set` gave for each key."""
    from fracas.scenario import parse_value

    values = {}
    for setting in settings or ():
        key, equals, text = setting.partition("=")
        if not equals:
            raise ValueError(f"--set takes KEY=VALUE, such as armies.0.count=50, not {setting!r}")
        values[key.strip()] = parse_value(text)
    return values


@contextmanager
def reporting_errors() -> Iterator[None]:
    """Turn a ValueError or OSError into a message on stderr and an exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # Not every console shows every name.
    try:
        yield
    except (ValueError, OSError, ModuleNotFoundError) as error:
        for line in str(error).split("\n"):
            tell(f"error: {line}")
        sys.exit(BAD_INPUT)


def printable(text: object) -> str:
    """A user's text with its control characters spelled out, so that a terminal obeys none."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in str(text))


def tell(message: str) -> None:
    """Print a line on stderr, which leaves stdout to the result."""
    print(printable(message), file=sys.stderr, flush=True)


def print_table(table: "Table") -> None:
    """Cells are shown as they are, never read as markup. Pass names through `printable`."""
    from rich.console import Console

    Console(markup=False, emoji=False, highlight=False).print(table)


def compile_notice() -> AbstractContextManager[Any]:
    """Within the block, say so if kernels have to be compiled."""
    from fracas.jit import on_first_compile

    return on_first_compile(
        lambda: tell("Compiling the engine. This takes up to half a minute, the first time only.")
    )


@contextmanager
def progress_bar(total: float) -> Iterator[Callable[[float, str], None]]:
    """A bar on stderr, if that is a terminal. Yields a function of the amount done and a note."""
    if not sys.stderr.isatty():
        yield lambda done, note: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
        task = progress.add_task("", total=total)
        yield lambda done, note: progress.update(task, completed=done, description=printable(note))
