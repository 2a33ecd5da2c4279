import math
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import numpy as np
import pytest
from sweeps import DUEL

from fracas.sweep import balance, sweep
from fracas.sweep.fighting import Outcome


class Coins(Executor):
    """Stands in for the battles, with a known chance that red wins at each value."""

    def __init__(self, chance, seed=0):
        self.chance, self.random = chance, np.random.default_rng(seed)

    def submit(self, fight):
        job, future, none = fight.__self__, Future(), [0, 0]
        wins = self.random.random(len(job.seeds)) < self.chance(float(job.point[0]))
        future.set_result(
            [
                Outcome(seed, None, "victory", 1, none, none, [won, 1 - won], none, none)
                for seed, won in zip(job.seeds, wins.astype(int), strict=True)
            ]
        )
        return future


def tossed(chance, seed=0, runs=300):
    return balance(DUEL, "units.soldier.hp", (10, 200), runs, executor=Coins(chance, seed))


CURVES = {
    "gentle": lambda value: 0.5 + 0.5 * math.tanh((value - 77) / 40),
    "steep and falling": lambda value: 0.5 - 0.5 * math.erf((value - 77) / 2),
    "a step": lambda value: 0.9 if value > 77 else 0.05,
}


@pytest.mark.parametrize("curve", CURVES)
def test_the_interval_holds_the_true_point(curve):
    intervals = [tossed(CURVES[curve], seed).interval for seed in range(12)]
    assert sum(low <= 77 <= high for low, high in intervals) >= 10
    assert np.median([high - low for low, high in intervals]) < (15 if curve == "gentle" else 3)


def test_a_mirror_match_is_even_at_equal_numbers_and_most_runs_go_there():
    arguments = DUEL, "armies.0.count", "1..40", 400
    mirror = {"armies.1.count": 9, "armies.1.formation": "block"}
    found = balance(*arguments, overrides=mirror)
    assert found.interval[0] <= found.value == 9 <= found.interval[1]
    assert found.runs <= 400
    near = [tally.runs for tally in found.tallies if 8 <= tally.values["armies.0.count"] <= 10]
    assert sum(near) > found.runs / 2
    with ThreadPoolExecutor(2) as pool:
        again = balance(*arguments, overrides=mirror, executor=pool)
    assert [tally.wins for tally in again.tallies] == [tally.wins for tally in found.tallies]


def test_a_sweep_at_the_value_found_is_about_even():
    key, lone = "units.ogre.hp", {"armies.0.unit": "ogre", "armies.0.count": 1, "armies.1.count": 6}
    found = balance("arena", key, (50, 3000), 600, overrides=lone, team="blue")
    [tally] = sweep("arena", {key: [found.value]}, 200, overrides=lone, seed=10_000).tallies
    assert 0.3 < tally.win_rates["blue"].share < 0.7


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ({"between": "10..20"}, "red wins most"),
        ({"between": "10..20", "team": "blue"}, "blue loses most"),
        ({"between": "1..20", "max_seconds": 0}, "stalemate or a timeout"),
    ],
)
def test_a_range_without_an_even_point(arguments, why):
    found = balance(DUEL, "armies.0.count", **arguments)
    assert (found.value, found.interval) == (None, None)
    assert why in found.verdict
    assert found.runs <= 200


def test_doubtful_findings_say_so():
    assert "never clearly changes sides" in tossed(lambda value: 0.5).verdict
    twice = tossed(lambda value: 80 < value < 130)
    assert twice.value == pytest.approx(80, abs=1)
    assert "changes again between 105 and 152.5" in twice.verdict


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"between": "1,2"}, r"LOW\.\.HIGH"),
        ({"between": "1..9:2"}, r"LOW\.\.HIGH"),
        ({"between": (5, 5)}, "a higher one"),
        ({"between": (1, math.inf)}, "finite"),
        ({"between": (1.5, 9)}, "armies.0.count"),
        ({"between": (1, 5000)}, "fit"),
        ({"key": "armies.0.unit"}, "armies.0.unit"),
        ({"key": "seed"}, "seed cannot be varied"),
        ({"team": "green"}, "team must be one of"),
        ({"runs": 10}, "runs"),
        ({"overrides": {"armies.1.team": "red"}}, "two teams"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        balance(DUEL, **{"key": "armies.0.count", "between": (1, 9)} | arguments)
