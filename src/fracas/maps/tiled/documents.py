"""Open a map and the files that it refers to, each in either of Tiled's two formats."""

import json
import re
from pathlib import Path
from typing import TypeVar, cast

from fracas import limits
from fracas.maps.files import Allowance, Files, blame
from fracas.maps.tiled.schema import Part
from fracas.maps.tiled.tmx import parse_xml

Document = TypeVar("Document", bound=Part)

_XML_SUFFIXES = (".tmx", ".tsx", ".tx", ".xml")
_POLYGON = re.compile(r"<poly[^<]*")  # Each of its points weighs as much as a tag.
TOO_DEEP = f"past the limit of {limits.MAP_NESTING} levels of nesting"


class Documents:
    """The files of one map. Each is read once, and all share the limits."""

    def __init__(self) -> None:
        self._files = Files()
        self._nodes = Allowance(limits.MAP_NODES, "XML tags or JSON brackets")
        self._linked: dict[tuple[Path, type], Part] = {}

    def read(self, path: Path, model: type[Document]) -> Document:
        text, expected = self._files.read(path), model.__name__.lower()
        try:
            if path.suffix.lower() in _XML_SUFFIXES:
                self._nodes.spend(text.count("<"))
                self._nodes.spend(sum(tag[0].count(",") for tag in _POLYGON.finditer(text)))
                return model.checked(parse_xml(text, expected))
            self._nodes.spend(text.count("{") + text.count("["))
            return model.checked(_parse_json(text, expected))
        except RecursionError:
            raise ValueError(TOO_DEEP) from None

    def linked(self, path: Path, model: type[Document]) -> Document:
        """A tileset or a template, which many objects may ask for."""
        if (path, model) not in self._linked:
            with blame(f"{model.__name__.lower()} {path}"):
                self._linked[path, model] = self.read(path, model)
        return cast(Document, self._linked[path, model])


def beside(file: Path, source: str) -> Path:
    """Where a reference in `file` leads."""
    return file.parent / source.replace("\\", "/")


def _parse_json(text: str, expected: str) -> object:
    try:
        fields = json.loads(text)
    except ValueError as error:
        raise ValueError(f"not valid JSON: {error}") from None
    if not isinstance(fields, dict) or fields.get("type", expected) != expected:
        raise ValueError(f"not a Tiled {expected}")
    return fields
