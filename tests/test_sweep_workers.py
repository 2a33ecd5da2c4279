"""The same rows wherever they are fought, and whoever is killed meanwhile."""

import dataclasses
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import psutil
import pytest
from sweeps import DUEL, sorted_lines, wait_until

from fracas.sweep import cluster, load, sweep

VARY, RUNS = {"armies.0.count": "3..5"}, 1000
COMMAND = ["fracas", "sweep", DUEL, "--vary", "armies.0.count=3..5", "--runs", str(RUNS)]


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("one-worker")
    sweep(DUEL, VARY, RUNS, out=folder)
    return sorted_lines(folder)


@contextmanager
def running(*module_and_arguments, **options):
    with subprocess.Popen([sys.executable, "-m", *module_and_arguments], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def once_under_way(action):
    pending = [action]
    return lambda done, total: pending.pop()() if pending and done else None


def test_threads_of_the_callers_own(tmp_path, expected):
    with ThreadPoolExecutor(2) as pool:
        sweep(DUEL, VARY, RUNS, out=tmp_path, executor=pool)
        assert pool.submit(int).result() == 0
    assert sorted_lines(tmp_path) == expected


def test_a_worker_of_another_release_is_refused():
    class Outdated(ThreadPoolExecutor):
        def submit(self, fight):
            return super().submit(dataclasses.replace(fight.__self__, release="0.0").fight)

    with Outdated(1) as pool, pytest.raises(ValueError, match="a worker has fracas"):
        sweep(DUEL, executor=pool)


def test_two_processes_of_which_one_is_killed(tmp_path, expected):
    kill = once_under_way(lambda: multiprocessing.active_children()[0].kill())
    sweep(DUEL, VARY, RUNS, out=tmp_path, workers=2, on_progress=kill)
    assert sorted_lines(tmp_path) == expected
    assert not multiprocessing.active_children()


def test_workers_load_their_kernels_from_the_cache(expected):
    command = [sys.executable, "-m", *COMMAND[:3], "--runs", "8", "--workers", "2"]
    debugging = os.environ | {"NUMBA_DEBUG_CACHE": "1", "PYTHONUNBUFFERED": "1"}
    log = subprocess.run(command, env=debugging, capture_output=True, text=True, check=True).stdout
    assert sum("data loaded" in line and "tick.run" in line for line in log.splitlines()) > 1
    assert "data saved" not in log


@pytest.mark.parametrize("how", ["kill", "Ctrl-C"])
def test_the_same_command_carries_on(tmp_path, expected, how):
    if how == "Ctrl-C" and not hasattr(os, "killpg"):
        pytest.skip("Ctrl-C cannot be sent to one process group here")
    command, rows = [*COMMAND, "--out", tmp_path, "--workers", "2"], tmp_path / "runs.csv"
    with running(*command, start_new_session=True, stderr=subprocess.PIPE, text=True) as process:
        wait_until(lambda: rows.exists() and rows.stat().st_size > 1000)
        if how == "kill":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGINT)
        _, errors = process.communicate(timeout=30)  # The pipe closes once no worker is left.
    if how == "Ctrl-C":
        assert process.returncode == 130
        assert "carries on" in errors
        assert "Traceback" not in errors
    assert 0 < load(tmp_path).runs < 3 * RUNS
    with running(*command) as process:
        assert process.wait() == 0
    assert sorted_lines(tmp_path) == expected


def test_a_dask_cluster_that_loses_a_worker_and_has_none_of_the_files(tmp_path, expected):
    distributed = pytest.importorskip("distributed")
    (tmp_path / "field.txt").write_text(("." * 40 + "\n") * 20)
    scenario = tmp_path / "duel.toml"
    scenario.write_text(DUEL.read_text().replace("size = [40, 20]", 'file = "field.txt"'))
    private = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    private += "--scheduler-file", tmp_path / "scheduler.json"
    with ExitStack() as stack:
        scheduler, *workers = (
            stack.enter_context(running("dask", *role.split(), *private))
            for role in ["scheduler --port 0", *["worker --nthreads 1 --no-nanny"] * 2]
        )
        with distributed.Client(scheduler_file=tmp_path / "scheduler.json") as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address

        def meddle(done, total):
            if not done:
                scenario.unlink()
                (tmp_path / "field.txt").unlink()
            elif done > total / 4 and workers[0].poll() is None:
                ids = [os.getpid(), *(process.pid for process in (scheduler, *workers))]
                links = [link for pid in ids for link in psutil.Process(pid).net_connections()]
                assert {link.laddr.ip for link in links if link.status == "LISTEN"} == {"127.0.0.1"}
                workers[0].kill()
                workers[0].wait()

        with cluster(address) as executor:
            sweep(scenario, VARY, RUNS, out=tmp_path / "a", executor=executor, on_progress=meddle)
        assert workers[0].poll() is not None
        with running(*COMMAND, "--out", tmp_path / "b", "--scheduler", address) as command:
            assert command.wait() == 0
        with cluster(address) as executor, pytest.raises(OSError, match="gave up"):
            sweep(DUEL, runs=10**6, executor=executor, on_progress=once_under_way(scheduler.kill))
    assert sorted_lines(tmp_path / "a") == sorted_lines(tmp_path / "b") == expected


def test_an_address_without_a_scheduler(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("fracas.sweep.pools._CONNECT_SECONDS", 0.2)
    with pytest.raises(ValueError, match="scheduler must be an address"), cluster(" "):
        pass
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(OSError, match="no Dask scheduler answers"), cluster(address):
            pass
