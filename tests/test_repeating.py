"""Rule 9: the same seed and calls give the same checksum."""

import copy
import multiprocessing
import os
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from mechanics import block, everything, field, in_mid_search, meddle

from fracas import Battle, Events, Replay, ReplayMismatch, UnitType


def fought(count=120, seed=0, threads=None):
    battle = everything(count, seed, threads)
    for _ in range(3):
        battle.step(45)
        meddle(battle)
    return battle.checksum()


def massacre():
    """A hundred deaths with loot on one tick, from names that pass through sets."""
    kind = UnitType("rich", loot={"a": 1.5, "b": 0.5}, tags={"x", "y", "z"}, prefers={"q", "x"})
    battle = field()
    battle.damage(set(block(battle, kind, "red", 100, (20, 20)).tolist()), 100)
    battle.step()
    return battle.checksum()


def in_another_process(**environment):
    code = "import test_repeating as t; print(t.fought(), t.massacre())"
    paths = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    environment = os.environ | {"PYTHONPATH": paths} | environment
    return subprocess.check_output([sys.executable, "-c", code], env=environment, text=True).split()


def test_the_seed_matters():
    assert fought(seed=1) == fought(seed=1) != fought(seed=2)


def test_threads_change_nothing():
    assert fought(3000, threads=1) == fought(3000, threads=2) == fought(3000, threads=3)


@pytest.mark.parametrize("count", [120, 3000])
def test_one_long_step_is_many_short_ones(count):
    long, short = everything(count), everything(count)
    events = long.step(140)
    parts = zip(*(short.step() for _ in range(140)), strict=True)
    for whole, pieces in zip(events, parts, strict=True):
        assert len(whole)
        assert whole.tobytes() == np.concatenate(pieces).tobytes()
    assert long.checksum() == short.checksum()


def test_run_and_update_are_steps():
    ran, updated, stepped = everything(), everything(), everything()
    ran.run(3)
    for _ in range(3 * 144):
        updated.update(1 / 144)
    stepped.step(90)
    assert ran.checksum() == updated.checksum() == stepped.checksum()


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_another_process_agrees(hash_seed):
    assert in_another_process(PYTHONHASHSEED=hash_seed) == [fought(), massacre()]


def test_another_cpu_model_agrees(tmp_path):
    """Compiles the engine once more, and turns off NumPy's choice of instructions too."""
    extensions = np.show_config("dicts")["SIMD Extensions"].get("found", [])
    checksums = in_another_process(
        NUMBA_CPU_NAME="generic",
        NUMBA_CACHE_DIR=str(tmp_path),
        NPY_DISABLE_CPU_FEATURES=" ".join(extensions),
    )
    assert checksums == [fought(), massacre()]


def test_the_games_own_randomness_is_neither_used_nor_touched():
    checksums = set()
    for seed in (1, 2):
        random.seed(seed)
        np.random.seed(seed)
        checksums.add(fought())
        assert random.random() == random.Random(seed).random()
        assert np.random.random() == np.random.RandomState(seed).random()
    assert len(checksums) == 1


def test_looking_changes_nothing():
    watched, unwatched = everything(), everything()
    for _ in range(100):
        watched.step()
        ids = watched.units.id
        watched.within((10, 10), 8, "blue")
        watched.nearest(ids, 3)
        watched.explain(ids[0])
        watched.copy().step()
        watched.pick_up((-9, -9), 1)
    unwatched.step(100)
    assert watched.checksum() == unwatched.checksum()


def test_battles_in_several_python_threads():
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(lambda seed: fought(600, seed, threads=2), range(4)))
    assert together == [fought(600, seed) for seed in range(4)]


def finish(battle):
    battle.step(30)
    return battle.checksum()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods()[:2])
def test_a_process_pool_after_a_threaded_battle(method):
    battle = everything(600, threads=2)
    battle.step(30)
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(finish, [battle]).get(200) == finish(battle)


