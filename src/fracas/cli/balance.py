"""`fracas balance`."""

from typing import Annotated

import typer

from fracas.cli import common, sweeping


def balance(
    scenario: common.ScenarioArgument,
    vary: Annotated[
        list[str], typer.Option(metavar="KEY=LOW..HIGH", help="The key, and where to search.")
    ],
    runs: Annotated[int, typer.Option(help="The most battles to fight in all.")] = 1000,
    team: Annotated[
        str | None, typer.Option(help="Who should win half the time. By default the first.")
    ] = None,
    settings: common.SetOption = None,
    seed: sweeping.FirstSeedOption = None,
    max_seconds: common.MaxSecondsOption = 3600,
    workers: sweeping.WorkersOption = None,
    scheduler: sweeping.SchedulerOption = None,
) -> None:
    """Find the value of one key at which the fight is even."""
    import fracas.sweep

    if len(vary) > 1:
        raise ValueError("balance takes one --vary; fix the other keys with --set")
    [(key, between)], overrides = sweeping.varied(vary).items(), common.overrides(settings)
    with sweeping.workforce(workers, scheduler) as keywords:
        keywords |= {"overrides": overrides, "seed": seed, "max_seconds": max_seconds}
        found = fracas.sweep.balance(scenario, key, between, runs, team=team, **keywords)
    sweeping.print_rates([key], (([str(tally.values[key])], tally) for tally in found.tallies))
    print(f"\n{common.printable(found.verdict)}")
