"""What a user names as wall or as water in a Tiled map. Authors share no convention for either."""

import reprlib
from collections.abc import Iterable
from typing import NamedTuple, Self

Names = str | Iterable[str] | None


class Marks(NamedTuple):
    ground: str  # "wall" or "water", as in the names of the arguments.
    layers: list[str]
    properties: list[str]
    objects: list[str]

    @classmethod
    def checked(cls, ground: str, layers: Names, properties: Names, objects: Names) -> Self:
        return cls(
            ground,
            _names(f"{ground}_layers", layers),
            _names(f"{ground}_property", properties),
            _names(f"{ground}_objects", objects),
        )

    def __bool__(self) -> bool:
        return bool(self.layers or self.properties or self.objects)


def _names(argument: str, value: Names) -> list[str]:
    if value is None:
        return []
    names = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not all(isinstance(name, str) and name for name in names):
        raise ValueError(f"{argument} must be a name or a list of names, not {reprlib.repr(value)}")
    return names
