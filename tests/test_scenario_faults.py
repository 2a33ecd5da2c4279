import pickle
import tomllib
from importlib.resources import files
from pathlib import Path

import jsonschema
import numpy as np
import pytest
import scenario_reference
from hypothesis import given, settings
from hypothesis import strategies as st

from fracas import Scenario
from fracas.scenario import ScenarioError, builtin_names
from fracas.scenario.schema import json_schema

DUEL_FILE = Path(__file__).with_name("duel.toml")
DUEL = DUEL_FILE.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def duel():
    return Scenario.load(DUEL_FILE)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("sede", 1, "did you mean 'seed'"),
        ("seed", -1, "at least 0"),
        ("rules.cap", 0, "from 1 up"),
        ("rules.retaliate", "no", "true or false"),
        ("units.soldier.hp", float("nan"), "finite"),
        ("units.soldier.cooldown", -1, "at least 0, not -1"),
        ("units.soldier.armour", 1, "did you mean 'armor'"),
        ("units.solider.hp", 1, "did you mean 'soldier'"),
        ("map.file", "nowhere.map", "nowhere.map"),
        ("map.size.0", 10**9, "at most 4,096"),
        ("map.rows", ["..", "."], "differ in length"),
        ("map.wall_layers", "rock", "Tiled"),
        ("armies", {}, r"\[\[armies\]\]"),
        ("armies.2.count", 1, "2 entries"),
        ("armies.0.count.x", 1, "single value"),
        ("armies..count", 1, "dotted key"),
        ("armies.0.count", 10**30, "at most 2,000,000"),
        ("armies.0.count", 1_000_000, "only .* of 1,000,000 units fit"),
        ("armies.0.count", True, "whole number, not true"),
        ("armies.0.count", None, "count or a budget"),
        ("armies.1.budget", 1e20, "limit"),
        ("armies.1.budget", 50_000, "units fit"),
        ("armies.0.at", [40, 0], "off the map"),
        ("armies.0.at", [1], "a point"),
        ("armies.0.at", "camp", "there are none"),
        ("armies.0.unit", "Soldier", "did you mean 'soldier'"),
        ("armies.0.formation", "wegde", "did you mean 'wedge'"),
        ("armies.0.facing", "up", "choose from east"),
        ("armies.0.hp", 101, "at most"),
        ("armies.0.leash", 3, "'guard'"),
    ],
)
def test_a_fault_names_the_file_and_the_key(duel, key, value, message):
    with pytest.raises(ScenarioError, match=message) as caught:
        duel.with_overrides({key: value}).start()
    assert [fault.key for fault in caught.value.faults] == [key]
    assert str(pickle.loads(pickle.dumps(caught.value))).startswith(f"{duel.source}: {key}: ")


@pytest.mark.parametrize(
    ("overrides", "key"),
    [
        ({"units.soldier.cost": None}, "armies.1.budget"),
        ({"armies.0.order": "move"}, "armies.0.to"),
        ({"armies.0.order": "guard"}, "armies.0.leash"),
        ({"armies.0.order": "hold", "armies.0.to": [1, 1]}, "armies.0.to"),
        ({"armies.0.formation": "wedge", "armies.0.width": 2}, "armies.0.width"),
        ({"armies.0.count": 2_000_000}, "armies"),
        ({"alliances": [["red", "bleu"]]}, "alliances.0.1"),
        ({"map": {"size": [40, 20], "rows": "."}}, "map"),
        ({"map.rows": ["#" * 40] * 20, "armies.1.at": [1, 1]}, "armies.0.at"),
        ({"units.soldier.tags": [str(tag) for tag in range(65)]}, "armies.0.unit"),
    ],
)
def test_faults_between_keys(duel, overrides, key):
    with pytest.raises(ScenarioError) as caught:
        duel.with_overrides(overrides).start()
    assert caught.value.faults[0].key == key


def test_no_fault_hides_another(tmp_path):
    text = DUEL.replace("cost = 10", "hp = -1\nseed = 2").replace("count = 9", "cuont = 9")
    text = text.replace("[30, 10]", "[30, 99]").replace('unit = "soldier"', 'unit = "x"', 1)
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(ScenarioError, match="belongs at the top") as caught:
        Scenario.load(tmp_path / "bad.toml")
    assert {fault.key for fault in caught.value.faults} == {
        *("units.soldier.hp", "units.soldier.seed"),
        *("armies.0.cuont", "armies.0.count", "armies.0.unit", "armies.1.at"),
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        pytest.param(b"", "map: is required", id="empty"),
        pytest.param(b"seed = ", "not valid TOML", id="cut"),
        pytest.param(DUEL.encode("utf-16"), "UTF-8", id="utf-16"),
        pytest.param(b"seed = " + b"[" * 5000, "nested", id="deep"),
        pytest.param(b"#" * 2**21, "limit", id="huge"),
    ],
)
def test_files_that_are_no_scenario(tmp_path, content, message):
    (tmp_path / "bad.toml").write_bytes(content)
    with pytest.raises(ValueError, match=rf"bad\.toml: .*{message}"):
        Scenario.load(tmp_path / "bad.toml")


def all_keys():
    schema = json_schema()
    tables = {"map": "Map", "rules": "Rules", "units.soldier": "UnitType", "armies.1": "Army"}
    return [*schema["properties"]] + [
        f"{table}.{key}" for table in tables for key in schema["$defs"][tables[table]]["properties"]
    ]


KEYS = st.sampled_from([*all_keys(), "units.soldier", "armies.1"])
WORDS = st.sampled_from(["", "none", "red", "soldier", "move", "guard", "count", "hp", ".", "\0"])
NUMBERS = st.integers(-1, 30) | st.sampled_from([10**400, 0.5, 1e-300, 1e300, np.nan, np.inf])
VALUES = st.recursive(
    st.none() | st.booleans() | NUMBERS | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)


@settings(derandomize=True, deadline=None, max_examples=600)
@given(overrides=st.dictionaries(KEYS, VALUES, min_size=1, max_size=2))
def test_any_value_at_any_key_starts_or_is_refused_by_key(duel, overrides):
    faults = ()
    try:
        variant = duel.with_overrides(overrides)
        variant.warnings()
        assert len(variant.start().units) == sum(army.count for army in variant.armies)
    except ScenarioError as error:
        faults = error.faults
        assert faults
    assert all(fault.key and fault.message for fault in faults)


def test_the_schema_takes_good_files_and_refuses_bad_ones():
    jsonschema.Draft202012Validator.check_schema(json_schema())
    is_valid = jsonschema.Draft202012Validator(json_schema()).is_valid
    for name in builtin_names():
        file = files("fracas.scenario") / "builtin" / f"{name}.toml"
        assert is_valid(tomllib.loads(file.read_text(encoding="utf-8")))
    assert is_valid(tomllib.loads(DUEL.replace("cost = 10", "tags = 'foot'\ncap = 'none'")))
    for good, bad in [("count = 9", "count = -9"), ("cost", "kost"), ("west", "up"), ("20]", "0]")]:
        assert not is_valid(tomllib.loads(DUEL.replace(good, bad)))


def test_the_manual_lists_the_keys_and_builtins_as_they_are():
    page = scenario_reference.PAGE.read_text(encoding="utf-8")
    assert page == scenario_reference.refreshed(page), "run: python tests/scenario_reference.py"
    assert all(f"| `{key.split('.')[-1]}` |" in page for key in all_keys() + builtin_names())
