"""`fracas render`."""

from pathlib import Path
from typing import Annotated

import typer

from fracas.cli import common, viewing


def render(
    scenario: viewing.SourceArgument,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="FILE", help=".gif, .mp4 or .png")],
    seed: common.SeedOption = None,
    settings: common.SetOption = None,
    start: Annotated[
        float,
        typer.Option("--at", "--start", help="The second that a .png shows or a film opens on."),
    ] = 0,
    max_seconds: common.MaxSecondsOption = 3600,
    speed: Annotated[
        float | None, typer.Option(help="1 is real time. By default it all fits a short film.")
    ] = None,
    fps: Annotated[int | None, typer.Option(help="By default 20, or 30 for an .mp4.")] = None,
    size: Annotated[
        str | None, typer.Option(metavar="WxH", help="By default 1280x720, or 640x360 for a .gif.")
    ] = None,
    area: Annotated[str, typer.Option(help="armies, map, or LEFT,TOP,RIGHT,BOTTOM.")] = "armies",
    overlay: Annotated[
        list[str] | None, typer.Option(help="targets, grid, paths or spiral. Repeatable.")
    ] = None,
) -> None:
    """Write a film of a battle, or a picture of one moment. No display is needed."""
    import fracas.view

    with common.compile_notice(), common.progress_bar(total=1) as show:
        fracas.view.render(
            viewing.load_source(scenario, seed, settings),
            out,
            None if size is None else viewing.parse_size(size),
            start=start,
            end=max_seconds,
            speed=speed,
            fps=fps,
            area=_parse_area(area),
            overlays=overlay or (),
            on_progress=show,
        )
    common.tell(f"Wrote {out} ({out.stat().st_size / 1e6:.2f} MB).")


def _parse_area(text: str) -> str | list[float]:
    try:
        return [float(number) for number in text.split(",")]
    except ValueError:
        return text
