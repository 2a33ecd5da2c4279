"""`fracas run`."""

import gc
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from fracas.cli import common

if TYPE_CHECKING:
    from fracas import Battle, Result, Scenario


def run(
    scenario: common.ScenarioArgument,
    seed: common.SeedOption = None,
    settings: common.SetOption = None,
    threads: common.ThreadsOption = None,
    max_seconds: common.MaxSecondsOption = 3600,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Fight a battle to its end, and print the result."""
    with _collecting_seldom():
        loaded = common.load_scenario(scenario, settings)
        with common.compile_notice():
            battle = loaded.start(seed, threads)
            result = _fight(battle, max_seconds)
    if as_json:
        keys = ("winner", "reason", "seconds", "survivors")
        summary = {key: getattr(result, key) for key in keys}
        print(json.dumps(summary | {"checksum": battle.checksum()}))
    else:
        _report(result, loaded)


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Numba loads a great many lasting objects. Searching them for garbage slows a short run."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.freeze()  # Or they would all be searched at exit.
        gc.set_threshold(*usual)


def _fight(battle: "Battle", max_seconds: float) -> "Result":
    import numpy as np

    def standing() -> "np.ndarray":
        return np.bincount(battle.units.team, minlength=len(battle.teams))

    at_first = standing()
    with common.progress_bar(total=1) as show:

        def show_progress(_: object) -> None:
            # It ends when time runs out, or about when all teams but one have fallen.
            seconds, left = battle.tick / battle.tick_rate, standing()
            losses = np.sort(1 - left[at_first > 0] / at_first[at_first > 0])[1:]
            done = max(seconds / max_seconds, losses.mean() if len(losses) else 0)
            show(done, f"{seconds:,.0f} s of battle, {left.sum():,} standing")

        return battle.run(max_seconds, show_progress)


def _report(result: "Result", scenario: "Scenario") -> None:
    from rich import box
    from rich.table import Column, Table

    verdict = result.reason.capitalize()
    if result.winners:
        verdict += f" for {' and '.join(result.winners)}"
    print(common.printable(f"{verdict} after {result.seconds:,.1f} s."))
    figures = ("fielded", "fallen", "survivors", "health left")
    columns = (Column(heading, justify="right", no_wrap=True) for heading in figures)
    table = Table(Column("team", overflow="fold"), *columns, box=box.SIMPLE_HEAD, show_edge=False)
    fielded = dict.fromkeys(scenario.teams, 0)
    for army in scenario.armies:
        fielded[army.team] += army.count
    for team, count in fielded.items():
        numbers = (
            count,
            count - result.survivors[team],
            result.survivors[team],
            result.hp_left[team],
        )
        table.add_row(common.printable(team), *(f"{number:,.0f}" for number in numbers))
    common.print_table(table)
