"""A sweep's folder: sweep.json says which sweep it holds, and runs.csv grows as battles end."""

import csv
import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from fracas import checks, drafts
from fracas.sweep import rows
from fracas.sweep.design import Design, Point
from fracas.sweep.fighting import Outcome
from fracas.sweep.findings import Findings

Store = Callable[[Point, Sequence[Outcome]], None]
DESIGN, RUNS, REPORT = "sweep.json", "runs.csv", "report.html"
_FORMAT, _VERSION = "fracas sweep", 1


def load(folder: str | os.PathLike[str]) -> Findings:
    """Read a sweep's folder, finished or not. It needs no scenario and changes nothing."""
    path = checks.path("folder", folder)
    findings = Findings(_read_design(path / DESIGN))
    _read_runs(path / RUNS, findings)
    return findings


def check_fits(folder: Path, design: Design) -> None:
    """Refuse a folder in which this sweep would overwrite anything, or mix with another."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, not a folder")
    if not (folder / DESIGN).exists():
        for name in (RUNS, REPORT):
            if (folder / name).exists():
                raise ValueError(f"{folder} has a {name} but no {DESIGN}; choose another folder")
        return
    stored = _read_design(folder / DESIGN)
    differences = {
        f"fought by fracas {stored.release}": stored.release != design.release,
        "with other keys or values": list(stored.vary.items()) != list(design.vary.items()),
        f"with {stored.runs:,} runs at each point": stored.runs != design.runs,
        f"from the seed {stored.seed}": stored.seed != design.seed,
        f"with a time limit of {stored.max_seconds:g} s": stored.max_seconds != design.max_seconds,
        "of another scenario, or one since changed": stored.fingerprint != design.fingerprint,
    }
    for difference, holds in differences.items():
        if holds:
            raise ValueError(
                f"{folder} holds a different sweep, {difference}; choose another folder"
            )


@contextmanager
def keeping(folder: Path, findings: Findings) -> Iterator[Store]:
    """Take the folder over and add its rows to `findings`. Yields a function that stores more."""
    design = findings.design
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise ValueError(f"{folder} is in use by a sweep that is still running") from None
    with lock:
        check_fits(folder, design)
        if not (folder / DESIGN).exists():
            stamped = {"format": _FORMAT, "version": _VERSION} | asdict(design)
            write_whole(folder / DESIGN, json.dumps(stamped, indent=1) + "\n")
        whole_bytes = _read_runs(folder / RUNS, findings)
        with (folder / RUNS).open("a", encoding="utf-8", newline="") as file:
            file.truncate(whole_bytes)
            writer = csv.writer(file, lineterminator="\n")
            if not whole_bytes:
                writer.writerow(rows.header(design))

            def store(point: Point, outcomes: Sequence[Outcome]) -> None:
                writer.writerows(rows.written(point, outcomes))
                file.flush()

            yield store


def write_whole(path: Path, text: str) -> None:
    with drafts.replacing(path) as file:
        file.write(text.encode(errors="backslashreplace"))


def _read_design(path: Path) -> Design:
    try:
        stored = json.loads(path.read_text(encoding="utf-8-sig"))
        if not isinstance(stored, dict) or stored.get("format") != _FORMAT:
            raise ValueError("it is some other file")
        if stored.get("version") != _VERSION:
            raise ValueError(
                f"it has format version {stored.get('version')!r}, and this fracas {_VERSION}"
            )
        return TypeAdapter(Design).validate_python(stored)
    except FileNotFoundError:
        raise ValueError(f"{path.parent} holds no sweep: it has no {DESIGN}") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} cannot be read as a {_FORMAT}: {error}") from error


def _read_runs(path: Path, findings: Findings) -> int:
    """Returns the bytes up to the end of the last whole row."""
    if not path.exists():
        return 0
    header, whole_bytes = rows.header(findings.design), 0
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                if not line.endswith(b"\n") and b"\r" not in line[:-1]:
                    break  # Cut short by a kill. That battle is fought again.
                row = next(csv.reader([line.decode("utf-8-sig")]))
                if not any(cell.strip() for cell in row):
                    continue
                if whole_bytes:
                    point, outcome = rows.read(findings.design, row)
                    findings.add(point, [outcome])
                elif list(map(str.lower, row)) != list(map(str.lower, header)):
                    raise ValueError("these are not the columns of this sweep")
            except (ValueError, csv.Error) as error:
                raise ValueError(f"{path}, line {number}: {error}") from error
            whole_bytes = file.tell()
    return whole_bytes
