"""`fracas sweep`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fracas import limits
from fracas.cli import common, sweeping

if TYPE_CHECKING:
    from fracas.sweep import Matrix, Tally

_WIDEST_MATRIX = 10  # Columns that a terminal can show.


def sweep(
    scenario: common.ScenarioArgument,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=VALUES",
            help="A list A,B,C, or a range LOW..HIGH or LOW..HIGH:STEP. Several make a grid.",
        ),
    ] = None,
    runs: Annotated[
        int, typer.Option(min=1, max=limits.SWEEP_RUNS, help="Battles at each point.")
    ] = 100,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="For runs.csv and report.html, and to carry on from."),
    ] = None,
    settings: common.SetOption = None,
    seed: sweeping.FirstSeedOption = None,
    max_seconds: common.MaxSecondsOption = 3600,
    workers: sweeping.WorkersOption = None,
    scheduler: sweeping.SchedulerOption = None,
) -> None:
    """Fight many battles at each of some values, and print the win rates."""
    import fracas.sweep

    values, overrides = sweeping.varied(vary), common.overrides(settings)
    try:
        with sweeping.workforce(workers, scheduler) as keywords:
            keywords |= {"overrides": overrides, "seed": seed, "max_seconds": max_seconds}
            findings = fracas.sweep.sweep(scenario, values, runs, out=out, **keywords)
    except KeyboardInterrupt:
        if out is not None:
            common.tell(f"Stopped. The same command carries on from what is in {out}.")
        raise
    print(f"Win rates of {findings.total:,} battles, with 95% Wilson intervals.\n")
    sweeping.print_rates(list(values), findings.by_point.items())
    for matrix in findings.matrices():
        if len(matrix.columns) <= _WIDEST_MATRIX:
            _print_matrix(matrix)
    if out is None:
        common.tell("Nothing was saved. With --out DIR you get every battle's row, and a report.")
    else:
        common.tell(f"Wrote {out / 'runs.csv'} and {out / 'report.html'}.")


def _print_matrix(matrix: "Matrix") -> None:
    def cell(tally: "Tally | None") -> str:
        return "*" * bool(tally.undecided) + tally.win_rates[matrix.team].percent if tally else ""

    print(f"\n{common.printable(matrix.title)}\n")
    lines = [[value, *map(cell, tallies)] for value, tallies in matrix.rows.items()]
    sweeping.print_grid(["", *matrix.columns], lines)
    if any(text.startswith("*") for line in lines for text in line[1:]):
        print("* Some battles had no winner.")
