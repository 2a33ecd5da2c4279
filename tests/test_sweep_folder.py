import json
import shutil
from pathlib import Path

import pytest
from sweeps import DUEL, contents, sorted_lines

from fracas.sweep import load, sweep, write_report

SWEEP = {"scenario": DUEL, "vary": {"units.soldier.solid": [True, False]}, "runs": 4}


@pytest.fixture
def folder(tmp_path):
    sweep(**SWEEP, out=tmp_path / "out")
    return tmp_path / "out"


def carry_on(folder, **changes):
    """Returns how many battles were found done."""
    done = []
    sweep(**SWEEP | changes, out=folder, on_progress=lambda count, _: done.append(count))
    return done[0]


def test_it_carries_on_from_a_file_cut_anywhere(folder):
    whole, lines = (folder / "runs.csv").read_bytes(), sorted_lines(folder)
    row_end = whole.index(b"\n", len(whole) // 2)
    for length in (0, 9, whole.index(b"\n"), row_end - 1, row_end, row_end + 1, len(whole)):
        (folder / "runs.csv").write_bytes(whole[:length])
        (folder / "report.html").unlink()
        assert carry_on(folder) == max(whole[:length].count(b"\n") - 1, 0)
        assert sorted_lines(folder) == lines
        assert "Unfinished" not in (folder / "report.html").read_text(encoding="utf-8")


def test_it_carries_on_from_a_file_that_a_spreadsheet_has_sorted_and_saved(folder):
    header, _, *rows = (folder / "runs.csv").read_text().splitlines()
    saved = "\r\n".join([header, *reversed(rows), ",,,", "", ""]).replace("true", "TRUE")
    (folder / "runs.csv").write_bytes(saved.encode("utf-8-sig"))
    assert carry_on(folder) == 7
    assert load(folder).runs == 8


def test_the_scenario_may_move(folder, tmp_path):
    assert carry_on(folder, scenario=shutil.copy(DUEL, tmp_path / "moved.toml")) == 8


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"runs": 5}, "4 runs"),
        ({"seed": 0}, "seed 5"),
        ({"max_seconds": 9}, "time limit"),
        ({"vary": {"units.soldier.solid": [True]}}, "other keys or values"),
        ({"overrides": {"units.soldier.hp": 99}}, "another scenario"),
    ],
)
def test_another_sweep_is_refused(folder, changes, message):
    before = contents(folder)
    with pytest.raises(ValueError, match=f"different sweep.*{message}"):
        carry_on(folder, **changes)
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("sweep.json", '"version": 1', '"version": 2', "format version 2"),
        ("sweep.json", '"release": "', '"release": "0.0.', "fought by fracas 0.0."),
        ("sweep.json", '"runs": 4', '"runs": []', "cannot be read"),
        ("sweep.json", "{", "", "cannot be read"),
        ("runs.csv", "seed", "notes,seed", "line 1: these are not the columns"),
        ("runs.csv", "true,6", "true,5", "line 3: the seed 5 comes twice"),
        ("runs.csv", "true,6", "true,60", "the seed 60"),
        ("runs.csv", "true,6", "maybe,6", "no point of this sweep"),
        ("runs.csv", "true,6", "6", "cells"),
        ("runs.csv", "victory", "luck", "no reason"),
        ("runs.csv", "\n", "\r", "line 1"),
    ],
)
def test_a_folder_that_cannot_be_trusted_is_left_alone(folder, name, old, new, message):
    (folder / name).write_text((folder / name).read_text().replace(old, new), newline="")
    before = contents(folder)
    with pytest.raises(ValueError, match=message):
        carry_on(folder)
    assert contents(folder) == before


@pytest.mark.parametrize("name", ["runs.csv", "report.html", "sweep.json"])
def test_other_peoples_files_are_not_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(ValueError, match=name):
        carry_on(tmp_path)
    with pytest.raises(ValueError, match="not a folder"):
        carry_on(tmp_path / name)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(name, "mine")]


def test_two_sweeps_cannot_share_a_folder(tmp_path):
    def intrude(done, total):
        with pytest.raises(ValueError, match="still running"):
            carry_on(tmp_path)

    assert sweep(**SWEEP, out=tmp_path, on_progress=intrude).runs == load(tmp_path).runs == 8


@pytest.mark.parametrize("rows", [0, 3])
def test_the_report_on_an_unfinished_sweep_says_so(tmp_path, rows):
    sweep(DUEL, {"armies.0.count": "1,2", "rules.cap": "1,2"}, 2, out=tmp_path)
    lines = (tmp_path / "runs.csv").read_text().splitlines(keepends=True)
    (tmp_path / "runs.csv").write_text("".join(lines[: 1 + rows]))
    write_report(load(tmp_path), tmp_path / "partial.html")
    assert f"Unfinished:</b> {rows} of" in (tmp_path / "partial.html").read_text(encoding="utf-8")


def test_a_folder_of_the_first_format_opens(tmp_path):
    """That folder stands for what users have stored. It must never be written anew."""
    stored = Path(__file__).with_name("sweep_format_1")
    assert json.loads((stored / "sweep.json").read_text())["version"] == 1
    findings = load(stored)
    assert [(tally.values, tally.wins) for tally in findings.tallies] == [
        ({"armies.0.count": 1}, {"red": 0, "blue": 2}),
        ({"armies.0.count": 9}, {"red": 2, "blue": 0}),
    ]
    write_report(findings, tmp_path / "report.html")
