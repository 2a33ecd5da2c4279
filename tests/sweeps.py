"""What the tests of sweeps share."""

import csv
import time
from pathlib import Path

DUEL = Path(__file__).with_name("duel.toml")


def rows_in(folder):
    with (folder / "runs.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def sorted_lines(folder):
    return sorted((folder / "runs.csv").read_text(encoding="utf-8").splitlines())


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.name != ".lock"}


def wait_until(condition):
    deadline = time.monotonic() + 120  # It may have to compile.
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
