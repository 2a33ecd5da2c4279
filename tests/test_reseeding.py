import pytest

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
