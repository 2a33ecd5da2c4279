import pytest

from fracas import Scenario

SMALL = {"armies.0.count": 4, "armies.1.count": 4}
APART = {"armies.0": "never meet", "armies.1": "never meet"}
HOLDING = {"armies.0.order": "hold", "armies.1.order": "hold"}


def divided(barrier):
    return {"map.rows": ["." * 30 + barrier + "." * 30] * 40}


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ({}, {}),
        ({"armies.1.team": "red"}, {"armies": "nobody has an enemy"}),
        ({"alliances": [["red", "blue"]]}, {"armies": "nobody has an enemy"}),
        ({"alliances": [["red"]]}, {"alliances.0": "two different"}),
        ({"armies.1.team": "Red"}, {"armies.1.team": "not the same team"}),
        ({"armies.1.count": 0}, {"armies": "enemy", "armies.1.count": "without a soldier"}),
        ({"units.ogre": {}}, {"units.ogre": "no army uses"}),
        ({"units.soldier.accuracy": 0}, {"units.soldier.accuracy": "hurt nobody"}),
        ({"units.soldier.armor": 10}, {"units.soldier.damage": "hurt nobody"}),
        ({"units.soldier": {"armor": 10, "tags": "foot", "bonus": {"foot": 1}}}, {}),
        ({"units.soldier": {"damage": 0, "splash": 1}}, {"units.soldier.splash": "damage is 0"}),
        ({"units.soldier.cooldown": 0.001}, {"units.soldier.cooldown": "one tick"}),
        ({"units.soldier.prefers": "foot"}, {"units.soldier.prefers": "there are none"}),
        (
            {"units.soldier": {"tags": "foot", "bonus": {"fot": 1}}},
            {"units.soldier.bonus": "did you mean 'foot'"},
        ),
        ({"armies.0.spacing": 0.5}, {"armies.0.spacing": "0.8"}),
        ({"armies.1.at": [18, 20]}, {"armies.1.at": "on top of armies.0"}),
        ({"units.soldier.speed": 0, "armies.0.to": [1, 1]}, APART | {"armies.0.to": "speed"}),
        (divided("#") | {"armies.0.to": [50, 1]}, APART | {"armies.0.to": "cannot be walked"}),
        (divided("#") | {"armies.0.at": [30.2, 5]}, APART | {"armies.0.at": "in a wall"}),
    ],
)
def test_warnings(overrides, expected):
    warnings = dict(Scenario.load("hundred", SMALL | overrides).warnings())
    assert warnings.keys() == expected.keys()
    assert all(expected[key] in warnings[key] for key in expected)


@pytest.mark.parametrize(
    ("overrides", "meet"),
    [
        (divided("#") | {"units.soldier.reach": 40}, False),
        (divided("~~~"), False),
        (divided("~~~") | {"units.soldier.reach": 6}, True),
        (HOLDING, False),
        (HOLDING | {"units.soldier.reach": 27}, True),
        ({"armies.0.order": "hold"}, True),
        (HOLDING | {"armies.0.order": "guard", "armies.0.leash": 9}, False),
        (
            HOLDING | {"armies.0.order": "guard", "armies.0.leash": 30, "units.soldier.sight": 40},
            True,
        ),
    ],
)
def test_never_meeting_agrees_with_the_battle(overrides, meet):
    scenario = Scenario.load("hundred", SMALL | overrides)
    assert bool(len(scenario.start().step(600).hits)) == meet
    assert dict(scenario.warnings()).keys() == (set() if meet else APART.keys())
