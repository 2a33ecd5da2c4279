"""See a battle: as a picture, as a film or in a window. It needs the extra `view`."""

import os
from importlib.util import find_spec

if not (find_spec("pygame") and find_spec("av")):
    raise ModuleNotFoundError(
        'drawing needs the extra "view": in the fracas folder, run pip install ".[view]"'
    )
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # It would greet on stdout.

from fracas.view.films import render
from fracas.view.pictures import Picture, picture
from fracas.view.warming import warm_up
from fracas.view.window import play

__all__ = ["Picture", "picture", "play", "render", "warm_up"]
