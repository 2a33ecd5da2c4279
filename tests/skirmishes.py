"""Small scenarios for the tests of the learning environment."""

from pathlib import Path

import fracas

DUEL = Path(__file__).with_name("duel.toml")


def army(team, count, at, unit="trooper", **keys):
    return {"team": team, "unit": unit, "count": count, "at": list(at), **keys}


def skirmish(*armies, ground=None, **stats):
    """On a field of 40 by 20, unless the `ground` is given. The `stats` are the trooper's."""
    units = {"trooper": stats, "tower": {"speed": 0, "reach": 3}, "villager": {"damage": 0}}
    overrides = {"map": ground or {"size": [40, 20]}, "units": units, "armies": list(armies)}
    return fracas.Scenario.load(DUEL, overrides)
