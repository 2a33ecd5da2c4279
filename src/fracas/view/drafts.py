"""Write a file so that a failure, or Ctrl-C, leaves any old one whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

PathName = str | os.PathLike[str]


@contextmanager
def draft_of(path: PathName, *suffixes: str) -> Iterator[Path]:
    """A path to write to, whose file becomes `path` when the block ends well."""
    target, suffix = Path(path).resolve(), Path(path).suffix.lower()
    if suffix not in suffixes:
        raise ValueError(f"{path}: the name must end in {' or '.join(suffixes)}")
    if not target.parent.is_dir():
        raise ValueError(f"{path}: there is no such folder to write in")
    if target.is_dir():
        raise ValueError(f"{path} is a folder")
    with TemporaryDirectory(dir=target.parent, prefix=".fracas-") as folder:
        draft = Path(folder, f"draft{suffix}")
        yield draft
        draft.replace(target)
