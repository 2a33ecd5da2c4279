"""Where battles are fought: in other processes of this machine, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from multiprocessing.connection import Connection

_CONNECT_SECONDS = 10


@contextmanager
def processes(count: int) -> Iterator[Executor]:
    """Workers that end at once when the block does, or when this process is killed."""
    context = multiprocessing.get_context("spawn")  # As on Windows; a fork is unsafe with threads.
    lifeline, our_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, initializer=_hold_on, initargs=(lifeline,))
    with lifeline, pool, our_end:  # Our end closes first, so the pool waits for no battle.
        yield pool


def _hold_on(lifeline: Connection) -> None:
    def exit_when_cut() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to deal with.
    threading.Thread(target=exit_when_cut, daemon=True).start()


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    """An executor on the Dask scheduler at this address. It needs the extra `dask`."""
    if not find_spec("distributed"):
        raise ModuleNotFoundError(
            'a cluster needs the extra "dask": in the fracas folder, run pip install ".[dask]"'
        )
    from distributed import Client

    if not isinstance(address, str) or not address.strip():  # Dask would start its own servers.
        raise ValueError(f"scheduler must be an address like tcp://127.0.0.1:8786, not {address!r}")
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ConnectionError(f"no Dask scheduler answers at {address}: {error}") from error
    with client:
        yield client.get_executor(pure=False)
