import pickle

import numpy as np
import pytest
from mechanics import everything, meddle

import fracas
from fracas.scenario import builtin_names


@pytest.mark.parametrize("name", sorted(set(builtin_names()) - {"horde"}))
def test_a_reseeded_copy_is_the_battle_started_with_that_seed(name):
    scenario = fracas.Scenario.load(name)
    original = scenario.start(1)
    before = original.checksum()
    copied, started = original.copy(seed=2**70), scenario.start(2**70)
    assert copied.run(20) == started.run(20)
    assert copied.checksum() == started.checksum()
    assert original.checksum() == before


@pytest.mark.parametrize("seed", [-1, 1.5, True, "7"])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(ValueError, match="seed"):
        fracas.Scenario.load("three-on-two").start().copy(seed)


def test_copies_of_copies_grow_like_a_restored_battle_and_leave_their_parents_alone():
    battle, random = everything(60), np.random.default_rng(0)
    restored = pickle.loads(pickle.dumps(battle))
    for generation in range(12):
        parent, checksum, battle = battle, battle.checksum(), battle.copy()
        recruits = random.uniform(1, 15, (10 * generation, 2))
        for each in (battle, restored):
            each.spawn(each.kinds[0], each.teams[generation % 2], recruits)
            if generation == 5:
                meddle(each)
            each.step(20)
        assert (battle.checksum(), parent.checksum()) == (restored.checksum(), checksum)
