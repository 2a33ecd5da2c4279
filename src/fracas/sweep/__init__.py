"""Who wins, and how surely: many battles over a grid of values. It needs the extra `sweep`."""

from importlib.util import find_spec

if not (find_spec("jinja2") and find_spec("filelock")):
    raise ModuleNotFoundError(
        'sweeps need the extra "sweep": in the fracas folder, run pip install ".[sweep]"'
    )

from fracas.sweep.balancing import Balance, balance
from fracas.sweep.findings import Findings, Matrix
from fracas.sweep.folder import load
from fracas.sweep.pools import cluster
from fracas.sweep.report import write_report
from fracas.sweep.sweeping import sweep
from fracas.sweep.tally import Rate, Tally

__all__ = [
    "Balance",
    "Findings",
    "Matrix",
    "Rate",
    "Tally",
    "balance",
    "cluster",
    "load",
    "sweep",
    "write_report",
]
