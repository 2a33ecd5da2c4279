"""Whole processes: a small battle from the command line, with and without compiling."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from benchmarks.timing import Row, median_seconds

RUN = ("-m", "fracas", "run", "hundred")


def python(*arguments: str, **environment: str) -> None:
    command = [sys.executable, *arguments]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)


def rows() -> Iterator[Row]:
    numba = median_seconds(lambda: python("-c", "import numba"))
    yield Row(
        "fracas run hundred", median_seconds(lambda: python(*RUN)), "import numba", numba, 1 / 3
    )
    with tempfile.TemporaryDirectory() as empty:
        start = time.perf_counter()
        python(*RUN, NUMBA_CACHE_DIR=empty)
        yield Row("the first run ever", time.perf_counter() - start, "the limit", 30, 1)
