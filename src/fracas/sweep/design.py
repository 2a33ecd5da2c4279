"""What a sweep consists of, settled and checked before any battle is fought."""

import hashlib
import math
import os
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from itertools import product
from typing import Any

from fracas import checks, limits
from fracas.scenario import Scenario, parse_value
from fracas.sweep.values import spell, spell_all

Source = Scenario | str | os.PathLike[str]
Point = tuple[str, ...]  # A spelled value for each varied key.
Troop = tuple[str, str]  # A team, and one of the unit types that fight for it.


@dataclass(frozen=True)
class Design:
    """All that is needed to read a sweep's rows. Values are text, as `--set` takes them."""

    scenario: str
    """Its path or name."""
    overrides: dict[str, str]
    vary: dict[str, tuple[str, ...]]
    runs: int
    seed: int
    """The first at each point."""
    max_seconds: float
    troops: tuple[Troop, ...]
    fingerprint: str
    """Of the scenarios at all points."""
    release: str
    """Of the fracas that fights the battles."""

    @property
    def points(self) -> list[Point]:
        return list(product(*self.vary.values()))

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.runs)

    @property
    def teams(self) -> list[str]:
        return teams_of(self.troops)


@cache
def release() -> str:
    return version("fracas")


def teams_of(troops: Iterable[Troop]) -> list[str]:
    return list(dict.fromkeys(team for team, _ in troops))


def troops_of(scenarios: Iterable[Scenario]) -> tuple[Troop, ...]:
    troops = dict.fromkeys((army.team, army.unit) for each in scenarios for army in each.armies)
    teams = {team: index for index, team in enumerate(teams_of(troops))}
    return tuple(sorted(troops, key=lambda troop: teams[troop[0]]))


def loaded(source: Source, overrides: Mapping[str, Any] | None) -> Scenario:
    if isinstance(source, Scenario):
        return source.with_overrides({} if overrides is None else overrides)
    return Scenario.load(source, overrides)


def first_seed(scenario: Scenario, seed: int | None) -> int:
    return scenario.seed if seed is None else checks.whole("seed", seed, 0)


def time_limit(max_seconds: float) -> float:
    return min(checks.number("max_seconds", max_seconds, 0), limits.TICKS)


def check_key(key: Any) -> None:
    if not isinstance(key, str):
        raise ValueError(f"a varied key must be text, not {reprlib.repr(key)}")
    if key.lower() == "seed":
        raise ValueError("seed cannot be varied, as each run has its own; give the first as a seed")


def rehearse(scenarios: Iterable[Scenario]) -> None:
    """Set each one up, which finds an army that cannot fit.

    It also leaves every kernel that they need in the disk cache, so no worker has to compile.
    """
    for scenario in scenarios:
        scenario.start(threads=1).step()


def lay_out(
    scenario: Scenario, vary: Mapping[str, str | Iterable[Any]]
) -> tuple[dict[str, tuple[str, ...]], dict[Point, Scenario]]:
    """The spelled values of each key, and the scenario at each point of their grid."""
    if not isinstance(vary, Mapping):
        raise ValueError(f"vary must map dotted keys to values, not {reprlib.repr(vary)}")
    for key in vary:
        check_key(key)
    axes = {key: spell_all(key, values) for key, values in vary.items()}
    if (size := math.prod(map(len, axes.values()))) > limits.SWEEP_POINTS:
        raise ValueError(f"vary makes {size:,} points; the limit is {limits.SWEEP_POINTS:,}")
    variants, seen = {}, dict[str, Point]()
    for point in product(*axes.values()):
        variants[point] = scenario.with_overrides(values_at(axes, point))
        if (twin := seen.setdefault(variants[point].fingerprint, point)) is not point:
            raise ValueError(
                f"vary: {label(axes, twin)} and {label(axes, point)} make the same scenario"
            )
    return axes, variants


def draw_up(
    source: Source,
    overrides: Mapping[str, Any] | None,
    vary: Mapping[str, str | Iterable[Any]],
    runs: int,
    seed: int | None,
    max_seconds: float,
) -> tuple[Design, dict[Point, Scenario]]:
    """A design, and the scenario at each of its points."""
    scenario = loaded(source, overrides)
    axes, variants = lay_out(scenario, vary)
    fingerprints = "".join(variant.fingerprint for variant in variants.values())
    design = Design(
        scenario=scenario.source,
        overrides={key: spell(value) for key, value in (overrides or {}).items()},
        vary=axes,
        runs=checks.whole("runs", runs, 1, limits.SWEEP_RUNS),
        seed=first_seed(scenario, seed),
        max_seconds=time_limit(max_seconds),
        troops=troops_of(variants.values()),
        fingerprint=hashlib.sha256(fingerprints.encode()).hexdigest()[:32],
        release=release(),
    )
    return design, variants


def values_at(keys: Iterable[str], point: Point) -> dict[str, Any]:
    return dict(zip(keys, map(parse_value, point), strict=True))


def label(keys: Iterable[str], point: Sequence[str]) -> str:
    return ", ".join(f"{key}={value}" for key, value in zip(keys, point, strict=True))
