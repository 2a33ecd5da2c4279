"""What `fracas play` and `fracas render` share."""

import re
import zipfile
from typing import TYPE_CHECKING, Annotated

import typer

from fracas.cli import common

if TYPE_CHECKING:
    from fracas import Battle, Replay

SourceArgument = Annotated[
    str,
    typer.Argument(
        metavar="SCENARIO", help="A TOML file, a name from `fracas scenarios`, a save or a replay."
    ),
]


def load_source(name: str, seed: int | None, settings: list[str] | None) -> "Battle | Replay":
    from fracas import Battle, Replay, saves

    if not zipfile.is_zipfile(name):  # As saves and replays are, whatever they are called.
        return common.load_scenario(name, settings).start(seed)
    if seed is not None or settings:
        raise ValueError(f"{name}: --seed and --set apply to scenarios, not to saves or replays")
    try:
        return Battle.load(name)
    except saves.OtherKind:
        return Replay.load(name)


def parse_size(text: str) -> tuple[int, int]:
    sides = re.fullmatch(r"(\d{1,9})[xX](\d{1,9})", text)
    if not sides:
        raise ValueError(f"--size takes WIDTHxHEIGHT, such as 1280x720, not {text!r}")
    return int(sides[1]), int(sides[2])
