"""What a game that runs for hours needs: flat memory, and no pause to compile."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from mechanics import BESTIARY, divided

WATCHED = """
import pickle, sys
import numpy as np
import {module}
from mechanics import everything, meddle
from numba.core.dispatcher import Dispatcher

def signatures():
    modules = [module for name, module in sys.modules.items() if name.startswith("fracas")]
    values = [value for module in modules for value in vars(module).values()]
    return {{value: len(value.signatures) for value in values if isinstance(value, Dispatcher)}}

{module}.warm_up()
warm = signatures()
assert all(warm.values()), [kernel for kernel, count in warm.items() if not count]
{calls}
assert signatures() == warm, signatures().items() - warm.items()
"""
CORE = """
battle = everything(400, threads=2)
replay = fracas.Replay(battle)
battle.update(0.1)
meddle(battle)
battle.run(3)
for ids in (battle.units.id, battle.units.id[::-2], np.int32(0), [], [1.0], range(3)):
    battle.nearest(ids, np.int8(2), np.True_, 5)
    battle.advance(ids)
    battle.guard(ids, 10**9)
    battle.steer(ids, np.float32([1, 0]))
    battle.damage(ids, 1, by=np.uint8(0))
    battle.move(ids, (-5, 3), "line")
    battle.place(ids, battle.units.position[0])
    battle.push(ids, (1, 1))
    battle.attack([], [])
battle.spawn(battle.kinds[4], "new", battle.units.position[:2] - 50, reachable_from=(9, 9))
battle.within((1, 1), 4, "red")
battle.ally("new", "red")
battle.remove(battle.units.id[:5])
[battle.explain(unit) for unit in battle.units.id]
pickle.loads(pickle.dumps(battle)).step()
assert replay.verify() is None
battle.terrain.distances((3, 3))
for count in (5, 5000):
    fracas.scatter(np.ones((99, 99)), (50, 50), count, max_radius=40)
for cap in (None, 1, 3):
    fracas.assign_targets(battle.units.position, battle.units.position[::2], cap, 9)
"""
DRAWING = """
battle = everything(400)
for _ in range(6):
    events = battle.step(30)
    for area in ("map", (0, 0, 2000, 2000), (15, 15, 25, 25)):
        overlays = "targets", "grid", "paths", "spiral"
        fracas.view.picture(battle, area=area, events=events, overlays=overlays)
"""
LEARNING = """
env = fracas.env.ArrayEnv("spears", ai_teams="blue", allies=0, max_steps=60)
step = env.reset(1)
for dtype in (np.int8, np.uint64) * 10:
    step = env.step(np.where(step.masks[:, 9], 9, 1).astype(dtype))
env.state()
"""
CALLS = {"fracas": CORE, "fracas.view": DRAWING, "fracas.env": LEARNING}


@pytest.mark.parametrize(("module", "calls"), CALLS.items(), ids=CALLS)
def test_nothing_compiles_after_warming_up(module, calls):
    """In a new process, where no other test has loaded a kernel."""
    pytest.importorskip(module)
    paths = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    command = [sys.executable, "-c", WATCHED.format(module=module, calls=calls)]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": paths}, check=True)


def test_an_endless_battle_stays_flat_though_nobody_picks_up_the_loot():
    battle, random, sizes, deaths = divided(gap=range(8, 13)), np.random.default_rng(0), [], 0
    for wave in range(240):
        for team in ("red", "blue"):
            room = 60 - np.count_nonzero(battle.units.team == (team == "blue"))
            kind = BESTIARY[(0, 2, 4)[wave % 3]]
            battle.spawn(kind, team, random.uniform(0, (40, 21), (room, 2)))
        battle.move(battle.units.id[:5], random.uniform(0, 21, 2))
        battle.damage(battle.units.id[::2], 1000)
        deaths += len(battle.step(20).deaths)
        members = vars(battle._world).values()
        sizes.append([member.nbytes for member in members if hasattr(member, "nbytes")])
    assert deaths > 14_000
    assert battle.loot.count.sum() > 50_000
    assert len(battle.loot) <= 2 * 40 * 21
    # A table may grow once more after an unusual tick. One that leaked would be four times as long.
    assert (np.max(sizes, axis=0) <= 2 * np.max(sizes[:60], axis=0)).all()
