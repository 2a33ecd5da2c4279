"""Bring the arrays of an older save up to the present format."""

import numpy as np

from fracas.state.records import CLOCK, UNIT
from fracas.state.world import Arrays


def upgraded(arrays: Arrays, version: int) -> Arrays:
    if version < 2:  # It had the units' fields in another order, and no `best_armor`.
        layouts = {"units": UNIT, "question": UNIT, "clock": CLOCK}
        arrays = arrays | {name: _laid_out(arrays[name], new) for name, new in layouts.items()}
        arrays["clock"]["best_armor"] = arrays["units"]["armor"].max(initial=0)
    return arrays


def _laid_out(old: np.ndarray, dtype: np.dtype) -> np.ndarray:
    new = np.zeros(old.shape, dtype)
    for name in old.dtype.names or ():
        new[name] = old[name]
    return new
