import html
import shlex
import tracemalloc
from collections import Counter
from html.parser import HTMLParser

import numpy as np
import pytest
from sweeps import DUEL, rows_in

import fracas
from fracas.scenario import parse_value
from fracas.sweep import Rate, load, sweep


def test_each_row_is_the_battle_that_its_seed_and_values_give(tmp_path):
    vary = {"armies.0.unit": ["archer", "ogre"], "armies.1.at": "[30,20],[40,8]"}
    small = {"armies.0.budget": 100, "armies.1.budget": 90}
    sweep("arena", vary, 3, overrides=small, seed=7, out=tmp_path)
    rows = rows_in(tmp_path)
    assert Counter(row["seed"] for row in rows) == {"7": 4, "8": 4, "9": 4}
    assert list(rows[0])[:6] == [*vary, "seed", "winner", "reason", "seconds"]
    for row in rows:
        values = {key: parse_value(row[key]) for key in vary}
        battle = fracas.Scenario.load("arena", small | values).start(int(row["seed"]))
        troops = {
            unit: f"{battle.teams[team]}.{battle.kinds[kind].name}"
            for unit, team, kind in zip(
                battle.units.id, battle.units.team, battle.units.kind, strict=True
            )
        }
        expected = Counter()
        while battle.result is None:
            events = battle.step()
            for hit in events.hits:
                expected[f"damage.{troops[hit['attacker']]}"] += hit["damage"]
            expected.update(f"kills.{troops[killer]}" for killer in events.deaths["killer"])
        result = battle.result
        assert (row["winner"] or None, row["reason"]) == (result.winner, result.reason)
        expected["seconds"] = result.seconds
        for team in battle.teams:
            expected[f"survivors.{team}"] = result.survivors[team]
            expected[f"hp_left.{team}"] = result.hp_left[team]
            expected[f"won.{team}"] = int(team == result.winner)
        assert expected.keys() <= row.keys()
        for column in list(row)[5:]:
            assert float(row[column]) == pytest.approx(expected[column], abs=1e-4)


def test_tallies_sum_the_rows(tmp_path):
    mirror = {"armies.0.formation": "line"}
    findings = sweep(DUEL, {"armies.0.count": [4]}, 40, overrides=mirror, out=tmp_path)
    rows = rows_in(tmp_path)

    def mean(column):
        return pytest.approx(np.mean([float(row[column]) for row in rows]))

    for [tally] in (findings.tallies, load(tmp_path).tallies):
        assert (tally.values, tally.runs) == ({"armies.0.count": 4}, 40)
        assert 0 < tally.wins["red"] == sum(row["winner"] == "red" for row in rows) < 40
        assert tally.undecided == sum(not row["winner"] for row in rows)
        assert tally.seconds == mean("seconds")
        assert tally.longest == max(float(row["seconds"]) for row in rows)
        assert tally.survivors["blue"] == mean("survivors.blue")
        assert tally.hp_left["red"] == mean("hp_left.red")
        assert tally.damage["red", "soldier"] == mean("damage.red.soldier")
        assert tally.kills["blue", "soldier"] == mean("kills.blue.soldier")


def test_allies_win_together_and_a_timeout_has_no_winner():
    allies = {"alliances": [["red", "blue"]]}
    [tally] = sweep("three-sides", runs=2, overrides=allies).tallies
    assert tally.wins["red"] == tally.wins["blue"] == 2
    [tally] = sweep(DUEL, runs=2, max_seconds=1).tallies
    assert (tally.reasons, sum(tally.wins.values())) == ({"timeout": 2}, 0)


@pytest.mark.parametrize(("wins", "runs"), [(0, 10), (1, 3), (81, 263), (50, 50)])
def test_wilson_bounds_are_the_rates_that_the_score_test_just_accepts(wins, runs):
    rates = np.linspace(0, 1, 100_001)
    accepted = rates[(wins / runs - rates) ** 2 <= 1.959964**2 * rates * (1 - rates) / runs]
    assert Rate.of(wins, runs) == pytest.approx((wins / runs, *accepted[[0, -1]]), abs=2e-5)


def test_nearly_always_is_not_shown_as_always():
    shown = [Rate.of(wins, 1000).percent for wins in (0, 1, 999, 1000)]
    assert shown == ["0%", "1%", "99%", "100%"]


