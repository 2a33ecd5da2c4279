"""`fracas play`."""

from typing import Annotated

import typer

from fracas.cli import common, viewing


def play(
    scenario: viewing.SourceArgument,
    seed: common.SeedOption = None,
    settings: common.SetOption = None,
    size: Annotated[str, typer.Option(metavar="WxH", help="Of the window.")] = "1280x720",
    paused: Annotated[bool, typer.Option("--paused", help="Wait for the space bar.")] = False,
) -> None:
    """Watch and command a battle in a window. H lists the keys."""
    import fracas.view

    pixels = viewing.parse_size(size)
    with common.compile_notice():
        fracas.view.play(viewing.load_source(scenario, seed, settings), pixels, paused=paused)
