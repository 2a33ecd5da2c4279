"""The game's numbers, and what the player carries from place to place."""

from dataclasses import dataclass, field
from typing import NamedTuple

from fracas import UnitType

US, THEM = "blue", "red"
HERO = 0  # Ids count up from 0, and he is always spawned first.
PURSE = {"coin": 1.3, "potion": 0.1}  # A fraction is a chance.
KINDS = {
    kind.name: kind
    for kind in (
        UnitType("hero", hp=500, damage=25, cooldown=0.5, speed=5, reach=0.8, mass=5, cap=4),
        UnitType("spearman", reach=0.9, bonus={"horse": 15}, loot=PURSE),
        UnitType("archer", hp=60, cooldown=1.4, reach=8, projectile_speed=18, loot=PURSE),
        UnitType("knight", hp=200, damage=20, speed=5, radius=0.55, tags=("horse",), loot=PURSE),
        UnitType("bandit", hp=70, damage=8, morale=6, loot=PURSE),
        UnitType("tower", hp=350, damage=15, speed=0, reach=9, projectile_speed=18),
        UnitType("baron", hp=900, damage=25, radius=0.7, splash=1, mass=5, cap=6),
    )
}


class Town(NamedTuple):
    garrison: list[tuple[str, int]]  # Each company stands on the next digit of the town's map.
    tribute: int
    advice: str  # What elders say of it.


TOWNS = {  # In the order of their digits on the world map.
    "Ashby": Town([], 0, ""),
    "Millbrook": Town([("bandit", 14), ("archer", 3)], 150, "Its bandits run when enough fall."),
    "Elmwood": Town([("knight", 7), ("bandit", 14)], 200, "Its knights dread spears."),
    "Stonebridge": Town([("spearman", 20), ("archer", 10)], 250, "Arrows cross its river."),
    "Ravenkeep": Town(
        [("spearman", 26), ("archer", 12), ("baron", 1), ("tower", 1), ("tower", 1)],
        0,
        "The baron waits there. Bring everyone.",
    ),
}


@dataclass
class Campaign:
    """Plain data, so that it can go into a save as JSON."""

    mode: str = "village"  # Or "world" or "battlefield".
    stage: str = ""  # How far things have come in this mode.
    town: str = "Ashby"  # Where he is, or is marching to.
    taken: list[str] = field(default_factory=lambda: ["Ashby"])
    gold: int = 180
    hero_hp: float = KINDS["hero"].hp
    army: dict[str, list[float]] = field(  # Each soldier's health, so that wounds last.
        default_factory=lambda: {"knight": [], "spearman": [KINDS["spearman"].hp] * 4, "archer": []}
    )
    sweep_at: int = 0  # The tick from which the hero can sweep again.

    def enter(self, mode: str) -> None:
        self.mode, self.stage, self.sweep_at = mode, "", 0
