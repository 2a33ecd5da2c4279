"""Bring the arrays of an older save or pickle up to the present format."""

import numpy as np

from fracas.state.records import CLOCK, UNIT
from fracas.state.world import Arrays


def upgraded(arrays: Arrays) -> Arrays:
    """The fields tell the format, since a pickle has no header."""
    if "best_armor" not in (arrays["clock"].dtype.names or ()):  # Format 1, with unaligned rows.
        layouts = {"units": UNIT, "question": UNIT, "clock": CLOCK}
        arrays = arrays | {name: _laid_out(arrays[name], new) for name, new in layouts.items()}
        arrays["clock"]["best_armor"] = arrays["units"]["armor"].max(initial=0)
    return arrays


def _laid_out(old: np.ndarray, dtype: np.dtype) -> np.ndarray:
    new = np.zeros(old.shape, dtype)
    for name in old.dtype.names or ():
        new[name] = old[name]
    return new
