"""Set fracas up in ./.venv, then run it: `python start.py run hundred`, `python start.py test`.

`test` passes further arguments to pytest. Anything else is a command line for `fracas`.
"""

import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = {
    # PettingZoo refuses to be installed on Python 3.15, where its tests are skipped.
    "test": "[test,view,dask,rl]" if sys.version_info < (3, 15) else "[test,view,dask]",
    "play": "[view]",
    "render": "[view]",
    "sweep": "[sweep]",
    "balance": "[sweep]",
}


def install(extras: str) -> None:
    """Does nothing if these extras were installed from the same folder and pyproject.toml."""
    stamp = VENV / f"installed{extras}"
    project = bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if stamp.is_file() and stamp.read_bytes() == project:
        return
    print(f"Installing fracas{extras} into {VENV}", file=sys.stderr)
    if not any(VENV.glob("installed*")) and subprocess.call([sys.executable, "-m", "venv", VENV]):
        sys.exit(f"Python could not create {VENV}.")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".{extras}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("pip could not install fracas.")
    stamp.write_bytes(project)


def main(command: str = "--help", *arguments: str) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  # Before a venv is made with the wrong Python.
        sys.exit(f"fracas needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    install(EXTRAS.get(command, ""))
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the child too; let it tidy up.
    if command == "test":
        return subprocess.call([PYTHON, "-m", "pytest", *arguments], cwd=ROOT)
    return subprocess.call([PYTHON, "-m", "fracas", command, *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
