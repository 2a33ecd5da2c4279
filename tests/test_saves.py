import io
import os
import pickle
import zipfile

import numpy as np
import pytest
from mechanics import everything, in_mid_search, meddle

from fracas import Battle, Replay, Terrain, limits, saves

ROUNDS = int(os.environ.get("FRACAS_EFFORT", "1"))


@pytest.fixture
def battle():
    battle = everything(54)
    battle.step(70)
    meddle(battle)
    return battle


@pytest.fixture
def path(battle, tmp_path):
    battle.save(tmp_path / "battle.save")
    return tmp_path / "battle.save"


def contents(path, what="save"):
    with saves.reading(path, what) as snapshot:
        return snapshot


def test_a_save_is_named_arrays_without_pickles(battle, path):
    with np.load(path, allow_pickle=False) as archive:
        arrays = dict(archive)
    assert sorted(arrays["units"]["id"]) == sorted(battle.units.id)
    assert list(path.parent.iterdir()) == [path]


def test_names_rules_and_the_layout_come_back(tmp_path):
    terrain = Terrain([[1, 0]], [[1, 1]], {"tile_size": (16, 8), "places": {"tür": (0.5, 0.5)}})
    battle = Battle(terrain, cap=None, tick_rate=50, loot_radius=2)
    battle.spawn(everything().kinds[2], "红", (0.5, 0.5))
    battle.save(str(tmp_path / "红"))
    loaded = Battle.load(str(tmp_path / "红"))
    for name in ("teams", "kinds", "items", "rules"):
        assert getattr(loaded, name) == getattr(battle, name)
    assert loaded.terrain.layout == terrain.layout
    assert loaded.terrain.transparent.all()


