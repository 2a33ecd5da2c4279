"""Files that released versions wrote. They must open whole, and are never made again."""

import json
import pickle
from pathlib import Path

import pytest

from fracas import Battle, Replay, saves

STORED = Path(__file__).parent / "stored"
versions = pytest.mark.parametrize("version", range(1, saves.VERSION + 1))


@versions
def test_a_save_opens_whole_and_goes_on(version):
    battle = Battle.load(STORED / f"version_{version}.save")
    units = battle.units
    assert json.loads((STORED / f"version_{version}.json").read_bytes()) == {
        "tick": battle.tick,
        "teams": battle.teams,
        "kinds": [kind.name for kind in battle.kinds],
        "ids": units.id.tolist(),
        "hp": units.hp.tolist(),
        "positions": units.position.tolist(),
        "orders": [battle.explain(unit)["order"] for unit in units.id],
        "loot": battle.loot.count.sum(),
        "projectiles": len(battle.projectiles),
        "walkable": battle.terrain.walkable.sum(),
        "user_data": battle.user_data,
    }
    assert len(battle.step(150).hits)


def test_a_pickle_of_the_first_release_opens_as_its_save_does():
    battle = pickle.loads((STORED / "version_1.pickle").read_bytes())
    assert battle.checksum() == Battle.load(STORED / "version_1.save").checksum()


@versions
def test_a_replay_opens_with_its_start_and_its_calls(version):
    replay = Replay.load(STORED / f"version_{version}.replay")
    start, _ = next(replay.play())
    assert replay.ticks == range(121, 161)
    assert start.units.id.max() > Battle.load(STORED / f"version_{version}.save").units.id.max()
