"""The window, its keys and its mouse."""

import os
from collections.abc import Callable
from dataclasses import replace

import pygame
from numpy.typing import ArrayLike

from fracas.view import colours, panels
from fracas.view.camera import checked_size
from fracas.view.playback import Source
from fracas.view.viewer import Viewer

_FPS = 60
_LONGEST_FRAME = 0.1  # Seconds. Time beyond it is dropped.
_PAN_SPEED = 900  # Pixels a second.
_ZOOM_STEP = 1.2
_LEAST_DRAG = 5  # Pixels. Anything shorter is a click.
_UNSEEN_DRIVERS = ("dummy", "offscreen")  # SDL falls back on these where there is no display.

_PANS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1, pygame.K_UP: -1j, pygame.K_DOWN: 1j}
_KEYS: dict[int, tuple[str, str, Callable[[Viewer], object]]] = {
    pygame.K_SPACE: ("Space", "pause", Viewer.toggle_pause),
    pygame.K_n: ("N", "next tick", Viewer.single_step),
    pygame.K_COMMA: ("Comma", "slower", lambda viewer: viewer.change_speed(0.5)),
    pygame.K_PERIOD: ("Period", "faster", lambda viewer: viewer.change_speed(2)),
    pygame.K_r: ("R", "restart, with the rules as they are", Viewer.restart),
    pygame.K_f: ("F", "frame the armies", lambda viewer: viewer.frame("armies")),
    pygame.K_m: ("M", "frame the map", lambda viewer: viewer.frame("map")),
    pygame.K_s: ("S", "order: stand and hold", Viewer.hold),
    pygame.K_a: ("A", "order: seek out the enemy", Viewer.seek),
    pygame.K_c: ("C", "cap: 1, 2, 3, none", Viewer.next_cap),
    pygame.K_b: ("B", "hitting back", Viewer.toggle_hitting_back),
    pygame.K_t: ("T", "show targets", lambda viewer: viewer.toggle_overlay("targets")),
    pygame.K_g: ("G", "show grid cells", lambda viewer: viewer.toggle_overlay("grid")),
    pygame.K_p: ("P", "show paths", lambda viewer: viewer.toggle_overlay("paths")),
    pygame.K_l: ("L", "show a drop's spiral", lambda viewer: viewer.toggle_overlay("spiral")),
}
_HELP = [
    ((key, colours.ACCENT), (effect, colours.TEXT))
    for key, effect in (
        ("Click, drag", "inspect a unit, select a group"),
        ("Right click", "attack or move; with Shift, fight on the way"),
        ("Wheel", "zoom"),
        ("Arrows, middle drag", "pan"),
        *(entry[:2] for entry in _KEYS.values()),
        ("H, Esc", "help, quit"),
    )
]


def play(source: Source, size: ArrayLike = (1280, 720), *, paused: bool = False) -> None:
    """Show a battle or a replay in a window until that is closed. The source is not changed."""
    try:
        window, clock = Window(source, size), pygame.Clock()
        window.viewer.paused = paused
        while window.is_open:
            window.run_frame(min(clock.tick(_FPS) / 1000, _LONGEST_FRAME))
    finally:
        pygame.display.quit()


class Window:
    def __init__(self, source: Source, size: ArrayLike) -> None:
        self.viewer = Viewer(source, checked_size(size))
        self.viewer.draw()  # Any compiling is done before there is a window to freeze.
        _open_display(self.viewer.renderer.camera.size)
        self.is_open, self._helping = True, False
        self._mouse = 0j
        self._drag_from: complex | None = None  # In tiles, so that it survives a pan or zoom.
        self._held: set[int] = set()

    def run_frame(self, seconds: float) -> None:
        for event in pygame.event.get():
            self._handle(event)
        screen, renderer = pygame.display.get_surface(), self.viewer.renderer
        assert screen is not None
        pan = sum(_PANS.get(key, 0) for key in self._held) * _PAN_SPEED * seconds
        renderer.camera = replace(renderer.camera, size=screen.size).panned(pan)
        self.viewer.advance(seconds)
        screen.blit(self.viewer.draw())
        if self._drag_from is not None:
            corner = renderer.camera.to_pixels(self._drag_from)
            extent = self._mouse - corner
            box = pygame.Rect(corner.real, corner.imag, extent.real, extent.imag)
            box.normalize()
            pygame.draw.rect(screen, colours.rgb(colours.WHITE), box, 1)
        if self._helping:
            panels.draw_panel(screen, _HELP, "center")
        pygame.display.flip()

    def _handle(self, event: pygame.Event) -> None:
        viewer, camera = self.viewer, self.viewer.renderer.camera
        if hasattr(event, "pos"):
            self._mouse = complex(*event.pos)
        point = camera.to_tiles(self._mouse)
        match event.type:
            case pygame.QUIT:
                self.is_open = False
            case pygame.KEYDOWN:
                self._press(event.key)
            case pygame.KEYUP:
                self._held.discard(event.key)
            case pygame.MOUSEWHEEL:
                viewer.renderer.camera = camera.zoomed(_ZOOM_STEP**event.y, self._mouse)
            case pygame.MOUSEMOTION if event.buttons[1]:
                viewer.renderer.camera = camera.panned(-complex(*event.rel))
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_RIGHT:
                viewer.order_to(point, bool(self._held & {pygame.K_LSHIFT, pygame.K_RSHIFT}))
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT:
                self._drag_from = point
            case pygame.MOUSEBUTTONUP if event.button == pygame.BUTTON_LEFT:
                self._release(point)

    def _press(self, key: int) -> None:
        self._held.add(key)
        if key in _KEYS:
            _KEYS[key][2](self.viewer)
        elif key in (pygame.K_h, pygame.K_F1):
            self._helping = not self._helping
        elif key == pygame.K_ESCAPE:
            self.is_open, self._helping = self._helping, False

    def _release(self, point: complex) -> None:
        corner, self._drag_from = self._drag_from, None
        if corner is None or abs(point - corner) * self.viewer.renderer.camera.scale < _LEAST_DRAG:
            self.viewer.select_at(point)
        else:
            self.viewer.select_between(corner, point)


def _open_display(size: tuple[int, int]) -> None:
    advice = "`fracas render SCENARIO -o battle.mp4` needs none"
    try:
        pygame.display.init()
        driver = pygame.display.get_driver()
        if driver in _UNSEEN_DRIVERS and driver != os.environ.get("SDL_VIDEODRIVER"):
            raise OSError(f"there is no display to open a window on; {advice}")
        pygame.display.set_mode(size, pygame.RESIZABLE)
    except pygame.error as error:
        raise OSError(f"cannot open a window on the display ({error}); {advice}") from None
    pygame.display.set_caption("fracas")
