"""Remake the pictures beside this file: python docs/pictures/make.py"""

import subprocess
import sys
from pathlib import Path

import fracas
import fracas.view

HERE = Path(__file__).parent
WEDGES = "wedges --at 5 --size 640x400 --area 20,10,52,34"
DUELS = "three-on-two --at 11.5 --size 640x240 --area 16,4,37,11 --overlay targets"
COMMANDS = {
    "battle.gif": "river --size 640x400 --fps 10 --start 3 --area 16,8,64,38",
    "wedges-no-cap.png": f"{WEDGES} --set rules.cap=none",
    "wedges-cap.png": WEDGES,
    "three-on-two-no-hitting-back.png": f"{DUELS} --set rules.retaliate=false",
    "three-on-two-hitting-back.png": DUELS,
}


def loot_by_a_wall() -> fracas.view.Picture:
    rows = ["." * 16] * 3 + ["." * 3 + "#" * 7 + "." * 6] + ["." * 9 + "#" + "." * 6] * 6
    battle = fracas.Battle(fracas.Terrain.from_rows(rows))
    merchant = fracas.UnitType("merchant", loot={"coin": 11, "gem": 3})
    battle.damage(battle.spawn(merchant, "red", (7.5, 5.5)), merchant.hp)
    events = battle.step(battle.tick_rate)
    return fracas.view.picture(
        battle, (640, 400), area="map", events=events, overlays="spiral", score=False
    )


if __name__ == "__main__":
    fracas_command = [sys.executable, "-m", "fracas"]
    for name, arguments in COMMANDS.items():
        subprocess.run(
            [*fracas_command, "render", *arguments.split(), "-o", HERE / name], check=True
        )
    loot_by_a_wall().save(HERE / "loot.png")
