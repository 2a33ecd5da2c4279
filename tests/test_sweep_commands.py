import pytest
from sweeps import DUEL, rows_in
from test_cli import python


def test_two_keys_print_intervals_and_a_matrix(cli, tmp_path):
    options = "--vary armies.0.count=1,9 --vary armies.1.count=4..20:16 --runs 5 --workers 1"
    status, out, _ = cli("sweep", str(DUEL), *options.split(), "--out", str(tmp_path))
    lines = [line.split() for line in out.splitlines()]
    assert status == 0
    assert ["9", "4", "100%", "(56-100)", "0%", "(0-44)", "0", "5"] in lines
    assert lines[-2:] == [["1", "0%", "0%"], ["9", "100%", "0%"]]
    assert len(rows_in(tmp_path)) == 20


def test_names_cannot_command_the_terminal(cli):
    options = "--vary", r'armies.0.team="[red]\u001b"', "--runs", "1", "--workers", "1"
    status, out, errors = cli("sweep", str(DUEL), *options)
    assert (status, "\x1b" in out) == (0, False)
    assert r"[red]\x1b" in out
    assert "Nothing was saved" in errors


@pytest.mark.parametrize(("between", "verdict"), [("1..9", "Even at"), ("9..12", "No even point")])
def test_balance_ends_with_its_verdict(cli, between, verdict):
    options = f"--vary armies.0.count={between} --runs 200 --workers 1"
    status, out, _ = cli("balance", str(DUEL), *options.split())
    assert status == 0
    assert out.splitlines()[-1].startswith(verdict)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("sweep hundred --vary armies.0.count", "KEY=VALUES"),
        ("sweep hundred --vary rules.cap=1 --vary rules.cap=2", "twice"),
        ("sweep hundred --vary rules.cpa=1,2", "did you mean 'cap'"),
        ("balance hundred --vary rules.cap=1..3 --vary armies.0.count=1..3", "one --vary"),
    ],
)
def test_bad_input(cli, command, message):
    status, out, errors = cli(*command.split())
    assert (status, out) == (2, "")
    assert message in errors


@pytest.mark.parametrize(("module", "extra"), [("jinja2", "sweep"), ("distributed", "dask")])
def test_without_the_extra_it_says_what_to_install(module, extra):
    program = f"import sys; sys.modules['{module}'] = None; import fracas.cli; fracas.cli.main()"
    done = python("-c", program, "sweep", "hundred", "--scheduler", "")
    assert done.returncode == 2
    assert f'pip install ".[{extra}]"' in done.stderr
