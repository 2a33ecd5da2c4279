"""A map as flat lists of tile layers and objects, with groups, tilesets and templates resolved."""

from bisect import bisect_right
from pathlib import Path
from typing import Any, NamedTuple

from fracas import limits
from fracas.maps.files import Allowance, blame
from fracas.maps.tiled.documents import TOO_DEEP, Documents, beside
from fracas.maps.tiled.schema import (
    GID_MASK,
    Chunk,
    Layer,
    Map,
    Object,
    Template,
    Tile,
    Tileset,
    TilesetLink,
)


class TileLayer(NamedTuple):
    path: tuple[str, ...]  # The names of the groups that it is in, then its own.
    fields: Layer
    chunks: list[Chunk]  # A finite map's layer is one chunk.

    @property
    def full_name(self) -> str:
        return "/".join(self.path)


class Picture(NamedTuple):
    """The tile that a tile object shows."""

    tileset: Tileset
    tile: Tile


class MapObject(NamedTuple):
    fields: Object
    layer: Layer
    offset: tuple[float, float]  # Of its layer and the groups round that, in pixels.
    picture: Picture | None

    @property
    def kind(self) -> str:
        return self.fields.kind or (self.picture.tile.kind if self.picture else "")


class Contents:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._documents = Documents()
        self._parts = Allowance(limits.MAP_OBJECTS, "objects, layers and tilesets")
        self.map = self._documents.read(path, Map)
        if self.map.orientation not in ("orthogonal", "isometric"):
            raise ValueError(
                f"{self.map.orientation} maps are not supported, only orthogonal and isometric ones"
            )
        self.tilesets = self._tilesets()  # With the first global id of each, in rising order.
        self.layers: list[TileLayer] = []
        self.objects: list[MapObject] = []
        self._gather(self.map.layers, (), (0, 0))

    def _tilesets(self) -> list[tuple[int, Tileset]]:
        self._parts.spend(len(self.map.tilesets))
        described = Allowance(limits.MAP_NODES, "tiles described")  # One file may come many times.
        tilesets = []
        for fields in self.map.tilesets:
            link = TilesetLink.checked(fields)
            tileset = self._tileset(self._path, link) if link.source else Tileset.checked(fields)
            described.spend(len(tileset.tiles))
            tilesets.append((link.firstgid, tileset))
        return sorted(tilesets, key=_first_gid)

    def _tileset(self, linked_from: Path, link: TilesetLink) -> Tileset:
        return self._documents.linked(beside(linked_from, link.source), Tileset)

    def _gather(self, layers: list[Any], groups: tuple[str, ...], at: tuple[float, float]) -> None:
        if len(groups) > limits.MAP_NESTING:
            raise ValueError(TOO_DEEP)
        self._parts.spend(len(layers))
        for fields in layers:
            with blame(_label("layer", fields)):
                layer = Layer.checked(fields)
                path, offset = (*groups, layer.name), (at[0] + layer.offsetx, at[1] + layer.offsety)
                if layer.type == "tilelayer":
                    self.layers.append(TileLayer(path, layer, self._chunks(layer)))
                self._parts.spend(len(layer.objects))
                self.objects += [self._object(each, layer, offset) for each in layer.objects]
            if layer.type == "group":
                self._gather(layer.layers, path, offset)

    def _chunks(self, layer: Layer) -> list[Chunk]:
        if layer.chunks is not None or (self.map.infinite and not layer.data):
            return layer.chunks or []
        width, height = layer.width or self.map.width, layer.height or self.map.height
        return [Chunk.checked({"width": width, "height": height, "data": layer.data})]

    def _object(self, fields: Any, layer: Layer, offset: tuple[float, float]) -> MapObject:
        with blame(_label("object", fields)):
            own = Object.checked(fields)
            picture = _picture(own.gid, self.tilesets)
            if not own.template:
                return MapObject(own, layer, offset, picture)
            file = beside(self._path, own.template)
            template = self._documents.linked(file, Template)
            if not picture and (link := template.tileset):  # A template numbers tiles its own way.
                picture = _picture(
                    template.object.gid, [(link.firstgid, self._tileset(file, link))]
                )
            overrides = {name: getattr(own, name) for name in own.model_fields_set}
            return MapObject(template.object.model_copy(update=overrides), layer, offset, picture)


def _picture(gid: int, tilesets: list[tuple[int, Tileset]]) -> Picture | None:
    gid &= GID_MASK
    if not gid:
        return None
    index = bisect_right(tilesets, gid, key=_first_gid) - 1
    if index < 0:
        raise ValueError(f"gid {gid} is in no tileset")
    first_gid, tileset = tilesets[index]
    return Picture(tileset, tileset.tiles_by_id.get(gid - first_gid) or Tile())


def _first_gid(entry: tuple[int, Tileset]) -> int:
    return entry[0]


def _label(noun: str, fields: Any) -> str:
    """What to call a layer or an object whose fields are not checked yet."""
    name = isinstance(fields, dict) and (fields.get("name") or fields.get("id"))
    return f"{noun} {name!r}" if name and isinstance(name, str | int) else noun
