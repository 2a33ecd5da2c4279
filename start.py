"""Set fracas up in ./.venv, then run it: `python start.py run hundred`, `python start.py test`.

`test` passes further arguments to pytest. Anything else is a command line for `fracas`.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = {
    "test": "[test,view,dask,rl]",
    "play": "[view]",
    "render": "[view]",
    "sweep": "[sweep]",
    "balance": "[sweep]",
}


def install(extras: str) -> None:
    """Does nothing if these extras were installed from the same pyproject.toml."""
    stamp, project = VENV / f"installed{extras}", (ROOT / "pyproject.toml").read_bytes()
    if stamp.is_file() and stamp.read_bytes() == project:
        return
    print(f"Installing fracas{extras} into {VENV}", file=sys.stderr)
    if not any(VENV.glob("installed*")):
        venv.create(VENV, with_pip=True)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"]
    if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
        sys.exit("pip could not install fracas.")
    stamp.write_bytes(project)


def main(command: str = "--help", *arguments: str) -> int:
    install(EXTRAS.get(command, ""))
    if command == "test":
        return subprocess.call([PYTHON, "-m", "pytest", *arguments], cwd=ROOT)
    return subprocess.call([PYTHON, "-m", "fracas", command, *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
