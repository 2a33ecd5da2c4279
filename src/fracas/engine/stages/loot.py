"""The dead drop their items, which scatter and pile up on the ground."""

from typing import Any

from fracas.dice import mix
from fracas.engine.common.chance import Purpose, fraction
from fracas.jit import helper
from fracas.scattering import scatter_into
from fracas.state.piles import add_items
from fracas.state.world import World


@helper
def drop_loot(world: World) -> bool:
    """Returns False, with the rest left for the next call, when a table needs more rows."""
    clock, used = world.clock, world.used
    while clock.looted < used.deaths:
        death = world.deaths[clock.looted]
        kind, key, count = world.kinds[death.kind], mix(clock.seed, death.unit), 0
        for prize in range(kind.first_prize, kind.end_prize):
            count += _how_many(world.prizes[prize], key)
        if used.drops + count > len(world.drops) or used.piles + count > len(world.piles):
            world.wanted.drops, world.wanted.piles = used.drops + count, used.piles + count
            return False
        if count:
            _scatter(world, death, key, count)
        clock.looted += 1
    return True


@helper
def _how_many(prize: Any, key: int) -> int:
    roll = fraction(mix(mix(key, Purpose.LOOT.value), prize.roll))
    return prize.count + (prize.low <= roll < prize.high)


@helper
def _scatter(world: World, death: Any, key: int, count: int) -> None:
    tiles, corpse = world.landings[:count], (int(death.x), int(death.y))
    batch, dice = world.clock.loot_batch, mix(key, Purpose.SCATTER.value)
    scatter_into(world.walkable, world.pile_at, corpse, world.scatter_pad, batch, dice, tiles)
    kind, landed = world.kinds[death.kind], 0
    for prize in range(kind.first_prize, kind.end_prize):
        for _ in range(_how_many(world.prizes[prize], key)):
            drop = world.drops[world.used.drops]
            drop.tick, drop.unit, drop.item = death.tick, death.unit, world.prizes[prize].item
            drop.x, drop.y = tiles[landed, 0], tiles[landed, 1]
            add_items(world, drop.x, drop.y, drop.item, 1)
            world.used.drops, landed = world.used.drops + 1, landed + 1
