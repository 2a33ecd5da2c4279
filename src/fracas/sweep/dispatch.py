"""Hand jobs to workers a few at a time, so that memory does not grow with their number."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    wait,
)
from contextlib import ExitStack
from dataclasses import replace
from typing import Self

from fracas import checks, limits
from fracas.sweep import pools
from fracas.sweep.design import Point
from fracas.sweep.fighting import Job, Outcome

_PRESUMED_WORKERS = 32  # Of an executor, which cannot be asked.
_JOBS_PER_WORKER = 2  # One to do, and one waiting for when that is done.
_MOST_SEEDS = 256  # In a job.
_RESTARTS = 2  # Of the workers, with no battle finished in between.
_WAKE_SECONDS = 0.5  # On Windows, an endless wait would not see Ctrl-C.


class Dispatcher:
    """Fights on the caller's executor, or on processes of its own, or for one worker in place."""

    def __init__(self, workers: int | None, executor: Executor | None) -> None:
        if executor is not None and not isinstance(executor, Executor):
            raise ValueError(f"executor must be a concurrent.futures.Executor, not {executor!r}")
        if workers is None:
            workers = 1 if executor is None else _PRESUMED_WORKERS
        self._workers = checks.whole("workers", workers, 1, limits.SWEEP_WORKERS)
        self._executor, self._has_own_pool = executor, executor is None and self._workers > 1
        self._pool = ExitStack()
        self._waiting: deque[Job] = deque()
        self._running: dict[Future[list[Outcome]], Job] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if not self._has_own_pool:
            for future in self._running:
                future.cancel()
        self._pool.close()

    def seeds_per_job(self, battles: int) -> int:
        """Few enough that every worker has a share of that many battles."""
        return min(battles // (self._workers * _JOBS_PER_WORKER) + 1, _MOST_SEEDS)

    def fight(self, jobs: Iterable[Job]) -> Iterator[tuple[Point, list[Outcome]]]:
        """Outcomes as they come in, in any order."""
        jobs, restarts = iter(jobs), 0
        while True:
            try:
                for job, outcomes in self._finished(jobs):
                    restarts, rest = 0, job.seeds[len(outcomes) :]
                    halves = rest[: len(rest) // 2], rest[len(rest) // 2 :]  # For idle workers.
                    self._waiting.extendleft(
                        replace(job, seeds=seeds) for seeds in reversed(halves) if seeds
                    )
                    yield job.point, outcomes
                return
            except (BrokenExecutor, CancelledError) as error:
                restarts += 1
                if not self._has_own_pool:
                    raise OSError(f"the executor gave up the battles: {error!r}") from error
                if restarts > _RESTARTS:
                    raise OSError(
                        "the workers keep dying. They may lack memory; or a script calls for"
                        ' them outside `if __name__ == "__main__":`'
                    ) from error
                self._pool.close()
                self._waiting += self._running.values()
                self._executor, self._running = None, {}

    def _finished(self, jobs: Iterator[Job]) -> Iterator[tuple[Job, list[Outcome]]]:
        while self._has_waiting(jobs) or self._running:
            if self._executor is None and not self._has_own_pool:
                job = self._waiting.popleft()
                yield job, job.fight()
                continue
            self._submit(jobs)
            for future in wait(self._running, _WAKE_SECONDS, FIRST_COMPLETED).done:
                outcomes = future.result()  # If this raises, the job is still on the books.
                yield self._running.pop(future), outcomes

    def _submit(self, jobs: Iterator[Job]) -> None:
        if self._executor is None:
            self._executor = self._pool.enter_context(pools.processes(self._workers))
        while len(self._running) < self._workers * _JOBS_PER_WORKER and self._has_waiting(jobs):
            future = self._executor.submit(self._waiting[0].fight)
            self._running[future] = self._waiting.popleft()

    def _has_waiting(self, jobs: Iterator[Job]) -> bool:
        if not self._waiting and (job := next(jobs, None)):
            self._waiting.append(job)
        return bool(self._waiting)
