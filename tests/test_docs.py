"""The manual's code runs, its links lead somewhere, and it leaves no public name out."""

import re
from pathlib import Path

import pytest

import fracas

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
pages = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pages
def test_the_code_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    blocks = re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)
    if any("fracas.env" in block for block in blocks):
        pytest.importorskip("pettingzoo")
    exec(compile("\n".join(blocks), page.name, "exec"), {"__name__": "__main__"})


@pages
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_api_page_has_every_public_name():
    text = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    battle = fracas.Battle(fracas.Terrain.open(1, 1))
    owners = (battle, battle.units, battle.loot, battle.projectiles, battle.terrain, fracas.Replay)
    names = {*fracas.__all__, *(name for owner in owners for name in dir(owner))}
    missing = [name for name in names if name[0] != "_" and not re.search(rf"[`.]{name}\b", text)]
    assert missing == []
