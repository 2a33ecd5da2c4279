"""Sort the bodies into the grid: `measure`, then `sort_band` for each band, then `finish`.

Bands are stretches of strips that threads can sort at once. Any number gives the same grid.
"""

from typing import Any

from fracas import grid, limits
from fracas.grid import CELLS_PER_BODY, DISTRICT, STEP_BITS, STEPS, Index
from fracas.jit import helper, windows
from fracas.jit.intrinsics import trailing_zeros
from fracas.vectors import length

_LEAST_STRIP = 3.5  # Radii, and less than twice as many. A body then touches two strips or so.
_CELLS_PER_RADIUS = 0.8
_SCALE_BITS = 20  # Of a strip's cells per tile, after the point.
_DISTRICT_STEP_BITS = grid.DISTRICT_BITS + STEP_BITS
_GIANT = 2  # Times the mean radius.
_GIANT_MARGIN = 2.0  # Tiles: more than anyone looks ahead when he steps.


@helper
def measure(index: Index, count: int) -> None:
    """Fit the strips to the first `count` bodies."""
    total, largest, top, bottom = 0, 0, limits.MAP_SIDE if count else 0, -1
    for row in range(count):
        total, largest = total + index.sizes[row], max(largest, index.sizes[row])
        top, bottom = min(top, index.tile_rows[row]), max(bottom, index.tile_rows[row])
    usual, giant = largest, _GIANT * total // max(count, 1)
    if largest > giant:
        usual = 0
        for row in range(count):
            usual = max(usual, index.sizes[row] if index.sizes[row] <= giant else 0)
    layout, height = index.grid, grid.THINNEST_STRIP
    layout.largest, layout.usual = largest / STEPS, usual / STEPS
    while height < _LEAST_STRIP * layout.usual:
        height *= 2
    layout.strip_height, layout.strips_per_tile = height, 1 / height
    layout.top, layout.end = int(top / height), int((bottom + 0.9) / height) + (count > 0)
    layout.top_district, layout.end_district = top // DISTRICT, bottom // DISTRICT + 1


