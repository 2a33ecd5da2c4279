import dataclasses
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import scenario_reference
from shared_files import shared

import fracas
from fracas import Scenario
from fracas.scenario import parse_value

DUEL_FILE = Path(__file__).with_name("duel.toml")
DUEL = DUEL_FILE.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def duel():
    return Scenario.load(DUEL_FILE)


def places(battle, team):
    return battle.units.position[battle.units.team == battle.teams.index(team)]


def test_a_file_gives_the_battle_that_the_same_calls_give(duel):
    battle = fracas.Battle(fracas.Terrain.open(40, 20), seed=5)
    soldier = fracas.UnitType("soldier", cost=10)
    battle.spawn(soldier, "red", fracas.formation("block", 9, (10, 10)))
    battle.spawn(soldier, "blue", fracas.formation("line", 4, (30, 10), "west"), facing="west")
    assert duel.start().checksum() == duel.start(5).checksum() == battle.checksum()
    assert duel.start(0).checksum() != battle.checksum()
    assert (duel.name, duel.seed, duel.teams) == ("duel", 5, battle.teams)
    assert duel.unit_types == {"soldier": soldier}


@pytest.mark.parametrize(("name", "units"), [("cave", 200), ("berlin", 10_000)])
def test_armies_are_fitted_to_real_maps(name, units):
    battle = Scenario.load(shared(f"scenarios/{name}.toml")).start()
    x, y = battle.units.position.astype(int).T
    assert len(x) == units
    assert battle.terrain.walkable[y, x].all()


def test_every_argument_of_unit_types_and_rules_reaches_the_battle(duel):
    stats = {
        "hp": 7,
        "damage": 2,
        "cooldown": 3,
        "speed": 1,
        "reach": 4,
        "radius": 0.3,
        "sight": 9,
        "accuracy": 0.5,
        "solid": False,
        "loot": {"coin": 2},
        "loot_tables": [{"gem": 1}],
        "cap": "none",
        "projectile_speed": 9,
        "splash": 1,
        "armor": 1,
        "tags": ["foot"],
        "bonus": {"foot": 1},
        "prefers": "foot",
        "morale": 3,
        "mass": 2,
        "cost": 7,
    }
    assert {"name", *stats} == {field.name for field in dataclasses.fields(fracas.UnitType)}
    rules = fracas.Rules(None, False, False, 20, 3, 4)
    battle = duel.with_overrides({"units.soldier": stats, "rules": vars(rules)}).start()
    assert battle.kinds == [fracas.UnitType("soldier", **stats)]
    assert battle.rules == rules


@pytest.mark.parametrize(
    ("keys", "give_order"),
    [
        ({"order": "hold"}, lambda battle, ids: battle.hold(ids)),
        ({"order": "Guard", "leash": 3}, lambda battle, ids: battle.guard(ids, 3)),
        ({"order": "move", "to": [5, 5]}, lambda battle, ids: battle.move(ids, (5, 5), "block")),
        ({"to": [5, 5]}, lambda battle, ids: battle.advance(ids, (5, 5), "block")),
    ],
)
def test_starting_orders(duel, keys, give_order):
    ordered = duel.with_overrides({f"armies.0.{key}": keys[key] for key in keys}).start()
    by_hand = duel.start()
    give_order(by_hand, range(9))
    assert ordered.explain(0) == by_hand.explain(0) != duel.start().explain(0)


def test_the_shape_and_state_of_an_army(duel):
    keys = {"count": 12, "width": 2, "spacing": 2, "facing": 90, "hp": 30}
    battle = duel.with_overrides({f"armies.0.{key}": keys[key] for key in keys}).start()
    rows = battle.units.rows(range(12))
    assert np.ptp(places(battle, "red"), axis=0).tolist() == [2, 10]
    assert np.allclose(battle.units.facing[rows], (0, 1))
    assert (battle.units.hp[rows] == 30).all()


@pytest.mark.parametrize(("radius", "spacing"), [(0.4, 1), (1, 2.5)])
def test_spacing_suits_the_bodies(duel, radius, spacing):
    battle = duel.with_overrides({"units.soldier.radius": radius}).start()
    assert np.ptp(places(battle, "red"), axis=0).tolist() == [2 * spacing] * 2


@pytest.mark.parametrize(("budget", "cost", "count"), [(49, 10, 4), (0.3, 0.1, 3), (9, 10, 0)])
def test_a_budget_buys_whole_soldiers(duel, budget, cost, count):
    battle = duel.with_overrides({"armies.1.budget": budget, "units.soldier.cost": cost}).start()
    assert len(places(battle, "blue")) == count


def test_allies_win_together():
    result = Scenario.load("three-sides", {"alliances": [["red", "blue"]]}).start().run()
    assert result.winners == ("red", "blue")


