"""Battles described in TOML files."""

from fracas.scenario.faults import Fault, ScenarioError
from fracas.scenario.keys import parse_value
from fracas.scenario.scenario import Scenario
from fracas.scenario.sources import builtin_names

__all__ = ["Fault", "Scenario", "ScenarioError", "builtin_names", "parse_value"]