@pytest.mark.parametrize("error", [OSError(28, "No space left"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file(battle, path, monkeypatch, error):
    def fail(_):
        raise error

    old = path.read_bytes()
    battle.step()
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(error)):
        battle.save(path)
    assert path.read_bytes() == old
    assert list(path.parent.iterdir()) == [path]


def test_a_missing_folder_is_named(battle, tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        battle.save(tmp_path / "nowhere" / "battle")


def test_a_cut_file_is_refused(path):
    whole = path.read_bytes()
    for size in [*range(0, len(whole), 97), len(whole) - 1]:
        path.write_bytes(whole[:size])
        with pytest.raises(ValueError, match=r"battle\.save"):
            Battle.load(path)


def test_a_flipped_bit_is_refused_or_harmless(battle, path):
    whole, random, refused = path.read_bytes(), np.random.default_rng(0), 0
    for place in random.integers(len(whole), size=150 * ROUNDS):
        damaged = bytearray(whole)
        damaged[place] ^= 1 << random.integers(8)
        path.write_bytes(damaged)
        try:
            assert Battle.load(path).checksum() == battle.checksum()  # A zip has unused fields.
        except ValueError:
            refused += 1
    assert refused > 100 * ROUNDS


def test_an_edited_array_is_refused(path):
    arrays = dict(np.load(path))
    arrays["units"]["hp"] += 1
    with path.open("wb") as file:
        np.savez(file, **arrays)
    with pytest.raises(ValueError, match="damaged"):
        Battle.load(path)


def test_other_files_are_refused(battle, path, tmp_path):
    Replay(battle).save(tmp_path / "replay")
    np.savez(tmp_path / "arrays.npz", x=[1])
    np.savez(tmp_path / "pickle.npz", header=np.array([{}]))
    for name, fault in [
        ("replay", "it is a 'fracas replay'"),
        ("arrays.npz", "no header"),
        ("pickle.npz", "pickle"),
        ("missing", "no such file"),
        (".", "cannot be read"),
    ]:
        with pytest.raises(ValueError, match=fault):
            Battle.load(tmp_path / name)
    with pytest.raises(ValueError, match="it is a 'fracas save'"):
        Replay.load(path)


def test_a_newer_format_is_refused(battle, path, monkeypatch):
    with monkeypatch.context() as future:
        future.setattr(saves, "VERSION", saves.VERSION + 1)
        battle.save(path)
    with pytest.raises(ValueError, match=f"format version {saves.VERSION + 1}"):
        Battle.load(path)


def test_sizes_past_the_limit_are_refused(battle, path, monkeypatch):
    header = io.BytesIO()
    claim = {"descr": "|u1", "fortran_order": False, "shape": (2**50,)}
    np.lib.format.write_array_header_1_0(header, claim)
    with zipfile.ZipFile(path.with_name("liar"), "w") as archive:
        archive.writestr("units.npy", header.getvalue())
    with pytest.raises(ValueError, match="cannot be read"):
        Battle.load(path.with_name("liar"))
    monkeypatch.setattr(limits, "SAVE_BYTES", 1000)
    with pytest.raises(ValueError, match="unpacks to more than"):
        Battle.load(path)
    with pytest.raises(ValueError, match="at most"):
        battle.save(path)


def odd_values(dtype):
    if dtype.kind == "b":
        return [False, True]
    if dtype.kind in "iu":
        info = np.iinfo(dtype)
        return [
            value for value in (info.min, -2, -1, 0, 1, 2, 7, 100, info.max) if value >= info.min
        ]
    largest = float(np.finfo(dtype).max)
    reals = [0, 1e-40, -1, 0.5, 23.999, 9999, 1e9, -1e9, largest, -largest, np.inf, -np.inf, np.nan]
    return reals if dtype.kind == "f" else reals + [complex(real, real) for real in reals]


def runs_or_is_refused(snapshot):
    """An index out of bounds shows as an IndexError when NUMBA_BOUNDSCHECK is 1."""
    try:
        battle = Battle._restore(snapshot)
    except ValueError:
        return False
    battle.step(min(12, limits.TICKS - battle.tick))
    ids = battle.units.id
    battle.nearest(ids, 2)
    for unit in ids[:3]:
        battle.explain(unit)
    battle.move(ids, (3, 3))
    battle.damage(ids[::2], 1e6)
    battle.pick_up((9, 9), 20)
    battle.run(0.1)
    return True


def searching(battle):
    """The same battle, with a search for a way left unfinished."""
    return in_mid_search(170, battle.kinds[0])


@pytest.mark.parametrize(
    ("prepare", "tables"),
    [(Battle.copy, None), (searching, ("labels", "frontier", "search", "question"))],
)
def test_any_value_in_any_field_runs_or_is_refused(battle, prepare, tables):
    """As in a file that was altered and then given a right digest."""
    arrays, notes = prepare(battle)._snapshot()
    random, outcomes = np.random.default_rng(0), set()
    for table in tables or arrays:
        for name in arrays[table].dtype.names or ():
            for value in random.permutation(
                np.array(odd_values(arrays[table].dtype[name].base), object)
            )[: 2 * ROUNDS]:
                altered = arrays[table].copy()
                chosen = random.random(altered.shape) < random.choice([0.1, 1])
                altered[name][chosen] = value
                print(table, name, value)
                outcomes.add(runs_or_is_refused(saves.Snapshot(arrays | {table: altered}, notes)))
    assert outcomes == {False, True}


def test_tables_of_the_wrong_shape_run_or_are_refused(path):
    arrays, notes = contents(path)
    for table, array in arrays.items():
        rows = np.atleast_1d(array)
        for altered in (rows[:0], rows[1:], np.concatenate([rows] * 2), rows[None], np.zeros(3)):
            saves.write(path, "save", saves.Snapshot(arrays | {table: altered}, notes))
            try:
                loaded = Battle.load(path)
            except ValueError:
                continue
            loaded.step(10)
            assert loaded.tick == 80


@pytest.mark.parametrize("junk", [None, -1, "text", [[]], {"a": 1}])
def test_junk_in_the_notes_is_refused(path, junk):
    arrays, notes = contents(path)
    rosters = [notes["roster"] | {name: junk} for name in ("teams", "kinds")]
    for change in [{"owed": junk}, *({"roster": roster} for roster in [junk, *rosters])]:
        saves.write(path, "save", saves.Snapshot(arrays, notes | change))
        with pytest.raises(ValueError, match="cannot be read"):
            Battle.load(path)


def test_a_cut_file_is_called_damaged(path):
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(ValueError, match="it is damaged"):
        Battle.load(path)


def test_user_data_goes_along_and_is_not_shared(battle, path):
    checksum = battle.checksum()
    battle.user_data["towns"] = ["长安"]
    battle.save(path)
    twins = [Battle.load(path), battle.copy(), pickle.loads(pickle.dumps(battle))]
    battle.user_data["towns"].clear()
    for twin in twins:
        assert (twin.user_data, twin.checksum()) == ({"towns": ["长安"]}, checksum)


def test_user_data_that_json_cannot_hold_leaves_the_old_save(battle, path):
    before = path.read_bytes()
    battle.user_data["ids"] = battle.units.id
    with pytest.raises(ValueError, match=r"user_data .* ndarray"):
        battle.save(path)
    assert path.read_bytes() == before


def test_a_replay_can_call_nothing_but_commands(battle, path):
    Replay(battle).save(path)
    arrays, notes = contents(path, "replay")

    def with_call(call):
        saves.write(path, "replay", saves.Snapshot(arrays, notes | {"calls": {70: [call]}}))
        return Replay.load(path)

    with pytest.raises(ValueError, match="not a command"):
        with_call('["save", ["elsewhere"], {}]')
    for call in ('["hold", [99999], {}]', '["hold", 1, 2]', '["heal", [0, 1, 2, 3], {}]'):
        assert with_call(call).verify() == 70
