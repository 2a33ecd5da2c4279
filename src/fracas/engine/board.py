"""The board on which threads find the jobs of a stage.

Each thread has a share of its own, so that it meets the same rows in every stage and finds them in
its cache. When it is through, it takes from the others.
"""

import numpy as np

from fracas.checks import Ints
from fracas.jit import helper
from fracas.jit.crew import claim, fetch_add, peek, publish

NO_JOB = -1
STAGE, THREADS, CLOSED, _ITEMS, _BATCH = range(5)
_APART = 16  # Counters that different threads write keep out of each other's cache lines.
_DONE, _SHARES = _APART, 2 * _APART
_END = 32  # A share is one word: its next job, and above this bit its end.


def new_board(threads: int) -> Ints:
    board = np.zeros(_SHARES + _APART * threads, np.int64)
    board[THREADS] = threads
    return board


def call_in(board: Ints) -> list[int]:
    """Open the board. Returns the workers who are not at it, and whom the caller must start."""
    board[CLOSED] = 0
    absent = [worker for worker in range(1, board[THREADS]) if not board[_presence(worker)]]
    for worker in absent:
        board[_presence(worker)] = 1
    return absent


@helper
def leave(board: Ints, worker: int) -> None:
    publish(board, _presence(worker), 0)


@helper
def _presence(worker: int) -> int:
    return _SHARES + _APART * worker + 1


@helper
def post(board: Ints, stage: int, items: int, batch: int) -> None:
    """Offer so many items of work, in jobs of one batch each."""
    threads, jobs = board[THREADS], (items + batch - 1) // batch
    board[STAGE], board[_ITEMS], board[_BATCH], board[_DONE] = stage, items, batch, -jobs
    for worker in range(threads):
        first, end = jobs * worker // threads, jobs * (worker + 1) // threads
        publish(board, _SHARES + _APART * worker, end << _END | first)


@helper
def take_job(board: Ints, worker: int) -> int:
    for turn in range(board[THREADS]):
        counter = _SHARES + _APART * ((worker + turn) % board[THREADS])
        while True:
            share = peek(board, counter)
            job = share & ((1 << _END) - 1)
            if job >= share >> _END:
                break
            if claim(board, counter, share):
                return job
    return NO_JOB


@helper
def span_of(board: Ints, job: int) -> tuple[int, int]:
    return job * board[_BATCH], min((job + 1) * board[_BATCH], board[_ITEMS])


@helper
def report(board: Ints, jobs: int) -> None:
    if jobs:
        fetch_add(board, _DONE, jobs)


@helper
def wait_for_all(board: Ints) -> None:
    while peek(board, _DONE) < 0:
        pass
