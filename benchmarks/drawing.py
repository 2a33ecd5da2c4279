"""A whole frame of 100,000 units at 1280 by 720, beside pygame's `fblits` of 4 by 4 sprites."""

from collections.abc import Iterator

import numpy as np

import fracas
from benchmarks.timing import Row, median_seconds
from fracas.view.camera import Camera
from fracas.view.renderer import Renderer

SIZE, TILES, UNITS = (1280, 720), (320, 180), 100_000


def rows() -> Iterator[Row]:
    import pygame  # After fracas.view, which silences its greeting.

    battle, rng = fracas.Battle(fracas.Terrain.open(*TILES)), np.random.default_rng(0)
    for team in ("red", "blue"):
        places = rng.uniform((0, 0), TILES, (UNITS // 2, 2))
        battle.spawn(fracas.UnitType("soldier", radius=0.35), team, places)
    renderer = Renderer(Camera.framing((0, 0, *TILES), SIZE))  # A body is then 4 pixels wide.
    screen, sprites = pygame.Surface(SIZE), [pygame.Surface((4, 4)) for _ in battle.teams]

    def next_tick(_: int) -> tuple[()]:
        battle.step()  # So that each frame has to read the columns anew.
        return ()

    def fblits() -> None:
        screen.fill("black")
        pixels = (battle.units.position * renderer.camera.scale).tolist()
        images = [sprites[team] for team in battle.units.team.tolist()]
        screen.fblits(zip(images, pixels, strict=True))

    yield Row(
        f"drawing {UNITS:,} units",
        median_seconds(lambda: renderer.draw(battle), next_tick),
        "pygame fblits",
        median_seconds(fblits, next_tick),
        target=20,
    )
