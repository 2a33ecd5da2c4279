"""What a kind of soldier can do. Each field is described once, for errors and for the manual."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY
from typing import TYPE_CHECKING, Annotated, Any, Generic, Literal, TypeVar

import numpy as np
from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    field_validator,
    model_validator,
)
from pydantic.dataclasses import dataclass
from pydantic_core import ArgsKwargs

from fracas import limits

STRICT = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)
NOTHING = "nothing"  # In a loot table, the entry that drops no item.


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def _one_or_many(value: Any) -> Any:
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)  # A set's order changes from one process to the next.
    return [value] if isinstance(value, str | Mapping) else value


def _none_in_any_case(value: Any) -> Any:
    return "none" if isinstance(value, str) and value.lower() == "none" else _plain(value)


def _check_cap(value: Any) -> Any:
    if value not in (None, "none") and (type(value) is not int or value < 1):
        raise ValueError('should be a whole number from 1 up, or "none"')
    return value


def _check_table(weights: dict[str, float]) -> dict[str, float]:
    if not any(weights.values()):
        raise ValueError("a loot table needs a weight above 0")
    return weights


Number = Annotated[float, Field(strict=True)]
Whole = Annotated[int, Field(strict=True), BeforeValidator(_plain)]
Flag = Annotated[bool, Field(strict=True), BeforeValidator(_plain)]
Name = Annotated[str, Field(strict=True, min_length=1, max_length=limits.NAME)]
Names = Annotated[tuple[Name, ...], BeforeValidator(_one_or_many)]
Amount = Annotated[Number, Field(ge=0, le=limits.AMOUNT)]
Distance = Annotated[Number, Field(ge=0, le=limits.DISTANCE)]
Cap = Annotated[
    int | Literal["none"] | None, BeforeValidator(_check_cap), BeforeValidator(_none_in_any_case)
]
LootTable = Annotated[dict[Name, Amount], AfterValidator(_check_table)]

if TYPE_CHECKING:
    Given = TypeVar("Given")
    Kept = TypeVar("Kept")

    class Converted(Generic[Given, Kept]):
        """Tells a type checker that a field is given as one type and read as another."""

        def __get__(self, instance: object, owner: object) -> Kept: ...
        def __set__(self, instance: object, value: Given) -> None: ...

    Table = Mapping[str, float]
    Tags = Converted[str | Iterable[str], tuple[str, ...]]
    LootTables = Converted[Table | Iterable[Table], tuple[dict[str, float], ...]]
else:
    Tags, LootTables = Names, Annotated[tuple[LootTable, ...], BeforeValidator(_one_or_many)]


def described(default: Any, description: str, **bounds: Any) -> Any:
    return Field(default, description=description, **bounds)


@dataclass(frozen=True, config=STRICT)
class UnitType:
    """A kind of soldier. Lengths are in tiles and times in seconds."""

    name: Name
    hp: Amount = described(100.0, "Health.", gt=0)
    damage: Amount = described(10.0, "Health that a blow takes. With 0 he attacks nobody.")
    cooldown: Number = described(
        1.0,
        "Time between blows, rounded to whole ticks and at least one.",
        ge=0,
        le=limits.COOLDOWN,
    )
    speed: Distance = described(3.0, "Tiles a second. With 0 he is a tower, which nothing pushes.")
    reach: Distance = described(
        0.5, "Range of a blow or shot, from his body's edge to the other's."
    )
    radius: Number = described(0.4, "Radius of his body.", gt=0, le=limits.RADIUS)
    sight: Distance = described(
        12.0, "How far off he picks targets, centre to centre. He always sees as far as he reaches."
    )
    accuracy: Number = described(1.0, "Chance that a blow or shot hits.", ge=0, le=1)
    solid: Flag = described(True, "Whether his body takes room.")
    loot: dict[Name, Amount] = described(
        {}, "Items that he drops, by name. A fraction is the chance of one more."
    )
    _: KW_ONLY
    loot_tables: LootTables = described(
        (), f'Tables of weights by item. Each drops one item, or none for the entry "{NOTHING}".'
    )
    cap: Cap = described(
        None, 'Melee attackers of one team on him, or "none". By default the battle\'s cap.'
    )
    projectile_speed: Annotated[Distance, Field(ge=limits.SLOWEST_SHOT)] | None = described(
        None, "Tiles a second that his shots fly. Setting it makes him a ranged unit."
    )
    splash: Distance = described(
        0.0, "A hit also strikes every enemy whose body is this near to where it lands."
    )
    armor: Amount = described(0.0, "Taken off each blow or shot that hits him, down to 0.")
    tags: Tags = described((), "Words that the `bonus` and `prefers` of others refer to.")
    bonus: dict[Name, Amount] = described({}, "Damage added against each tag that a target has.")
    prefers: Tags = described((), "Tags that he picks before any other enemy in sight.")
    morale: Annotated[Amount, Field(gt=0)] | None = described(
        None, "The fear at which he flees; each friend who falls nearby adds 1. By default, never."
    )
    mass: Number = described(
        1.0, "He shoves through bodies of at most half his mass.", ge=1e-6, le=1e9
    )
    cost: Annotated[Amount, Field(gt=0)] | None = described(
        None, "His price, for an army that gives a `budget`."
    )

    @model_validator(mode="before")
    @classmethod
    def _name_arguments(cls, call: Any) -> Any:
        """So that an error names a positional argument, and does not just number it."""
        if not isinstance(call, ArgsKwargs):
            return call
        named, keywords = dict(zip(cls.__match_args__, call.args, strict=False)), call.kwargs or {}
        if len(named) < len(call.args) or named.keys() & keywords.keys():
            return call
        return ArgsKwargs((), named | keywords)

    @field_validator("loot", "loot_tables")
    @classmethod
    def _check_loot_size(cls, loot: Any) -> Any:
        most = sum(np.ceil(list(loot.values()))) if isinstance(loot, dict) else sum(map(len, loot))
        most = max(most, len(loot))
        if most > limits.ITEMS_PER_DEATH:
            raise ValueError(
                f"one death may drop, or choose among, at most {limits.ITEMS_PER_DEATH:,} items"
            )
        return loot

    def __hash__(self) -> int:
        return hash((self.name, self.hp, self.damage, self.speed, self.reach, self.radius))
