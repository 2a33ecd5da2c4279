"""Draw tick time against units for the manual: `python -m benchmarks.chart`."""

from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.battles import blocks, mixed, tick_seconds
from benchmarks.peers import assembled_seconds

SIZES = (200, 1_000, 5_000, 20_000, 100_000, 1_000_000)
LARGEST_FOR_PEERS = 100_000
PICTURE = Path(__file__).parents[1] / "docs/pictures/tick-time.png"


def main() -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for layout, colour in ((blocks, "#0072b2"), (mixed, "#d55e00")):
        ours, theirs = [], []
        for units in SIZES:
            battle = layout(units)
            ours.append(1e3 * tick_seconds(battle))
            if units <= LARGEST_FOR_PEERS:
                theirs.append(1e3 * assembled_seconds(battle))
        name = layout.__name__
        axes.loglog(SIZES, ours, "o-", color=colour, label=f"fracas, {name}")
        axes.loglog(SIZES[:-1], theirs, "x--", color=colour, label=f"pykdtree and pymunk, {name}")
    axes.axhline(1000 / 60, color="grey", linewidth=1)
    axes.annotate("one frame at 60 a second", (SIZES[0], 19), color="grey")
    axes.set(xlabel="units", ylabel="milliseconds a tick")
    axes.grid(alpha=0.2)
    axes.legend(loc="lower right")
    figure.savefig(PICTURE, dpi=110)


if __name__ == "__main__":
    main()
