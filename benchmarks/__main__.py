"""Time fracas beside its peers: `python -m benchmarks [SUITE ...]`."""

import pkgutil
import platform
import sys
from importlib import import_module, metadata

import benchmarks
import fracas
from benchmarks.timing import Row

NOT_SUITES = {"__main__", "timing", "battles", "peers", "chart"}
SUITES = [m.name for m in pkgutil.iter_modules(benchmarks.__path__) if m.name not in NOT_SUITES]


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds / 1e-6:.3g} us"


def ratio(value: float) -> str:
    return f"{value:.3g}x as fast" if value >= 1 else f"{1 / value:.3g}x as long"


def verdict(row: Row) -> str:
    if not row.target:
        return ""
    return f"{ratio(row.target)}: {'met' if row.ratio >= row.target else '**missed**'}"


def line(row: Row) -> str:
    cells = (
        row.work,
        duration(row.seconds),
        row.peer,
        duration(row.peer_seconds),
        ratio(row.ratio),
        verdict(row),
    )
    return f"| {' | '.join(cells)} |"


def main(names: list[str]) -> None:
    if not set(names) <= set(SUITES):
        sys.exit(f"The suites are: {', '.join(SUITES)}")
    versions = ", ".join(f"{name} {metadata.version(name)}" for name in ("numba", "numpy"))
    print(f"Python {platform.python_version()}, {versions}, {platform.machine()}")
    fracas.warm_up()
    for name in names or SUITES:
        print(
            f"\n### {name}\n\n| Work | fracas | Beside | Its time | Ratio | Target |\n{'|---' * 6}|"
        )
        try:
            for row in import_module(f"benchmarks.{name}").rows():
                print(line(row), flush=True)
        except ModuleNotFoundError as error:
            print(f"Skipped the rest: {error.name} is not installed.", file=sys.stderr)


if __name__ == "__main__":
    main(sys.argv[1:])
