"""report.html: one file with no script and nothing to fetch. The template escapes all text."""

import os
import shlex
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from fracas import checks
from fracas.scenario import parse_value
from fracas.sweep.design import Design, label
from fracas.sweep.findings import Findings
from fracas.sweep.folder import write_whole
from fracas.sweep.tally import Rate, Tally

_MOST_CHARTS = 24  # With more, only the heat maps can be taken in.
_LABEL_GAP = 1 / 15  # Of the axis: the least between two labels.


class _Mark(NamedTuple):
    x: float
    """From 0 to 1."""
    text: str
    is_labelled: bool
    rates: dict[str, Rate]


class _Chart(NamedTuple):
    title: str
    key: str
    is_numeric: bool
    marks: list[_Mark]


def write_report(findings: Findings, path: str | os.PathLike[str]) -> None:
    """Write the report on a sweep, finished or not."""
    templates = Environment(
        loader=PackageLoader("fracas.sweep"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("report.html").render(
        findings=findings,
        design=findings.design,
        teams=findings.design.teams,
        points=findings.by_point,
        charts=list(_charts(findings)),
        most=_full_bars(findings.tallies),
        command=_command_to_watch(findings.design),
    )
    write_whole(checks.path("path", path), page)


def _full_bars(tallies: list[Tally]) -> dict[str, float]:
    """The figure for which a bar of each kind is full."""
    figures = {
        name: [figure for tally in tallies for figure in getattr(tally, name).values()]
        for name in ("survivors", "damage", "kills")
    }
    figures["seconds"] = [tally.longest for tally in tallies]
    return {name: max(values, default=0) or 1 for name, values in figures.items()}


def _charts(findings: Findings) -> Iterator[_Chart]:
    """Win rate against the first key, at each setting of the others."""
    if not findings.design.vary:
        return
    (key, texts), *others = findings.design.vary.items()
    fixed, fought = dict(others), findings.by_point
    if len(settings := list(product(*fixed.values()))) > _MOST_CHARTS:
        return
    is_numeric, places = _places(texts)
    for rest in settings:
        marks, free_from = [], 0.0
        for x, text in sorted(zip(places, texts, strict=True)):
            if tally := fought.get((text, *rest)):
                marks.append(_Mark(x, text, x >= free_from, tally.win_rates))
                free_from = x + _LABEL_GAP if x >= free_from else free_from
        yield _Chart(label(fixed, rest), key, is_numeric, marks)


def _places(texts: tuple[str, ...]) -> tuple[bool, list[float]]:
    """Whether the values make a scale, and where on the axis each lies."""
    values = list(map(parse_value, texts))
    if len(values) > 1 and all(type(value) in (int, float) for value in values):
        low, high = min(values), max(values)
        return True, [(value - low) / (high - low) for value in values]
    return False, [(index + 0.5) / len(texts) for index in range(len(texts))]


def _command_to_watch(design: Design) -> str:
    """For the sweep's first battle."""
    first = {key: values[0] for key, values in design.vary.items()}
    words = ["fracas", "play", design.scenario, "--seed", str(design.seed)]
    for key, value in (design.overrides | first).items():
        words += "--set", f"{key}={value}"
    return shlex.join(words)