@helper
def sort_band(index: Index, count: int, band: int, bands: int) -> None:
    top, end = _edge(index, band, bands), _edge(index, band + 1, bands)
    if top == end:
        return
    layout = index.grid
    strips = (
        max(int(top * layout.strips_per_tile), layout.top),
        min(int(end * layout.strips_per_tile), layout.end),
    )
    first, last = _list_members(index, count, top, end)
    _clear(index, strips, (top // DISTRICT, min(end // DISTRICT, layout.end_district)))
    _survey(index, first, last)
    cells = _lay_out_cells(index, strips, CELLS_PER_BODY * first)
    if last > first:
        _count_into_cells(index, first, last, cells)
        _deal_out(index, first, last)


@helper
def finish(index: Index, count: int) -> None:
    if index.grid.largest > index.grid.usual:
        for row in range(count):
            if index.sizes[row] > index.grid.usual * STEPS:
                _announce_giant(index, index.bodies[row])
    index.grid.fresh = True


@helper
def _edge(index: Index, band: int, bands: int) -> int:
    """The row of tiles at which a band begins. It cuts through no strip and no district."""
    step = max(int(index.grid.strip_height), DISTRICT)
    top = index.grid.top_district * DISTRICT // step
    end = (index.grid.end_district * DISTRICT + step - 1) // step
    return int(top + (end - top) * band // bands) * step


@helper
def _list_members(index: Index, count: int, top: int, end: int) -> tuple[int, int]:
    """Returns the band's range of places, which is also where `members` lists its rows."""
    first = 0
    for start in range(0, count, windows.WIDE):
        above = windows.at_most(index.tile_rows, start, top - 1)
        first += windows.size(above & windows.lowest(count - start))
    last = first
    for start in range(0, count, windows.WIDE):
        chosen = windows.between(index.tile_rows, start, count, top, end)
        while chosen:
            index.members[last].row, last = start + trailing_zeros(chosen), last + 1
            chosen &= chosen - 1
    return first, last


@helper
def _clear(index: Index, strips: tuple[int, int], district_rows: tuple[int, int]) -> None:
    for number in range(strips[0], strips[1]):
        strip = index.strips[number]
        strip.left, strip.right, strip.cells = limits.MAP_SIDE * STEPS, 0, 0
    for y in range(district_rows[0], district_rows[1]):
        for x in range(index.districts.shape[1]):
            index.districts[y, x] = 0


@helper
def _survey(index: Index, first: int, last: int) -> None:
    """Find how wide and how full each strip is, and which sides each district holds."""
    bits = _strip_bits(index)
    for member in range(first, last):
        spot = index.spots[index.members[member].row]
        strip, sides = index.strips[spot.y >> bits], grid.signature(spot.side)
        x, y = spot.x >> _DISTRICT_STEP_BITS, spot.y >> _DISTRICT_STEP_BITS
        strip.cells += CELLS_PER_BODY
        index.districts[y, x] |= sides
        # Written only on a change, or each body would have to wait for the one before.
        if not strip.left <= spot.x < strip.right:
            strip.left = min(strip.left, x << _DISTRICT_STEP_BITS)
            strip.right = max(strip.right, x + 1 << _DISTRICT_STEP_BITS)
    if index.grid.largest > index.grid.usual:
        for member in range(first, last):
            index.bodies[index.members[member].row].largest_near = index.grid.usual


@helper
def _lay_out_cells(index: Index, strips: tuple[int, int], cell: int) -> int:
    """Returns the cell after the last. The band's bodies leave room for that one too."""
    finest = _CELLS_PER_RADIUS / max(index.grid.usual, 0.01)
    for number in range(strips[0], strips[1]):
        strip = index.strips[number]
        strip.first, strip.cells_per_tile, strip.west = cell, 1.0, 0.0
        if strip.cells:
            span = (strip.right - strip.left) / STEPS
            strip.scale = int(min(finest, (strip.cells - 2) / span) * (1 << _SCALE_BITS))
            strip.cells_per_tile, strip.west = strip.scale / (1 << _SCALE_BITS), strip.left / STEPS
            strip.cells = _cell_in(strip, strip.right - 1) + 1
            cell += strip.cells
    return cell


@helper
def _cell_in(strip: Any, x: int) -> int:
    return (x - strip.left) * strip.scale >> (STEP_BITS + _SCALE_BITS)


@helper
def _strip_bits(index: Index) -> int:
    return trailing_zeros(int(index.grid.strip_height * STEPS))


@helper
def _count_into_cells(index: Index, first: int, last: int, end_cell: int) -> None:
    """Leaves in `cell_start` the place at which each cell ends."""
    cell_start, bits = index.cell_start, _strip_bits(index)
    for cell in range(CELLS_PER_BODY * first, end_cell + 1):
        cell_start[cell] = 0
    for number in range(first, last):
        member = index.members[number]
        spot = index.spots[member.row]
        strip = index.strips[spot.y >> bits]
        member.cell = cell = strip.first + _cell_in(strip, spot.x)
        cell_start[cell] += 1
    total = first
    for cell in range(CELLS_PER_BODY * first, end_cell + 1):
        total += cell_start[cell]
        cell_start[cell] = total


@helper
def _deal_out(index: Index, first: int, last: int) -> None:
    for number in range(last - 1, first - 1, -1):
        row, cell = index.members[number].row, index.members[number].cell
        index.cell_start[cell] = place = index.cell_start[cell] - 1
        spot = index.spots[row]
        index.sorted_x[place], index.sorted_y[place] = spot.x, spot.y
        index.sorted_row[place], index.sorted_side[place] = row, spot.side
    next_side, side = last, -1
    for place in range(last - 1, first - 1, -1):
        next_side = next_side if index.sorted_side[place] == side else place + 1
        index.next_side[place], side = next_side, index.sorted_side[place]


@helper
def _announce_giant(index: Index, giant: grid.Body) -> None:
    """Tell those near a giant to look farther, so that nobody else has to."""
    distance = 2 * giant.radius + _GIANT_MARGIN
    top, end = grid.strips_near(index, giant.position, distance)
    for number in range(top, end):
        first, last = grid.run_near(index, number, giant.position, distance)
        # In a heap of giants this would be quadratic, and there they soon drift apart.
        for place in range(first, min(last, first + int(64 * distance))):
            body = grid.body_at(index, place)
            if length(body.position - giant.position) - giant.radius - body.radius < _GIANT_MARGIN:
                body.largest_near = max(body.largest_near, giant.radius)
    giant.largest_near = max(giant.largest_near, giant.radius)
