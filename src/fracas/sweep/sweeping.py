"""Fight every point of a grid many times."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import nullcontext
from itertools import islice
from typing import Any

from fracas import checks
from fracas.scenario import Scenario
from fracas.sweep.design import Point, Source, draw_up, rehearse
from fracas.sweep.dispatch import Dispatcher
from fracas.sweep.fighting import Job
from fracas.sweep.findings import Findings
from fracas.sweep.folder import REPORT, check_fits, keeping
from fracas.sweep.report import write_report


def sweep(
    scenario: Source,
    vary: Mapping[str, str | Iterable[Any]] | None = None,
    runs: int = 100,
    *,
    out: str | os.PathLike[str] | None = None,
    overrides: Mapping[str, Any] | None = None,
    seed: int | None = None,
    max_seconds: float = 3600,
    workers: int | None = None,
    executor: Executor | None = None,
    on_progress: Callable[[int, int], object] | None = None,
) -> Findings:
    """Fight `runs` battles at each combination of the values that `vary` gives for dotted keys.

    The folder `out` gets runs.csv and report.html. If it holds part of this sweep, the rest is
    fought. Battles run in this process, or in `workers` others, or on `executor`; the rows are
    the same. `on_progress` gets the battles done and their total.
    """
    dispatcher = Dispatcher(workers, executor)
    folder = None if out is None else checks.path("out", out)
    vary = {} if vary is None else vary
    design, variants = draw_up(scenario, overrides, vary, runs, seed, max_seconds)
    if folder:
        check_fits(folder, design)
    rehearse(variants.values())
    findings = Findings(design)
    with dispatcher, keeping(folder, findings) if folder else nullcontext() as store:
        if on_progress:
            on_progress(findings.runs, findings.total)
        size = dispatcher.seeds_per_job(findings.total - findings.runs)
        for point, outcomes in dispatcher.fight(_jobs(findings, variants, size)):
            if store:
                store(point, outcomes)
            findings.add(point, outcomes)
            if on_progress:
                on_progress(findings.runs, findings.total)
        if folder:
            write_report(findings, folder / REPORT)
    return findings


def _jobs(findings: Findings, variants: dict[Point, Scenario], size: int) -> Iterator[Job]:
    for point, variant in variants.items():
        missing = findings.missing_seeds(point)
        while seeds := list(islice(missing, size)):
            yield Job(point, variant, seeds, findings.design.troops, findings.design.max_seconds)
