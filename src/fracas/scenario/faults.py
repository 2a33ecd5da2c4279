"""What is wrong with a scenario, and at which key."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import NamedTuple

_MOST_LISTED = 20


class Fault(NamedTuple):
    key: str
    """Dotted, as for overrides. Empty where the file as a whole is at fault."""
    message: str

    def __str__(self) -> str:
        return f"{self.key}: {self.message}" if self.key else self.message


class ScenarioError(ValueError):
    """All the `faults` found in the scenario from `source`. Its message has a line for each."""

    def __init__(self, source: str, faults: Iterable[Fault]) -> None:
        self.source, self.faults = source, tuple(faults)
        super().__init__(self.source, self.faults)

    def __str__(self) -> str:
        return "\n".join(f"{self.source}: {fault}" for fault in self.faults)


@contextmanager
def noting(faults: list[Fault], key: str) -> Iterator[None]:
    """If the block raises ValueError, note it as a fault of this key and carry on."""
    try:
        yield
    except ValueError as error:
        faults.append(Fault(key, str(error)))


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that there is no such name, with the one that was probably meant or else all of them."""
    by_lowercase = {choice.lower(): choice for choice in known}
    choices = list(by_lowercase.values())
    if near := get_close_matches(name.lower(), by_lowercase, n=1):
        hint = f"did you mean {by_lowercase[near[0]]!r}?"
    elif choices:
        hint = "choose from " + ", ".join(choices[:_MOST_LISTED])
        hint += " and more" * (len(choices) > _MOST_LISTED)
    else:
        hint = "there are none"
    return f"no {what} is called {name!r:.250}; {hint}"
