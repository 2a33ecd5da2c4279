"""What a full step and a repeated one have in common."""

from fracas.jit import helper
from fracas.state.records import Unit
from fracas.state.world import World
from fracas.vectors import dot

OVERLAP_LET_BE = 0.02  # As a share of two radii, so that crowds come to rest.
_BAND_BITS = 5  # Bands of the map, 32 tiles high, take turns, so that all ticks cost the same.
_ON_COURSE = 0.9999  # Of his speed, in the direction that he wants.


@helper
def look_ahead(stride: float, ticks: int) -> float:
    """The gap within which a body could stop a step that is to be taken for so many ticks."""
    return min((1.5 if ticks == 1 else 0.95 * ticks) * stride, 1.0)


@helper
def is_on_the_beat(world: World, position: complex) -> bool:
    """Marchers mind their way in every second tick.

    Neighbours do so in the same ticks, or each would be surprised by the other's turns.
    """
    return (world.clock.tick + (int(position.imag) >> _BAND_BITS)) & 1 == 0


@helper
def is_on_course(unit: Unit) -> bool:
    """Whether his last step was just the one that he wanted."""
    return dot(unit.velocity, unit.facing) > _ON_COURSE * unit.speed
