"""Each stated limit, tried from both sides in a process whose memory is capped."""

import base64
import json
import multiprocessing
import re
import sys
import zipfile
import zlib
from contextlib import chdir
from pathlib import Path

import numpy as np
import psutil
import pytest

import fracas
from fracas import Battle, Replay, Scenario, Spiral, Terrain, UnitType, limits
from fracas.sweep import sweep
from fracas.view import picture, render

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs RLIMIT_AS")

MIB, HANG_SECONDS = 2**20, 600
SIDE, SOLDIER = limits.MAP_SIDE, UnitType("soldier")


def field(side=64, **rules):
    return Battle(Terrain.open(side, side), threads=1, **rules)


def origins(count):
    """Points that take no memory until they are copied."""
    return np.broadcast_to(0.0, (count, 2))


def duel(side=64, rules=None, **stats):
    battle, kind = field(side, **rules or {}), UnitType("duellist", **stats)
    battle.spawn(kind, "red", (1, 1))
    battle.spawn(kind, "blue", (side - 1, side - 1))
    battle.step(3)
    battle.damage(0, kind.hp)
    battle.step()


def crowd(count):
    battle = field(2048)
    for team, x, facing in (("red", 512, "east"), ("blue", 1536, "west")):
        battle.spawn(SOLDIER, team, fracas.formation("block", count // 2, (x, 1024), facing))
    battle.step(3)


def names(count):
    return [f"name {number}" for number in range(count)]


def enlist(kinds, teams=("red",)):
    battle = field()
    for kind in kinds:
        for team in teams:
            battle.spawn(kind, team, (1, 1))


def looters(items):
    loots = np.array_split(names(items), 4)
    return [UnitType("looter", loot=dict.fromkeys(loot.tolist(), 1)) for loot in loots]


def spawn_the_last_id():
    battle = field()
    battle._world.clock["next_id"] = limits.UNIT_IDS  # Getting there would take an hour.
    battle.spawn(SOLDIER, "red", (1, 1))


def written(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def hollow(name, size):
    with open(name, "wb") as file:
        file.truncate(size)
    return name


def swollen_save():
    with zipfile.ZipFile("swollen", "w") as archive:
        archive.writestr("units.npy", b"")
        archive.getinfo("units.npy").file_size = limits.SAVE_BYTES + 1
    return "swollen"


def tiled(body, side=SIDE, **marks):
    sizes = f'width="{side}" height="{side}" tilewidth="1" tileheight="1"'
    Terrain.load(written("a.tmx", f'<map orientation="orthogonal" {sizes}>{body}</map>'), **marks)


def layers(count, side=SIDE, nesting=0):
    packed = base64.b64encode(zlib.compress(bytes(4 * SIDE**2), 1)).decode()
    layer = f'<layer name="a"><data encoding="base64" compression="zlib">{packed}</data></layer>'
    tiled("<group>" * nesting + layer * count + "</group>" * nesting, side, wall_layers="a")


def boxes(count, side):
    box = f'<object width="{side}" height="{side}"/>'
    tiled(f'<objectgroup name="a">{box * count}</objectgroup>', wall_objects="a")


def army(count):
    return Scenario.load("hundred", {"map.size": [SIDE, SIDE], "armies.0.count": count})


def env(scenario, **options):
    return fracas.env.ArrayEnv(scenario, **options)


# Each is what the refusal must say, and a call that is past the limit.
PAST = {
    "open side": ("4,?096", lambda: Terrain.open(SIDE + 1, 1)),
    "array side": ("4,096", lambda: Terrain(np.broadcast_to(1, (10**5, 10**5)))),
    "rows side": ("4,096", lambda: Terrain.from_rows(["." * 10**5] * 10**5)),
    "text side": ("4,096", lambda: Terrain.load(written("a.txt", "..\n" * 20_000_000))),
    "moving ai side": ("4,096", lambda: Terrain.load(written("a.map", "..\n" * 20_000_000))),
    "tiled side": ("4,096", lambda: layers(1, side=10**6)),
    "units": ("2,000,000", lambda: field().spawn(SOLDIER, "red", origins(limits.UNITS + 1))),
    "far more units": ("at most", lambda: field().spawn(SOLDIER, "red", origins(10**9))),
    "formation": ("count", lambda: fracas.formation("block", 10**12, (0, 0))),
    "army": ("armies.0.count", lambda: army(10**12)),
    "ids": ("2,147,483,647", spawn_the_last_id),
    "teams": ("30,000", lambda: enlist([SOLDIER], names(limits.TEAMS + 1))),
    "kinds": ("30,000", lambda: enlist(map(UnitType, names(limits.KINDS + 1)))),
    "items": ("30,000", lambda: enlist(looters(limits.ITEMS + 1))),
    "tags": ("64", lambda: duel(tags=names(limits.TAGS + 1))),
    "name": ("200", lambda: UnitType("a" * (limits.NAME + 1))),
    "radius": ("radius", lambda: duel(radius=limits.RADIUS + 1)),
    **{
        stat: (stat, lambda stat=stat: duel(**{stat: limits.DISTANCE + 1}))
        for stat in ("sight", "reach", "splash", "speed", "projectile_speed")
    },
    "slow shot": ("projectile_speed", lambda: duel(projectile_speed=limits.SLOWEST_SHOT / 2)),
    "hp": ("hp", lambda: duel(hp=2 * limits.AMOUNT)),
    "cooldown": ("cooldown", lambda: duel(cooldown=limits.COOLDOWN + 1)),
    "loot": ("10,000", lambda: duel(loot={"coin": limits.ITEMS_PER_DEATH + 0.5})),
    "loot table": ("10,000", lambda: duel(loot_tables=dict.fromkeys(names(10_001), 1))),
    "loot radius": ("loot_radius", lambda: field(loot_radius=limits.LOOT_RADIUS + 1)),
    "tick rate": ("tick_rate", lambda: field(tick_rate=limits.TICK_RATE + 1)),
    "ticks": ("n must", lambda: field().step(limits.TICKS + 1)),
    "threads": ("threads", lambda: Battle(Terrain.open(1, 1), threads=limits.THREADS + 1)),
    "spiral": ("count", lambda: Spiral((0, 0)).take(limits.POINTS + 1)),
    "scatter": ("count", lambda: fracas.scatter([[1]], (0, 0), limits.POINTS + 1)),
    "assign": ("50,000,000", lambda: fracas.assign_targets(origins(limits.POINTS + 1), [(0, 0)])),
    "coordinate": ("1e.150", lambda: fracas.assign_targets([(2e150, 0)], [(0, 0)])),
    "save": ("2,147,483,648", lambda: Battle.load(swollen_save())),
    "replay": ("2,147,483,648", lambda: Replay.load(swollen_save())),
    "scenario": ("1,048,576", lambda: Scenario.load(hollow("a.toml", limits.SCENARIO_BYTES + 1))),
    "key": ("32 parts", lambda: Scenario.load(written("a.toml", "a . 'b'." * 10**5 + "c = 1"))),
    "picture": ("size", lambda: picture(field(), (limits.PICTURE_SIDE + 1, 16))),
    "film": ("fps", lambda: render(field(), "a.mp4", fps=limits.FILM_FPS + 1)),
    "sweep values": ("10,000", lambda: sweep("hundred", {"armies.0.count": "1..1000000000000"})),
    "sweep points": (
        "10,000",
        lambda: sweep("hundred", {f"armies.{army}.count": "1..10000" for army in (0, 1)}),
    ),
    "sweep runs": ("runs", lambda: sweep("hundred", runs=limits.SWEEP_RUNS + 1)),
    "sweep workers": ("workers", lambda: sweep("hundred", workers=limits.SWEEP_WORKERS + 1)),
    "allies seen": ("allies", lambda: env("hundred", allies=limits.OBSERVED_UNITS + 1)),
    "tiles seen": ("radius", lambda: env("hundred", wall_radius=limits.OBSERVED_RADIUS + 1)),
    "numbers seen": ("268,435,456", lambda: env(army(10**5), allies=1000)),
    "map bytes": ("67,108,864", lambda: Terrain.load(hollow("a.map", limits.MAP_FILE_BYTES + 1))),
    "map unpacked": ("536,870,912", lambda: layers(9)),
    "map tags": ("1,000,000", lambda: tiled("<a/>" * 10**7, wall_layers="a")),
    "map lists": (
        "1,000,000",
        lambda: Terrain.load(written("a.tmj", json.dumps([[]] * 10**6)), wall_layers="a"),
    ),
    "map nesting": ("32 levels", lambda: layers(1, nesting=limits.MAP_NESTING + 1)),
    "map objects": ("50,000", lambda: boxes(limits.MAP_OBJECTS, 1)),
    "map outlines": ("200,000,000", lambda: boxes(1000, SIDE)),
}

FARTHEST = dict.fromkeys(("sight", "reach", "splash", "speed"), limits.DISTANCE)
# Each is the MiB that it may take, and a call that is just legal.
WITHIN = {
    "map": (1024, lambda: duel(SIDE, radius=limits.RADIUS, **FARTHEST)),
    "units": (3072, lambda: crowd(limits.UNITS)),
    "items": (256, lambda: enlist(looters(limits.ITEMS))),
    "tags": (256, lambda: duel(tags=names(limits.TAGS))),
    "amounts": (256, lambda: duel(hp=limits.AMOUNT, damage=limits.AMOUNT, armor=limits.AMOUNT)),
    "slow shot": (256, lambda: duel(projectile_speed=limits.SLOWEST_SHOT, **FARTHEST)),
    "ticks": (256, lambda: duel(rules={"tick_rate": limits.TICK_RATE}, cooldown=limits.COOLDOWN)),
    "loot": (256, lambda: duel(200, {"loot_radius": 64}, loot={"coin": limits.ITEMS_PER_DEATH})),
    "picture": (1536, lambda: picture(field(), (limits.PICTURE_SIDE, limits.PICTURE_SIDE))),
    "map unpacked": (512, lambda: layers(8, nesting=limits.MAP_NESTING)),
    "map objects": (256, lambda: boxes(limits.MAP_OBJECTS - 1, 1)),
    "map outlines": (512, lambda: boxes(11, SIDE)),
}


def refusal(name, is_legal, folder):
    """What the call raises with so little memory to spare, or None."""
    import resource

    room, call = WITHIN[name] if is_legal else (384, PAST[name][1])
    cap = psutil.Process().memory_info().vms + room * MIB
    resource.setrlimit(resource.RLIMIT_AS, (cap, resource.getrlimit(resource.RLIMIT_AS)[1]))
    try:
        with chdir(folder):
            call()
    except ValueError as error:
        return str(error)


@pytest.fixture(scope="module")
def worker():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(fracas.warm_up)  # The compiler's memory is not what is tried here.
        yield lambda *arguments: pool.apply_async(refusal, arguments).get(HANG_SECONDS)


@pytest.mark.parametrize("name", PAST)
def test_past_a_limit_is_refused(worker, tmp_path, name):
    if name.endswith(" seen"):
        pytest.importorskip("pettingzoo")
    assert re.search(PAST[name][0], worker(name, False, tmp_path) or "")


@pytest.mark.parametrize("name", WITHIN)
def test_at_a_limit_memory_stays_in_proportion(worker, tmp_path, name):
    assert worker(name, True, tmp_path) is None


def resident_bytes_of_a_million_units():
    crowd(10**6)
    status = Path("/proc/self/status").read_text(encoding="utf-8")
    return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) * 1024


def test_a_million_units_step_within_a_gibibyte():
    crowd(2)  # Compiled here, and only loaded there.
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply_async(resident_bytes_of_a_million_units).get(HANG_SECONDS) < 1024 * MIB