@pytest.fixture(params=["save", "copy", "copy.copy", "deepcopy", "pickle"])
def clone(request, tmp_path):
    def reload(battle):
        battle.save(tmp_path / "battle")
        return Battle.load(tmp_path / "battle")

    return {
        "save": reload,
        "copy": Battle.copy,
        "copy.copy": copy.copy,
        "deepcopy": copy.deepcopy,
        "pickle": lambda battle: pickle.loads(pickle.dumps(battle)),
    }[request.param]


def test_a_clone_at_every_tick_goes_on_like_the_original(clone):
    original, twin = everything(), everything()
    for tick in range(60):
        if tick % 20 == 19:
            meddle(original)  # Which leaves events pending.
            meddle(twin)
        twin = clone(twin)
        for ours, theirs in zip(original.step(), twin.step(), strict=True):
            assert ours.tobytes() == theirs.tobytes()
        assert twin.checksum() == original.checksum()


def test_a_clone_in_the_middle_of_a_search_for_a_way(clone):
    battle = in_mid_search(300)
    twin = clone(battle)
    assert finish(twin) == finish(battle)
    assert twin.explain(0)["path"]


def test_a_clone_is_independent(clone):
    battle = everything()
    battle.update(0.02)
    before, twin = battle.checksum(), clone(battle)
    twin.spawn(UnitType("new", loot={"new": 1}), "new", (5, 5))
    meddle(twin)
    twin.update(0.02)
    assert twin.tick == 1
    assert battle.checksum() == before


def recorded(every=10):
    battle = everything()
    battle.step(7)
    replay, deaths = Replay(battle, every), []
    for _ in range(3):
        deaths += battle.step(25).deaths.tolist()
        meddle(battle)
    battle.set_rules(cap=None)
    battle.guard({0, 1}, np.inf)
    battle.steer({5: 0, 4: 0}.keys(), np.array([(1, 0), (0, 1)], np.float32))
    battle.run(1, on_events=lambda events: deaths.extend(events.deaths.tolist()))
    battle.remove(np.int16(3))
    return battle, replay, deaths


def test_a_replay_plays_back_from_a_file(tmp_path):
    battle, replay, deaths = recorded()
    replay.save(tmp_path / "replay")
    loaded = Replay.load(tmp_path / "replay")
    frames = list(loaded.play())
    assert len(frames) == len(loaded.ticks) + 1 == 106
    assert frames[-1][0].checksum() == battle.checksum()
    assert [death for _, events in frames for death in events.deaths.tolist()] == deaths
    assert loaded.verify() is None


def test_recording_changes_nothing_and_can_be_stopped():
    battle, plain = everything(), everything()
    replay = Replay(battle, every=7)
    events = battle.step(50)
    assert isinstance(events, Events)
    assert events.hits.tobytes() == plain.step(50).hits.tobytes()
    replay.stop()
    assert finish(battle) == finish(plain)
    assert (replay.ticks, replay.verify()) == (range(1, 51), None)


@pytest.mark.parametrize(("every", "tick"), [(1, 13), (10, 20), (1000, 40)])
def test_a_replay_reports_the_first_checked_tick_that_differs(every, tick):
    battle = everything()
    replay = Replay(battle, every)
    battle.step(40)
    with pytest.raises(ReplayMismatch, match=f"tick {tick}"):  # noqa: PT012
        for playing, _ in replay.play():
            if playing.tick == 12:
                playing.remove(playing.units.id[0])
    assert replay.verify() is None


@pytest.mark.parametrize("daemon", [False, True])
def test_a_thread_that_outlives_the_main_one_neither_fails_nor_keeps_the_process(daemon):
    code = f"""
import threading, fracas
battle = fracas.Scenario.load("hundred").start()
battle.threads = 2
battle.step()
threading.Thread(target=battle.step, args=[{10**8 if daemon else 50_000}], daemon={daemon}).start()
"""
    ended = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, timeout=200, check=True
    )
    assert not ended.stderr
