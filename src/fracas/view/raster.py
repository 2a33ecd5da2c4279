"""Compiled drawing into a [y, x] array of 0xAARRGGBB pixels. Everything is clipped to the array.

All art is made of one shape, the stroke: a smooth line with round ends, which may be a disc.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fracas.checks import Floats
from fracas.jit import helper, kernel
from fracas.vectors import scaled
from fracas.view.camera import Lens, Points
from fracas.view.colours import SHADOW, Colours

Pixels = NDArray[np.uint32]
Records = NDArray[Any]

# Part of a figure. Lengths are in body radii, with x ahead and y to the right.
STROKE = np.dtype(
    [
        ("start", "c16"),
        ("end", "c16"),
        ("start_lunge", "c16"),  # How far each end moves in a blow.
        ("end_lunge", "c16"),
        ("radius", "f8"),
        ("colour", "i8"),  # Or MAIN, or TRIM.
        ("opacity", "f8"),
        ("least_size", "f8"),  # Left out of a figure whose radius is fewer pixels than this.
        ("solid", "?"),  # Outlined, and lit from the top left.
    ]
)
MAIN, TRIM = -1, -2
# A figure on the screen.
SPRITE = np.dtype(
    [
        ("position", "c16"),
        ("facing", "c16"),
        ("size", "f8"),
        ("lunge", "f8"),
        ("main", "i8"),
        ("trim", "i8"),
        ("figure", "i8"),
    ]
)
_OPAQUE = 0xFF000000


@helper
def mix(under: int, over: int, share: float) -> int:
    """Red and blue lie far enough apart to be blended in one multiplication."""
    weight = int(share * 256)
    rest = 256 - weight
    red_blue = ((under & 0xFF00FF) * rest + (over & 0xFF00FF) * weight) & 0xFF00FF00
    green = ((under & 0xFF00) * rest + (over & 0xFF00) * weight) & 0xFF0000
    return (red_blue | green) >> 8 | _OPAQUE


@kernel
def squares(
    pixels: Pixels, lens: Lens, centres: Points, sides: Floats, colours: Colours, opacity: float
) -> None:
    """Whole pixels only, so that neighbours merge into one mass with no pattern in it.

    Squares come by the hundred thousand, so they are given in tiles and turned into pixels here.
    """
    (height, width), (scale, origin) = pixels.shape, lens
    for index in range(len(centres)):
        centre, side = scaled(centres[index], scale) + origin, math.ceil(sides[index] * scale)
        left, right = _pixels_round(centre.real, side, width)
        top, bottom = _pixels_round(centre.imag, side, height)
        colour = colours[index] | _OPAQUE
        if opacity == 1 and 0 < right - left <= 4:
            # Four stores, of which some may coincide, cost far less than a loop so short.
            last = right - np.uint64(1)
            second, third = min(left + np.uint64(1), last), min(left + np.uint64(2), last)
            for y in range(top, bottom):
                pixels[y, left] = pixels[y, second] = pixels[y, third] = pixels[y, last] = colour
            continue
        for y in range(top, bottom):
            for x in range(left, right):
                pixels[y, x] = mix(pixels[y, x], colour, opacity)


@kernel
def lines(
    pixels: Pixels, starts: Points, ends: Points, radii: Floats, colours: Colours, opacity: float
) -> None:
    for index in range(len(starts)):
        _stroke(pixels, starts[index], ends[index], radii[index], colours[index], opacity, False)


@kernel
def figures(pixels: Pixels, sprites: Records, strokes: Records) -> None:
    """`strokes` has a row for each figure, from the bottom up, padded with strokes of radius 0."""
    for index in range(len(sprites)):
        sprite = sprites[index]
        ahead = sprite.facing * sprite.size
        for part in range(strokes.shape[1]):
            stroke = strokes[sprite.figure, part]
            if stroke.radius and sprite.size >= stroke.least_size:
                colour = sprite.main if stroke.colour == MAIN else stroke.colour
                _stroke(
                    pixels,
                    sprite.position + (stroke.start + stroke.start_lunge * sprite.lunge) * ahead,
                    sprite.position + (stroke.end + stroke.end_lunge * sprite.lunge) * ahead,
                    stroke.radius * sprite.size,
                    sprite.trim if stroke.colour == TRIM else colour,
                    stroke.opacity,
                    stroke.solid,
                )


@helper
def _pixels_round(middle: float, count: int, limit: int) -> tuple[Any, Any]:
    """As `_span`, but in whole numbers, which are quicker to clip."""
    first = math.floor(middle - (count - 1) / 2)
    return np.uint64(min(max(first, 0), limit)), np.uint64(min(max(first + count, 0), limit))


@helper
def _span(low: float, high: float, limit: int) -> tuple[Any, Any]:
    """Unsigned, which spares each pixel the test for a negative index."""
    return np.uint64(min(max(low, 0.0), limit)), np.uint64(min(max(high, 0.0), limit))


@helper
def _stroke(
    pixels: Pixels,
    start: complex,
    end: complex,
    radius: float,
    colour: int,
    opacity: float,
    solid: bool,
) -> None:
    height, width = pixels.shape
    reach, run, rise = radius + 0.5, end.real - start.real, end.imag - start.imag
    start -= 0.5 + 0.5j  # Pixels are sampled at their centres.
    left, right = start.real + min(run, 0.0) - reach, start.real + max(run, 0.0) + reach
    if right < 0 or left > width:
        return
    top, bottom = _span(
        start.imag + min(rise, 0.0) - reach + 1, start.imag + max(rise, 0.0) + reach + 1, height
    )
    per_square = 1 / max(run * run + rise * rise, 1e-9)
    # A slanting line crosses only a part of each row of its box.
    slope, spread = 0.0, math.inf
    if abs(rise) > 1:
        slope, spread = run / rise, reach * math.sqrt(1 + (run / rise) ** 2)
    fullest = min(2 * radius, 1.0)  # A line thinner than a pixel is fainter instead.
    outline, shading = min(0.45 + 0.09 * radius, 2.2), 0.13 / reach
    for y in range(top, bottom):
        down = y - start.imag
        middle = start.real + slope * down
        first, last = _span(max(left, middle - spread) + 1, min(right, middle + spread) + 1, width)
        for x in range(first, last):
            across = x - start.real
            along = min(max((across * run + down * rise) * per_square, 0.0), 1.0)
            off_x, off_y = across - along * run, down - along * rise
            depth = reach - math.sqrt(off_x * off_x + off_y * off_y)
            if depth > 0:
                ink = colour
                if solid:
                    light = min(0.95 - (off_x + off_y) * shading, 1.0)
                    ink = mix(SHADOW, colour, light * min(max(depth - outline + 0.3, 0.3), 1.0))
                pixels[y, x] = mix(pixels[y, x], ink, min(depth, fullest) * opacity)
