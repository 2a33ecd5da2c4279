"""Each built-in scenario shows what it claims."""

import numpy as np
import pytest

from fracas import Scenario, State
from fracas.scenario import builtin_names


def start(name, overrides=None, seed=None):
    return Scenario.load(name, overrides).start(seed)


@pytest.mark.parametrize("name", sorted(set(builtin_names()) - {"horde"}))
def test_it_ends_in_a_victory(name):
    assert start(name).run(max_seconds=300).reason in ("victory", "draw")


@pytest.mark.parametrize("name", builtin_names())
def test_it_is_described_and_sensible(name):
    scenario = Scenario.load(name)
    assert 0 < len(scenario.description) < 100
    # The arena keeps unit types on the bench.
    assert len(scenario.warnings()) == (4 if name == "arena" else 0)


@pytest.mark.parametrize(("name", "units"), [("hundred", 200), ("horde", 100_000)])
def test_sizes(name, units):
    assert np.bincount(start(name).units.team).tolist() == [units // 2] * 2


def test_wedges_collapse_into_a_heap_unless_there_is_a_cap():
    def breadth_kept(overrides):
        battle = start("wedges", overrides)
        at_first = np.ptp(battle.units.position[:, 1])
        battle.step(8 * battle.tick_rate)
        return np.ptp(battle.units.position[:, 1]) / at_first

    assert breadth_kept({"rules.cap": "none"}) < 0.3
    assert breadth_kept({}) > 0.7


@pytest.mark.parametrize("seed", range(3))
def test_the_soldier_stands_and_dies_unless_he_hits_back(seed):
    def fate(retaliate, soldier=2):
        events = start("three-on-two", {"rules.retaliate": retaliate}, seed).step(900)
        struck = events.hits[events.hits["target"] == soldier]
        moved = np.hypot(np.ptp(struck["x"]), np.ptp(struck["y"])) > 1
        return soldier in events.hits["attacker"], soldier in events.deaths["unit"], moved

    assert fate(retaliate=False) == (False, True, False)
    assert fate(retaliate=True)[:2] == (True, False)


def test_the_gate_is_three_tiles_wide():
    assert Scenario.load("gate").terrain.walkable.sum(axis=0).min() == 3


def test_arrows_cross_the_river_before_anyone_does():
    battle = start("river")
    archers = battle.units.id[battle.units.kind == 1]
    hits = battle.step(20 * battle.tick_rate).hits
    shots = hits[np.isin(hits["attacker"], archers)]
    west_bank = np.argmin(battle.terrain.walkable[0])
    assert (shots["x"] < west_bank).sum() > 50
    assert not np.isin(hits["target"], archers).any()


def test_spears_beat_horse_by_their_bonus():
    assert start("spears").run().winner == "red"
    assert start("spears", {"units.spearman.bonus.horse": 0}).run().winner == "blue"


def test_the_levy_loses_by_its_morale():
    battle = start("rout")
    result = battle.run()
    assert result.winner == "blue"
    assert (battle.units.state == State.FLEEING).sum() > result.survivors["blue"]
    assert start("rout", {"units.levy.morale": "none"}).run().winner == "red"


def test_each_of_three_sides_fights_both_others():
    hits = start("three-sides").step(600).hits
    assert len(set(zip(hits["attacker"] // 100, hits["target"] // 100, strict=True))) == 6


def test_any_unit_type_of_the_arena_spends_the_whole_budget():
    arena = Scenario.load("arena")
    assert len(arena.unit_types) == 6
    for name, kind in arena.unit_types.items():
        battle = arena.with_overrides({"armies.0.unit": name, "armies.1.unit": name}).start()
        assert len(battle.units) * kind.cost == 2 * arena.armies[0].budget
