"""Other people's files, which live beside the checkout and not in it."""

from pathlib import Path

import pytest

_SHARED = Path(__file__).resolve().parents[2] / "shared"


def shared(relative_path: str) -> Path:
    """The path of a file under ../shared. Skips the test where the file is absent."""
    path = _SHARED / relative_path
    if not path.exists():
        pytest.skip(f"needs ../shared/{relative_path}, which is not part of the project")
    return path