def test_a_tiled_map_beside_the_file_gives_walls_and_places(tmp_path):
    walls = {"type": "tilelayer", "name": "rock", "width": 4, "height": 1, "data": [0, 0, 0, 1]}
    camp = {"name": "camp", "x": 12, "y": 4, "point": True}
    layers = [walls, {"type": "objectgroup", "name": "places", "objects": [camp]}]
    sizes = {"width": 4, "height": 1, "tilewidth": 8, "tileheight": 8}
    (tmp_path / "my maps").mkdir()
    map_file = tmp_path / "my maps" / "营地.tmj"
    map_file.write_text(json.dumps(sizes | {"orientation": "orthogonal", "layers": layers}))
    (tmp_path / "camp.toml").write_text(
        "armies = [{ team = '红', unit = '兵', count = 1, at = 'camp' }]\nunits.'兵' = {}\n"
        "map = { file = 'my maps\\营地.tmj', wall_layers = 'rock' }",
        encoding="utf-8",
    )
    scenario = Scenario.load(tmp_path / "camp.toml")
    with pytest.raises(ValueError, match=r"armies\.0\.at: .* did you mean 'camp'"):
        scenario.with_overrides({"armies.0.at": "kamp"})

    map_file.unlink()  # From here on it needs no file.
    variant = pickle.loads(pickle.dumps(scenario)).with_overrides({"units.兵.hp": 5})
    battle = variant.start()
    assert battle.terrain.walkable.tolist() == [[True, True, True, False]]
    assert (places(battle, "红").tolist(), battle.units.hp.tolist()) == ([[1.5, 0.5]], [5])


def test_a_file_as_people_save_it(duel, tmp_path):
    text = DUEL.replace("count", "Count").replace("[map]", "[MAP]").replace("west", "WEST")
    path = tmp_path / "My Duel.TOML"
    path.write_text(text.replace("line", "Line"), encoding="utf-8-sig", newline="\r\n")
    assert Scenario.load(path).fingerprint == duel.fingerprint


def test_the_fingerprint_follows_the_content(duel):
    def fingerprint(overrides):
        return duel.with_overrides(overrides).fingerprint

    same = {"description": "x", "rules.cap": 2, "units.soldier.hp": 100, "armies.1.facing": 180}
    assert fingerprint(same | {"map.rows": ["." * 40] * 20}) == duel.fingerprint
    assert fingerprint({"rules.cap": None}) == fingerprint({"rules.cap": "None"})
    changes = [
        *({}, {"seed": 6}, {"rules.cap": 3}, {"units.soldier.hp": 99}, {"armies.0.count": 8}),
        *({"map.rows": ["." * 39 + tile] * 20} for tile in "#~"),
    ]
    assert len(set(map(fingerprint, changes))) == len(changes)


def test_overrides_change_neither_the_original_nor_with_their_own_values(duel):
    at = [12, 12]
    variant = duel.with_overrides({"armies.0.at": at, "armies.1.count": np.int64(2)})
    at[0] = 0
    armies = variant.with_overrides({"armies.0.at.1": 8}).armies
    assert (armies[0].at, armies[1].count, armies[1].budget) == ((12, 8), 2, None)
    assert duel.with_overrides({}).armies == Scenario.load(duel.source).armies


def test_overrides_add_and_take_out(duel):
    variant = duel.with_overrides({'units."mk.2"': {"morale": 3}, 'units."mk.2".HP': 5})
    assert variant.unit_types["mk.2"] == fracas.UnitType("mk.2", hp=5, morale=3)
    variant = variant.with_overrides({'units."mk.2".morale': "none", 'units."mk.2".cap': "none"})
    assert variant.unit_types["mk.2"] == fracas.UnitType("mk.2", hp=5, cap="none")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *(("3", 3), (" 0.5", 0.5), ("False", False), ("[1, 2]", [1, 2]), ("{a=1}", {"a": 1})),
        *(('"3"', "3"), ("none", "none"), ("a b", "a b"), ("", ""), ("1,2", "1,2"), ("1#", "1#")),
    ],
)
def test_values_are_toml_or_else_text(text, value):
    assert (parse_value(text), type(parse_value(text))) == (value, type(value))


def test_a_file_wins_over_a_builtin_and_a_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gate").write_text(DUEL)
    (tmp_path / "hundred").mkdir()
    assert [Scenario.load(name).armies[0].count for name in ("gate", "Hundred")] == [9, 100]
    with pytest.raises(ValueError, match="did you mean 'hundred'"):
        Scenario.load("hundrd")


def test_the_example_of_the_manual_is_sound(tmp_path):
    page = scenario_reference.PAGE.read_text(encoding="utf-8")
    (tmp_path / "example.toml").write_text(page.split("```toml")[1].split("```")[0])
    assert Scenario.load(tmp_path / "example.toml").warnings() == []
