"""One call that gives each unit his own order."""

import numpy as np
import pytest
from mechanics import SOLDIER, everything, field

import fracas


def test_it_is_attack_and_steer_and_replays():
    one, two, random = everything(100), everything(100), np.random.default_rng(0)
    replay, ids = fracas.Replay(one), np.sort(one.units.id)
    for _ in range(20):
        velocities = random.normal(size=(len(ids), 2))
        targets = np.where(random.random(len(ids)) < 0.7, one.nearest(ids)[:, 0], -1)
        one.direct(ids, velocities, targets)
        two.attack(ids[targets >= 0], targets[targets >= 0])
        two.steer(ids[targets < 0], velocities[targets < 0], fight=False)
        one.step(10), two.step(10)
        assert one.checksum() == two.checksum()
    assert len(one.units) < len(ids)
    one.direct([], [], [])
    assert replay.verify() is None


def pair():
    battle = field()
    battle.spawn(SOLDIER, "red", [(5, 5), (5, 8)])
    battle.spawn(SOLDIER, "blue", [(20, 5), (20, 8)])
    return battle


def test_the_first_order_stands_and_a_dead_target_is_none():
    battle = pair()
    battle.remove(3)
    battle.direct([0, 0], [(0, -1), (1, 0)], [3, 2])
    battle.step(30)
    assert battle.explain(0)["position"] == pytest.approx((5, 4))


@pytest.mark.parametrize(
    ("ids", "velocity", "targets", "fault"),
    [
        ([0, 4], 0, [2, 2], "ids: no unit has ever had the id 4"),
        ([0, -1], 0, [2, 2], "ids: no unit"),
        ([0, 0.5], 0, [2, 2], "ids must be whole"),
        ([0, 1], 0, [2, -2], "targets: no unit"),
        ([0, 1], 0, [2, np.nan], "targets must be whole"),
        ([0, 1], 0, [2, 0], "targets must be enemies"),
        ([0, 1], np.inf, [2, 2], "velocities must be finite"),
        ([0, 1], 0, [2], "shapes"),
        ([0], 0, [2], "shapes"),
    ],
)
def test_a_bad_argument_changes_nothing(ids, velocity, targets, fault):
    battle = pair()
    with pytest.raises(ValueError, match=fault):
        battle.direct(ids, [(0, 0), (0, velocity)], targets)
    assert battle.checksum() == pair().checksum()
