"""The forms of each level. `benchmarks/aliencastle_players.py` shows what a change to them does."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from offworld.exploration.grammar import Condition
from offworld.worlds.aliencastle.generated.forms import Forms
from offworld.worlds.aliencastle.generated.rulebooks import RULEBOOKS
from offworld.worlds.aliencastle.generated.topics import FOOD, NEIGHBOURS, SUPPLIES
from offworld.worlds.castle.rules import Rules

# A remainder by 2 holds so often that it would cost little not to know it.
_LEAST_MODULUS = 3


class Odds(NamedTuple):
    """How one topic's rule is drawn: a condition, and what is added where it holds and where it does not."""

    forms: Forms
    amounts: Sequence[tuple[int, int]]


class Level(NamedTuple):
    """`rules` are the rulebook before a seed has varied it. `odds` are by topic."""

    number: int
    rules: Rules
    odds: Mapping[str, Odds]


def _on_cells(usual: Sequence[str], length: int, unusual: Sequence[str] = ()) -> Forms:
    """A sum of several terms uses both x and y, and one of the `unusual` terms if there are any.

    Those are what a player is slow to think of, and they add little to what `reference` has to rule out.
    """

    def allows(condition: Condition) -> bool:
        texts = [term.text for _, term in condition.terms]
        on_both = length == 1 or {"x", "y"} <= set("".join(texts))
        return condition.modulus >= _LEAST_MODULUS and on_both and sum(map(unusual.count, texts)) == bool(unusual)

    return Forms(SUPPLIES, (*usual, *unusual), {length: 1}, allows)


def _on_turns(terms: Sequence[str], lengths: Mapping[int, int]) -> Forms:
    """One term is of the turn, so that no toll is taken on every turn for long."""

    def allows(condition: Condition) -> bool:
        return condition.modulus >= _LEAST_MODULUS and sum("turn" in term.text for _, term in condition.terms) == 1

    return Forms(FOOD, terms, lengths, allows)


def _level(number: int, supplies: Forms, others: Forms, turns: Forms, losses: Sequence[int]) -> Level:
    of_land = [(gain, -loss) for gain in (3, 4, 5) for loss in losses]
    of_needs = Odds(turns, [(amount, 0) for amount in (3, 4, 5, 6)])
    odds = {
        "supplies": Odds(supplies, of_land),
        "extractors": Odds(others, of_land),
        # A greater loss would not show, since no output falls below nothing.
        "crafts": Odds(others, [(gain, -1) for gain in (2, 3, 4)]),
        "neighbours": Odds(_NEAR, [(2, 0), (3, 0)]),
        "food": of_needs,
        "water": of_needs,
        "sickness": Odds(turns, [(1, 0)]),
    }
    return Level(number, RULEBOOKS[number].rules, odds)


_NEAR = Forms(NEIGHBOURS, ("warehouse", "clinic", "watchtower", "gate"), {1: 1}, lambda each: each.test == "<")
_USUAL = ("x", "y", "x // 2", "y // 2")
_UNUSUAL = ("x * y", "x * y // 2", "(x + y) // 2", "(x + y) // 3", "x // 3", "y // 3")
_TIMES = ("turn", "turn // 2", "turn // 3", "people", "jobs", "jobs // 2", "season")
_SHORT, _PLAIN = _on_cells(("x", "y"), 1), _on_cells((*_USUAL, "2 * x", "2 * y"), 2)
_HARD = _on_cells(_USUAL, 2, _UNUSUAL)
_HARDER = _on_cells(_USUAL, 2, (*_UNUSUAL, "x * y // 3", "x * x // 3", "y * y // 3"))

LEVELS = {
    1: _level(1, _SHORT, _SHORT, _on_turns(("turn", "turn // 2"), {1: 1}), [1]),
    2: _level(2, _PLAIN, _HARD, _on_turns(_TIMES, {2: 1, 3: 3}), [2, 3]),
    3: _level(3, _HARDER, _HARDER, _on_turns((*_TIMES, "people // 3"), {3: 1}), [2, 3]),
}
