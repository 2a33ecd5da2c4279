"""What `fracas sweep` and `fracas balance` share."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fracas import limits
from fracas.cli import common

if TYPE_CHECKING:
    from fracas.sweep import Tally

_MOST_DEFAULT_WORKERS = 32  # Each takes some 150 MB, and Windows allows at most 61.

WorkersOption = Annotated[
    int | None,
    typer.Option(min=1, max=limits.SWEEP_WORKERS, help="Processes. By default one for each core."),
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Fight on this Dask cluster instead.")
]
FirstSeedOption = Annotated[
    int | None, typer.Option(min=0, help="The first seed. By default the scenario's.")
]


def varied(options: list[str] | None) -> dict[str, str]:
    """The text that `--vary` gave for each key."""
    texts = {}
    for option in options or ():
        key, equals, text = option.partition("=")
        if not equals:
            raise ValueError(f"--vary takes KEY=VALUES, such as armies.0.count=5..20: {option!r}")
        if key.strip() in texts:
            raise ValueError(f"--vary names {key.strip()} twice")
        texts[key.strip()] = text
    return texts


@contextmanager
def workforce(workers: int | None, scheduler: str | None) -> Iterator[dict[str, Any]]:
    """The keywords that say where battles are fought, and that show their progress."""
    from fracas.jit.crew import cores
    from fracas.sweep import cluster

    if workers is None and scheduler is None:
        workers = min(cores(), _MOST_DEFAULT_WORKERS)
    with (
        nullcontext() if scheduler is None else cluster(scheduler) as executor,
        common.compile_notice(),
        common.progress_bar(total=1) as show,
    ):
        if executor is not None:
            common.tell(f"Connected to {scheduler}. Battles wait there until it has workers.")
        yield {
            "workers": workers,
            "executor": executor,
            "on_progress": lambda done, total: show(done / total, f"{done:,} of {total:,} battles"),
        }


def print_rates(keys: Sequence[str], rows: Iterable[tuple[Sequence[str], "Tally"]]) -> None:
    """A line for each point: its values as text, and every team's win rate."""
    lines, teams = [], list[str]()
    for values, tally in rows:
        teams = list(tally.wins)
        counts = f"{tally.undecided:,}", f"{tally.runs:,}"
        lines.append([*values, *map(str, tally.win_rates.values()), *counts])
    print_grid([*keys, *(f"{team} wins" for team in teams), "no winner", "runs"], lines)


def print_grid(headings: list[str], lines: list[list[str]]) -> None:
    from rich import box
    from rich.table import Column, Table

    columns = (
        Column(common.printable(text), justify="right", overflow="fold") for text in headings
    )
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, collapse_padding=True)
    for line in lines:
        table.add_row(*map(common.printable, line))
    common.print_table(table)
