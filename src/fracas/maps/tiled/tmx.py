"""Recast Tiled's XML files in the shape of its JSON ones, so that one schema serves both."""

from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

Fields = dict[str, Any]

_LAYERS = ("layer", "objectgroup", "group", "imagelayer")


def parse_xml(text: str, expected: str) -> Fields:
    """The fields of a file whose root is `expected`: "map", "tileset" or "template"."""
    builder = TreeBuilder()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.StartDoctypeDeclHandler = _refuse_declarations
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        raise ValueError(f"not well-formed XML: {error}") from None
    root = builder.close()
    if root.tag != expected:
        raise ValueError(f"expected a Tiled <{expected}>, but found <{root.tag}>")
    return {"map": _map, "tileset": _tileset, "template": _template}[expected](root)


def _refuse_declarations(_name: str, _system: object, _public: object, has_subset: int) -> None:
    """Old maps name a DTD, which is harmless. Entities of their own could swell to gigabytes."""
    if has_subset:
        raise ValueError("XML entities and other declarations in a DOCTYPE are not allowed")


def _map(element: Element) -> Fields:
    tilesets = [_tileset(child) for child in element.findall("tileset")]
    return {**element.attrib, "tilesets": tilesets, "layers": _layers(element)}


def _template(element: Element) -> Fields:
    parts = {"object": _object, "tileset": _tileset}
    return {child.tag: parts[child.tag](child) for child in element if child.tag in parts}


def _tileset(element: Element) -> Fields:
    offset = element.find("tileoffset")
    return {
        **element.attrib,
        "tileoffset": None if offset is None else offset.attrib,
        "tiles": [_tile(child) for child in element.findall("tile")],
    }


def _tile(element: Element) -> Fields:
    properties = [child.attrib for child in element.findall("properties/property")]
    fields: Fields = {**element.attrib, "properties": properties}
    for image in element.findall("image"):
        fields.update(imagewidth=image.get("width", 0), imageheight=image.get("height", 0))
    return fields


def _layers(parent: Element) -> list[Fields]:
    return [_layer(child) for child in parent if child.tag in _LAYERS]


def _layer(element: Element) -> Fields:
    fields: Fields = {
        **element.attrib,
        "type": "tilelayer" if element.tag == "layer" else element.tag,
        "layers": _layers(element),
        "objects": [_object(child) for child in element.findall("object")],
    }
    for data in element.findall("data"):
        fields.update(data.attrib)
        if chunks := data.findall("chunk"):
            fields["chunks"] = [{**chunk.attrib, "data": _tile_ids(chunk)} for chunk in chunks]
        else:
            fields["data"] = _tile_ids(data)
    return fields


def _tile_ids(element: Element) -> str:
    """The encoded text. The oldest encoding, an element for each tile, becomes CSV."""
    if tiles := element.findall("tile"):
        return ",".join(tile.get("gid", "0") for tile in tiles)
    return (element.text or "").strip()


def _object(element: Element) -> Fields:
    fields: Fields = {**element.attrib}
    for shape in element:
        if shape.tag in ("ellipse", "point"):
            fields[shape.tag] = True
        elif shape.tag in ("polygon", "polyline"):
            pairs = (pair.partition(",") for pair in shape.get("points", "").split())
            fields[shape.tag] = [{"x": x, "y": y} for x, _, y in pairs]
    return fields
