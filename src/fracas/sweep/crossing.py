"""Where a win rate crosses one half, judged from wins and losses at some values.

The rate is taken to be a logistic curve of unknown centre, width and direction. The posterior of
its centre is worked out on a grid, which holds up where a fit would not: at a sheer step.
"""

from collections.abc import Mapping, Sequence

import numpy as np

_CENTRES = 201
_WIDTHS = np.outer([-1, 1], np.geomspace(1e-5, 10, 30)).ravel()  # As shares of the range.
_UPSETS = 0.005  # The chance of a loss however great the odds, so that one does not bend the curve.
_ZOOMS = 3
_TAIL = 1e-4  # Of the posterior, left out on each side by a zoom.


def quantiles(
    scores: Mapping[float, tuple[float, float]], low: float, high: float, shares: Sequence[float]
) -> list[float]:
    """Quantiles of the crossing between `low` and `high`, given (wins, losses) by value."""
    values, (wins, losses) = np.array(list(scores)), np.array(list(scores.values())).T
    widths = _WIDTHS[:, None] * (high - low)
    for _ in range(_ZOOMS):
        edges = np.linspace(low, high, _CENTRES + 1)
        centres = (edges[1:] + edges[:-1])[:, None, None] / 2
        chance = 0.5 + (0.5 - _UPSETS) * np.tanh((values - centres) / widths)
        fit = (np.log(chance) * wins + np.log1p(-chance) * losses).sum(axis=2)
        below = np.concatenate([[0], np.exp(fit - fit.max()).sum(axis=1).cumsum()])
        below /= below[-1]
        first, last = np.searchsorted(below, [_TAIL, 1 - _TAIL])
        low, high = edges[max(first - 2, 0)], edges[min(last + 1, _CENTRES)]
    return np.interp(shares, below, edges).tolist()
