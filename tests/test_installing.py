"""fracas as users get it: from a wheel, outside the checkout, with no C compiler on the path."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fracas

pytestmark = pytest.mark.installing

ROOT = Path(__file__).parents[1]
USES = {
    "view": ["-m", "fracas", "render", "three-on-two", "--out", "a film.mp4", "--size", "64x64"],
    "sweep": ["-m", "fracas", "sweep", "three-on-two", "--runs", "2", "--out", "a sweep"],
    "rl": ["-c", "import fracas.env; fracas.env.parallel_env('three-on-two').reset()"],
    "dask": [
        "-c",
        """
import fracas.sweep
from distributed import LocalCluster
private = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
with LocalCluster(n_workers=1, processes=False, **private) as local:
    with fracas.sweep.cluster(local.scheduler_address) as executor:
        assert fracas.sweep.sweep("three-on-two", runs=2, executor=executor).runs == 2
""",
    ],
}
GAME = """
import multiprocessing
import fracas
import fracas.sweep
from fracas.jit import on_first_compile

if __name__ == "__main__":
    multiprocessing.freeze_support()
    for name in fracas.__all__:
        getattr(fracas, name)
    with on_first_compile(lambda: print("compiled")):
        battle = fracas.Scenario.load("hundred").start()
        battle.run()
    fracas.sweep.sweep("hundred", runs=2, workers=2, out="sweep")
    print(battle.checksum())
"""


class Venv:
    def __init__(self, folder):
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        self.folder, self.scripts = folder, folder / ("Scripts" if os.name == "nt" else "bin")
        self.pip("wheel", "--no-deps", "--wheel-dir", folder, ROOT)
        (self.wheel,) = folder.glob("*.whl")
        self.pip("install", self.wheel)

    def run(self, program, *arguments, cwd=None, check=True, **environment):
        ours = ("PYTHONPATH", "NUMBA_CACHE_DIR")
        inherited = {name: value for name, value in os.environ.items() if name not in ours}
        done = subprocess.run(
            [shutil.which(program, path=self.scripts), *arguments],
            cwd=cwd or self.folder,
            env=inherited | {"PATH": str(self.scripts)} | environment,
            capture_output=True,
            text=True,
        )
        assert not (check and done.returncode), done.stderr
        return done

    def pip(self, *arguments):
        return self.run("python", "-m", "pip", *arguments).stdout

    def packages(self):
        return {package["name"] for package in json.loads(self.pip("list", "--format", "json"))}


@pytest.fixture(scope="module")
def shared_venv(tmp_path_factory):
    return Venv(tmp_path_factory.mktemp("install") / "my games")


@pytest.fixture
def venv(shared_venv):
    """Holds fracas alone. What a test adds is taken out again, and the kernels stay compiled."""
    bare = shared_venv.packages()
    yield shared_venv
    if added := shared_venv.packages() - bare:
        shared_venv.pip("uninstall", "--yes", *added)


@pytest.fixture(scope="module")
def checksum():
    battle = fracas.Scenario.load("hundred").start()
    battle.run()
    return battle.checksum()


def test_the_wheel_fights_the_same_battle(venv, checksum):
    first, second = (venv.run("fracas", "run", "hundred", "--json") for _ in range(2))
    assert json.loads(first.stdout)["checksum"] == checksum
    assert (second.stdout, second.stderr) == (first.stdout, "")


@pytest.mark.parametrize("extra", USES)
def test_an_extra_works_once_added(venv, extra):
    if extra == "rl":
        pytest.importorskip("pettingzoo")  # It lags behind new Pythons.
    venv.pip("install", f"{venv.wheel}[{extra}]")
    venv.run("python", *USES[extra])


@pytest.mark.parametrize("extra", ["view", "sweep", "rl"])
def test_a_missing_extra_is_named(venv, extra):
    assert f'pip install ".[{extra}]"' in venv.run("python", *USES[extra], check=False).stderr


def test_a_frozen_game_compiles_once_wherever_it_is_started(venv, checksum, tmp_path):
    venv.pip("install", f"{venv.wheel}[sweep]", "pyinstaller")
    (tmp_path / "game.py").write_text(GAME, encoding="utf-8")
    # PyInstaller itself needs the system's tools, to find shared libraries.
    venv.run("pyinstaller", "--onefile", "game.py", cwd=tmp_path, PATH=os.environ["PATH"])
    game, user = str(tmp_path / "dist" / "game"), {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    for folder, printed in ((tmp_path, ["compiled", checksum]), (tmp_path / "dist", [checksum])):
        assert venv.run(game, cwd=folder, **user).stdout.split() == printed
        assert (folder / "sweep" / "report.html").is_file()
