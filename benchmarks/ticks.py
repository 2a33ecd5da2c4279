"""One whole `step()` beside its peers, and beside itself at other sizes."""

from collections.abc import Iterator

from benchmarks.battles import ARCHER, IMMORTAL, MORTAL, blocks, mixed, tick_seconds
from benchmarks.peers import assembled_seconds, double_loop_seconds, magent_seconds
from benchmarks.timing import Row

ASSEMBLED = "pykdtree and pymunk"


def rows() -> Iterator[Row]:
    melee = {}
    for layout, target in ((blocks, 12), (mixed, 10)):
        battle, name = layout(20_000), layout.__name__
        melee[name] = tick_seconds(battle)
        yield Row(f"20,000, {name}", melee[name], ASSEMBLED, assembled_seconds(battle), target)
        archers = tick_seconds(layout(20_000, (IMMORTAL, IMMORTAL, ARCHER)))
        yield Row(f"20,000, {name}, a third archers", archers, "all melee", melee[name], 1 / 2)

    battle = blocks(200)
    yield Row("100 v 100", tick_seconds(battle), "double loop", double_loop_seconds(battle), 50)

    name = "100,000, mixed, mortal, walls, loot"
    mortal, fewer = (tick_seconds(mixed(n, (MORTAL,), walls=0.05)) for n in (100_000, 20_000))
    yield Row(name, mortal, "20,000, mixed", melee["mixed"], 1 / 8)
    yield Row(name, mortal, "20,000 of the same", fewer, 0)

    large = {layout: tick_seconds(layout(100_000)) for layout in (blocks, mixed)}
    for layout, seconds in large.items():
        million = tick_seconds(layout(1_000_000))
        yield Row(f"1,000,000, {layout.__name__}", million, "100,000", seconds, 1 / 12)
    for layout, seconds in large.items():
        yield Row(f"100,000, {layout.__name__}", seconds, "MAgent2", magent_seconds(100_000), 2)
