"""Bring the built-in scenarios, the report's templates and the version into a frozen game.

The names that fracas imports lazily need no list: PyInstaller follows those for type checkers.
"""

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

datas = collect_data_files("fracas", includes=["**/*.toml", "**/*.html"]) + copy_metadata("fracas")
