import json
import os
import subprocess
import sys
from importlib.metadata import version

import pytest

import fracas
from fracas.scenario import builtin_names


def python(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, env=os.environ | environment
    )


def test_json_is_the_battle_that_python_gives(cli):
    options = "--seed 3 --threads 1 --set armies.0.count=20 --set rules.cap=none --json"
    status, out, _ = cli("run", "hundred", *options.split())
    battle = fracas.Scenario.load("hundred", {"armies.0.count": 20, "rules.cap": None}).start(3)
    result = battle.run()
    assert status == 0
    assert json.loads(out) == {
        "winner": "blue",
        "reason": "victory",
        "seconds": result.seconds,
        "survivors": result.survivors,
        "checksum": battle.checksum(),
    }


@pytest.mark.parametrize("seconds", [0, 2])
def test_the_table_after_a_timeout(cli, seconds):
    status, out, _ = cli("run", "hundred", "--max-seconds", str(seconds))
    assert (status, out.splitlines()[0]) == (0, f"Timeout after {seconds}.0 s.")
    assert out.splitlines()[-1].split() == ["blue", "100", "0", "100", "10,000"]


def test_a_terminal_gets_a_progress_bar_on_stderr_only(cli, monkeypatch):
    arguments = "run", "hundred", "--json"
    _, piped_out, piped_err = cli(*arguments)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    _, out, err = cli(*arguments)
    assert out == piped_out
    assert "standing" in err
    assert "standing" not in piped_err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run nowhere.toml", "nowhere.toml: "),
        ("run hundred --set armies.0.count", "KEY=VALUE"),
        ("run hundred --set units.soldier.hp=nan", "hundred: units.soldier.hp: "),
        ("run hundred --json --set armies.0.count=9000", "hundred: armies.0.count: "),
        ("run hundred --max-seconds nan", "seconds"),
        ("run hundred --threads 0", "threads"),
        ("check hundred --set armies.0.count=9000", "hundred: armies.0.count: "),
    ],
)
def test_bad_input_gets_a_message_and_status_2(cli, arguments, message):
    status, out, err = cli(*arguments.split())
    assert (status, out) == (2, "")
    assert message in err


def test_ctrl_c_leaves_no_traceback(cli, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(fracas.Battle, "run", interrupt)
    status, out, err = cli("run", "hundred")
    assert (status, out) == (130, "")
    assert "Traceback" not in err


def test_names_stay_text(cli):
    _, out, _ = cli("run", "three-on-two", "--set", r'armies.4.team="[/b]:cat:\u001b[2J"')
    assert r"[/b]:cat:\x1b[2J" in out
    _, _, err = cli("check", "hundred", "--set", r'rules={"\u001b[2J\nerror: x"=1}')
    assert "\x1b" not in err
    assert len(err.splitlines()) == 1


def test_output_survives_an_ascii_console():
    arguments = "-m", "fracas", "run", "three-on-two", "--set", "armies.0.team=红"
    finished = python(*arguments, PYTHONIOENCODING="ascii")
    assert finished.returncode == 0
    assert r"\u7ea2" in finished.stdout


def test_compiling_is_announced_once_on_stderr(tmp_path):
    script = """
import fracas
from fracas.cli.common import compile_notice
with compile_notice():
    fracas.Terrain.open(2, 2).distances((0, 0))
"""
    cold, warm = (python("-c", script, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2))
    assert (cold.stdout, cold.stderr.count("Compiling"), warm.stderr) == ("", 1, "")


def test_help_imports_nothing_slow():
    imports = python("-X", "importtime", "-m", "fracas", "--help").stderr
    assert "typer" in imports
    assert not any(f" {module}\n" in imports for module in ("numpy", "numba", "pydantic"))


def test_check_lists_every_fault_or_else_the_warnings(cli):
    status, _, err = cli("check", "spears", "--set", "rules.cpa=1", "--set", "armies.1.unit=kniht")
    assert (status, err.count("error: spears: "), err.count("did you mean")) == (2, 2, 2)
    status, out, err = cli("check", "hundred", "--set", "units.soldier.armor=10")
    assert (status, err.count("warning: hundred: units.soldier.damage: ")) == (0, 1)
    assert "warnings: 1" in out


def test_scenarios_schema_and_version(cli):
    first_words = {line.split()[0] for line in cli("scenarios")[1].splitlines()}
    assert first_words >= set(builtin_names())
    assert "armies" in json.loads(cli("schema")[1])["properties"]
    assert cli("--version") == (0, f"fracas {version('fracas')}\n", "")