@pytest.mark.parametrize(
    ("key", "given", "values"),
    [
        ("armies.0.count", "5..8", [5, 6, 7, 8]),
        ("armies.0.count", " 1, 10 .. 31:10 ", [1, 10, 20, 30]),
        ("armies.0.count", np.arange(1, 3), [1, 2]),
        ("armies.0.facing", "-1..0,west", [-1, 0, "west"]),
        ("units.soldier.accuracy", "0.1..0.3:0.1", [0.1, 0.2, 0.3]),
        ("units.soldier.accuracy", "0.0..1.0", [tenths / 10 for tenths in range(11)]),
        ("units.soldier.solid", "TRUE,false", [True, False]),
        ("units.soldier.loot", "{a=1,b=2},{}", [{"a": 1, "b": 2}, {}]),
        ("rules.cap", [1, None], [1, "none"]),
        ("armies.0.team", 'king\'s,queen\'s,"a,b","1"', ["king's", "queen's", "a,b", "1"]),
        ("armies.0.team", ["true", " x", "a\nb", "'"], ["true", " x", "a\nb", "'"]),
        ("map.size", [(40, 20), (50, 30)], [[40, 20], [50, 30]]),
    ],
)
def test_values_reach_the_folder_and_come_back(tmp_path, key, given, values):
    sweep(DUEL, {key: given}, 1, max_seconds=0, out=tmp_path)
    assert [tally.values[key] for tally in load(tmp_path).tallies] == values


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"vary": {"armies.0.cuont": [1]}}, "did you mean 'count'"),
        ({"vary": {"armies.0.count": [1, -1]}}, "armies.0.count"),
        ({"vary": {"armies.0.count": [1, 5000]}}, "fit"),
        ({"vary": {"armies.0.count": []}}, "from 1 to"),
        ({"vary": {"armies.0.count": 5}}, "list of values"),
        ({"vary": {"armies.0.count": [object()]}}, "cannot hold"),
        ({"vary": {"armies.0.count": "1,,2"}}, "neither"),
        ({"vary": {"armies.0.count": "1..x"}}, "neither"),
        ({"vary": {"armies.0.count": "9..1"}}, "must rise"),
        ({"vary": {"armies.0.count": "1..9:0"}}, "must rise"),
        ({"vary": {"armies.0.count": "1..1e30"}}, "10,000"),
        ({"vary": {"armies.0.count": "1..200", "armies.1.count": "1..200"}}, "40,000 points"),
        ({"vary": {"armies.0.count": "1,1.0"}}, "same scenario"),
        ({"vary": {"armies.0.count": "1,2", "armies.0.budget": "50"}}, "same scenario"),
        ({"vary": {"Seed": "1..3"}}, "seed cannot be varied"),
        ({"vary": ["armies.0.count"]}, "vary must map"),
        ({"runs": 0}, "runs"),
        ({"seed": -1}, "seed"),
        ({"workers": 0}, "workers"),
        ({"executor": 2}, "executor"),
        ({"max_seconds": float("nan")}, "max_seconds"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(tmp_path, arguments, message):
    with pytest.raises(ValueError, match=message):
        sweep(DUEL, out=tmp_path / "out", **arguments)
    assert not (tmp_path / "out").exists()


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.names, self.attributes = Counter(), set()
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.names[tag] += 1
        self.attributes |= {name for name, _ in attributes}


@pytest.mark.parametrize(
    "name",
    ["=1+1", "+x", "-x", "@x", " =x", "\t=x", "<script>x</script>", '"><img src=x>', "{{1}}"],
)
def test_names_stay_text(tmp_path, name):
    overrides = {"units": {name: {"cost": 10}}, "armies.0.team": name}
    overrides |= {"armies.0.unit": name, "armies.1.unit": name}
    vary = {"armies.1.team": [name + "2"], "armies.0.count": [9]}
    findings = sweep(DUEL, vary, 2, overrides=overrides, out=tmp_path)
    assert findings.tallies[0].wins[name] == load(tmp_path).tallies[0].wins[name] == 2
    for row in rows_in(tmp_path):
        assert name.strip() in row["winner"]
        assert not any(cell.strip().startswith(tuple("=+-@")) for cell in [*row, *row.values()])
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    tags = Tags(page)
    assert name in html.unescape(page)
    assert not {"script", "img", "link"} & tags.names.keys()
    assert not {"src", "href"} & tags.attributes
    command = html.unescape(page.partition("<pre>")[2].partition("</pre>")[0])
    settings = dict(word.split("=", 1) for word in shlex.split(command)[6::2])
    assert parse_value(settings["armies.0.team"]) == name


@pytest.mark.parametrize(
    ("keys", "charts", "heat_maps"), [(0, 0, 0), (1, 1, 0), (2, 2, 1), (3, 4, 2)]
)
def test_the_report_draws_every_point(tmp_path, keys, charts, heat_maps):
    vary = dict.fromkeys(["armies.0.count", "armies.1.count", "rules.cap"][:keys], "1,2")
    sweep(DUEL, vary, 2, out=tmp_path)
    tags = Tags((tmp_path / "report.html").read_text(encoding="utf-8")).names
    assert (tags["svg"], tags["circle"], tags["h3"]) == (charts, 4 * charts, heat_maps)


def test_a_matrix_has_the_first_key_down():
    [matrix] = sweep(DUEL, {"armies.0.count": "1,9", "armies.1.count": "4,20"}, 2).matrices()
    wins = {row: [tally.wins[matrix.team] for tally in line] for row, line in matrix.rows.items()}
    assert (matrix.columns, wins) == (("4", "20"), {"1": [0, 0], "9": [2, 0]})


def test_a_sweep_of_a_billion_runs_plans_only_what_it_needs(tmp_path):
    def stop(done, total):
        if done:
            raise KeyboardInterrupt

    sweep(DUEL, runs=1)
    tracemalloc.start()
    with pytest.raises(KeyboardInterrupt):
        sweep(DUEL, runs=10**9, out=tmp_path, on_progress=stop)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10e6
