"""What agents are paid for. It is read from the events, so only blows count, and no healing."""

from dataclasses import dataclass, fields

from fracas import checks, limits
from fracas.checks import Floats
from fracas.env.books import NONE, Books, Records
from fracas.jit import helper, kernel


@dataclass(frozen=True, kw_only=True)
class Rewards:
    """The price of each thing that can happen to an agent in a step."""

    damage: float = 1.0
    """For taking an enemy's full health, and in proportion for less."""
    wound: float = -0.25
    """For losing his own full health, and in proportion for less."""
    kill: float = 0.5
    death: float = -0.25
    victory: float = 2.0
    """For being on the side that wins in this step."""
    sharing: float = 0.0
    """From 0, where each keeps his own reward, to 1, where each gets the mean of his team."""

    def __post_init__(self) -> None:
        for field in fields(self):
            bounds = (0, 1) if field.name == "sharing" else (-limits.AMOUNT, limits.AMOUNT)
            price = checks.number(field.name, getattr(self, field.name), *bounds)
            object.__setattr__(self, field.name, price)


@kernel
def pay(books: Books, hits: Records, deaths: Records, rewards: Floats) -> None:
    """Add to the rewards of the agents who were alive at the last observation."""
    for hit in hits:
        if hit.target < len(books.accounts) and books.accounts[hit.target].hp > 0:
            victim = books.accounts[hit.target]
            taken = min(hit.damage, victim.hp)  # Overkill earns nothing.
            victim.hp -= taken
            _credit(books, rewards, hit.target, books.prices.wound * taken / victim.max_hp)
            if _are_enemies(books, hit.attacker, hit.target):
                _credit(books, rewards, hit.attacker, books.prices.damage * taken / victim.max_hp)
    for death in deaths:
        if death.unit < len(books.accounts):
            _credit(books, rewards, death.unit, books.prices.death)
            if _are_enemies(books, death.killer, death.unit):
                _credit(books, rewards, death.killer, books.prices.kill)


@helper
def _are_enemies(books: Books, attacker: int, victim: int) -> bool:
    """A call of `battle.damage` may name nobody, or a friend."""
    known = 0 <= attacker < len(books.accounts)
    return known and books.accounts[attacker].side != books.accounts[victim].side


@helper
def _credit(books: Books, rewards: Floats, unit_id: int, amount: float) -> None:
    number = books.accounts[unit_id].agent
    if number != NONE and books.agents[number].alive:
        rewards[number] += amount
