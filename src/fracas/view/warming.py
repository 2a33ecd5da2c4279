"""Compile the drawing kernels now, by drawing once."""

import fracas
from fracas.view.pictures import picture


def warm_up() -> None:
    """Do what `fracas.warm_up` does, and the same for drawing. No later frame compiles."""
    fracas.warm_up()
    battle = fracas.Battle(fracas.Terrain.open(2, 2))
    battle.spawn(fracas.UnitType("soldier"), "red", (1, 1))
    picture(battle, (64, 64), area="map")
