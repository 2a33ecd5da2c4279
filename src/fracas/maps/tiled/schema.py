"""The fields of Tiled's files that bear on walls, under the names that its JSON format uses."""

import reprlib
from functools import cached_property
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

Item = TypeVar("Item")
Many = Annotated[list[Item], Field(fail_fast=True)]  # One fault is all that gets reported.

_FARTHEST = 10**9  # Beyond any real map, and far short of overflow.
Number = Annotated[float, Field(ge=-_FARTHEST, le=_FARTHEST, allow_inf_nan=False)]
Whole = Annotated[int, Field(ge=-_FARTHEST, le=_FARTHEST)]
Count = Annotated[int, Field(ge=0, le=_FARTHEST)]
Size = Annotated[int, Field(ge=1, le=_FARTHEST)]
Word = Annotated[str, AfterValidator(str.lower)]
Class = Annotated[str, Field(validation_alias=AliasChoices("class", "type"))]  # Renamed in 1.9.

_TRUE = ("true", "yes", "1", "1.0")
GID_MASK = 0x0FFFFFFF  # The top four bits of a global tile id flip and turn the tile.


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, defer_build=True)

    @classmethod
    def checked(cls, fields: Any) -> Self:
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            fault = error.errors()[0]
            key = ".".join(map(str, fault["loc"])) or cls.__name__.lower()
            if fault["type"] == "missing":
                raise ValueError(f"{key} is missing") from None
            raise ValueError(f"{key} is {reprlib.repr(fault['input'])}. {fault['msg']}") from None


class Point(Part):
    x: Number = 0
    y: Number = 0


class Property(Part):
    name: str
    value: Any = None


def _listed(properties: Any) -> Any:
    """Before Tiled 1.2, JSON held properties as a mapping."""
    if isinstance(properties, dict):
        return [{"name": name, "value": value} for name, value in properties.items()]
    return properties


class Tile(Part):
    id: Count = 0
    kind: Class = ""
    properties: Annotated[Many[Property], BeforeValidator(_listed)] = Field(default_factory=list)
    imagewidth: Count = 0
    imageheight: Count = 0

    @cached_property
    def true_properties(self) -> set[str]:
        """Old maps have no types, so a true property may be a word or a number."""
        return {each.name for each in self.properties if str(each.value).lower() in _TRUE}


class Tileset(Part):
    tilewidth: Count = 0
    tileheight: Count = 0
    tileoffset: Point | None = None
    objectalignment: Word = "unspecified"
    tiles: Many[Tile] = Field(default_factory=list)

    @cached_property
    def tiles_by_id(self) -> dict[int, Tile]:
        """Only tiles with something to say are listed."""
        return {tile.id: tile for tile in self.tiles}

    @model_validator(mode="before")
    @classmethod
    def _list_tiles(cls, fields: Any) -> Any:
        """Before Tiled 1.2, JSON held tiles and their properties in two mappings by id."""
        match fields:
            case {"tiles": list()}:
                return fields
            case {"tiles": _} | {"tileproperties": _}:
                tiles, properties = fields.get("tiles", {}), fields.get("tileproperties", {})
                try:
                    listed = [
                        {**tiles.get(key, {}), "id": key, "properties": properties.get(key, [])}
                        for key in tiles | properties
                    ]
                except (TypeError, AttributeError):
                    raise ValueError("tiles must be a list, or a mapping by id") from None
                return fields | {"tiles": listed}
        return fields


class TilesetLink(Part):
    """A tileset as a map lists it. With no `source`, the tileset's own fields stand beside."""

    firstgid: Size = 1
    source: str = ""


class Object(Part):
    name: str = ""
    kind: Class = ""
    template: str = ""
    gid: int = 0
    x: Number = 0
    y: Number = 0
    width: Number = 0
    height: Number = 0
    rotation: Number = 0
    ellipse: bool = False
    point: bool = False
    polygon: Many[Point] | None = None
    polyline: Many[Point] | None = None


class Template(Part):
    object: Object
    tileset: TilesetLink | None = None


class Chunk(Part):
    x: Whole = 0
    y: Whole = 0
    width: Size
    height: Size
    data: Any


class Layer(Part):
    """Layers and objects within are checked one by one, so that limits and names apply."""

    type: Literal["tilelayer", "objectgroup", "group", "imagelayer"]
    name: str = ""
    kind: str = Field("", validation_alias="class")
    offsetx: Number = 0
    offsety: Number = 0
    width: Count = 0
    height: Count = 0
    encoding: Word = "csv"
    compression: Word = ""
    data: Any = None
    chunks: Many[Chunk] | None = None
    objects: list[Any] = Field(default_factory=list)
    layers: list[Any] = Field(default_factory=list)


class Map(Part):
    layers: list[Any]
    orientation: Word = "orthogonal"
    infinite: bool = False
    width: Count
    height: Count
    tilewidth: Size
    tileheight: Size
    tilesets: list[Any] = Field(default_factory=list)
