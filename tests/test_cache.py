"""The kernel cache, tried with a tiny kernel in a copy of the package."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fracas

PACKAGE = Path(fracas.__file__).parent
MODULES = {
    "toy/__init__.py": "",
    "toy/constants.py": "BASE = 100",
    "toy/unused.py": "OTHER = 1",
    "toy/callee.py": """
from fracas.jit import helper
from fracas.toy import (
    constants,
)

@helper
def raised(number):
    return constants.BASE + number
""",
    "toy/caller.py": """
from fracas.jit import kernel
from fracas.toy.callee import raised

@kernel
def answer(number):
    return raised(number)
""",
}
PROGRAM = """
from fracas.toy.caller import answer
print(answer(1), "loaded" if answer.stats.cache_hits else "compiled")
"""


@pytest.fixture
def package(tmp_path):
    copy = shutil.copytree(PACKAGE, tmp_path / "fracas", ignore=shutil.ignore_patterns("__py*"))
    (copy / "toy").mkdir()
    for name, source in MODULES.items():
        (copy / name).write_text(source, encoding="utf-8")
    return copy


def run(package, before="", **environment):
    inherited = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    command = [sys.executable, "-B", "-c", before + PROGRAM]
    return subprocess.check_output(
        command, cwd=package.parent, env=inherited | environment, text=True
    ).strip()


def edit(file, old, new):
    file.write_text(file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def test_only_an_edit_to_what_a_kernel_uses_compiles_it_again(package):
    assert run(package) == "101 compiled"
    edit(package / "toy/unused.py", "1", "2")
    assert run(package) == "101 loaded"
    edit(package / "toy/callee.py", "+", "-")
    assert run(package) == "99 compiled"
    edit(package / "toy/constants.py", "100", "200")
    assert run(package) == "199 compiled"


def test_an_upgrade_that_was_killed_between_index_and_code_runs_nothing_stale(package):
    run(package)
    (code,) = package.rglob("*.nbc")
    stale = code.read_bytes()
    edit(package / "toy/constants.py", "100", "200")
    run(package)
    code.write_bytes(stale)
    assert run(package) == "201 compiled"


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_file_that_was_cut_short_is_replaced(package, pattern):
    run(package)
    (file,) = package.rglob(pattern)
    os.truncate(file, 40)
    assert [run(package), run(package)] == ["101 compiled", "101 loaded"]


def test_a_full_disk(package):
    pytest.importorskip("resource")
    no_room = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert run(package, no_room) == "101 compiled"
    assert not list(package.rglob("*.nb*"))


@pytest.mark.skipif(os.name == "nt", reason="no variable moves the user's cache there")
def test_a_read_only_install_uses_the_users_cache_or_else_none(package, tmp_path):
    blocked = package / "toy/__pycache__"
    blocked.touch()  # A file in the folder's place stops root too, as modes do not.
    for home, second in ((tmp_path, "101 loaded"), (blocked, "101 compiled")):
        user = {"HOME": str(home), "XDG_CACHE_HOME": str(home)}
        assert [run(package, **user), run(package, **user)] == ["101 compiled", second]


def test_compiled_code_imports_only_in_ways_that_the_cache_follows():
    unfollowed = []
    for file in PACKAGE.rglob("*.py"):
        source = file.read_text(encoding="utf-8")
        if "\n@kernel" not in source and "\n@helper" not in source:
            continue
        for node in ast.parse(source).body:
            if isinstance(node, ast.Import):
                unfollowed += [(file, name.name) for name in node.names if "fracas" in name.name]
            elif isinstance(node, ast.ImportFrom):
                # Of the names that fracas imports lazily, this alone can be compiled in.
                lazy = node.module == "fracas" and "State" in [name.name for name in node.names]
                unfollowed += [(file, ast.unparse(node))] if node.level or lazy else []
    assert unfollowed == []


def test_a_new_member_of_a_bundle_compiles_its_kernels_again(package):
    """Also those in modules that do not import the bundle."""
    (package / "toy/reader.py").write_text(
        "from fracas.jit import kernel\n@kernel\ndef last(bundle):\n    return bundle.last[0]\n"
    )
    program = """
from fracas.jit.bundle import Bundle
from fracas.toy.reader import last
class Toy(Bundle):
    LAYOUT = dict.fromkeys({names}, ("i8", 1))
toy = Toy()
toy.first, toy.last = [1], [2]
print(last(toy))
"""
    for names in (["first", "last"], ["last", "first"]):
        assert run(package, program.format(names=names)).split()[0] == "2"
