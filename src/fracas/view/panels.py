"""Text on dark panels: who is left, the time, the result, and whatever a window adds."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pygame

from fracas import Battle, Result
from fracas.view import colours

Span = tuple[str, int]  # Text and its colour.
Row = tuple[Span, ...]

_MOST_TEAMS = 6
_LONGEST_NAME = 24


def draw_panel(surface: pygame.Surface, rows: Sequence[Row], corner: str) -> None:
    """`corner` is a point of a `pygame.Rect`, such as "topleft". Spans line up as in a table."""
    size = int(np.clip(min(surface.get_height() / 30, surface.get_width() / 36), 16, 60))
    panel = _panel(tuple(rows), size)
    inside = surface.get_rect().inflate(-size * 2 // 3, -size * 2 // 3)
    surface.blit(panel, panel.get_rect(**{corner: getattr(inside, corner)}))


def draw_score(surface: pygame.Surface, battle: Battle) -> None:
    teams, result = battle.teams, battle.result
    alive = np.bincount(battle.units.team, minlength=len(teams))
    inks = colours.of_teams(tuple(teams))
    score = tuple(
        (f"{short(teams[team])} {alive[team]:,}", int(inks[team]))
        for team in sorted(np.argsort(-alive, stable=True)[:_MOST_TEAMS])
    )
    if score:
        draw_panel(surface, [score], "topleft")
    minutes, seconds = divmod(int(result.seconds if result else battle.tick / battle.tick_rate), 60)
    clock = (f"{minutes}:{seconds:02}", colours.TEXT)
    verdict = [(_verdict(result), colours.ACCENT)] if result else []
    draw_panel(surface, [(*verdict, clock)], "topright")


def short(name: str) -> str:
    """A user's name for something, on one line and of a length that fits."""
    shown = "".join(letter if letter.isprintable() else "?" for letter in name)
    return shown if len(shown) <= _LONGEST_NAME else shown[: _LONGEST_NAME - 1] + "…"


def _verdict(result: Result) -> str:
    if not result.winners:
        return result.reason
    names = " and ".join(map(short, result.winners[:_MOST_TEAMS]))
    return f"{names} {'wins' if len(result.winners) == 1 else 'win'}"


@lru_cache(maxsize=16)
def _panel(rows: tuple[Row, ...], size: int) -> pygame.Surface:
    pygame.font.init()  # A font is not kept, since it dies whenever anyone quits pygame.
    font = pygame.font.Font(None, size)
    cells = [[font.render(text, True, colours.rgb(ink)) for text, ink in row] for row in rows]
    padding, gap, line = size // 3, size * 2 // 3, font.get_linesize() + size // 6
    widths = [max(cell.get_width() for cell in column) + gap for column in zip(*cells, strict=True)]
    extent = sum(widths) - gap + 3 * padding, line * len(rows) - size // 6 + 2 * padding
    panel = pygame.Surface(extent, pygame.SRCALPHA)
    pygame.draw.rect(panel, (*colours.rgb(colours.SHADOW), 215), panel.get_rect(), 0, padding)
    for y, row in enumerate(cells):
        for x, cell in enumerate(row):
            panel.blit(cell, (sum(widths[:x]) + padding * 3 // 2, padding + y * line))
    return panel
