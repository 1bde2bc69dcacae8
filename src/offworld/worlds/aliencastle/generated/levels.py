"""The forms of each level. `benchmarks/aliencastle_players.py` shows what a change to them does."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from offworld.exploration.grammar import Condition
from offworld.worlds.aliencastle.generated.forms import Forms
from offworld.worlds.aliencastle.generated.rulebooks import RULEBOOKS
from offworld.worlds.aliencastle.generated.topics import FOOD, NEIGHBOURS, SUPPLIES
from offworld.worlds.castle.rules import Rules


class Odds(NamedTuple):
    """How one topic's rule is drawn: a condition, and what is added where it holds and where it does not."""

    forms: Forms
    amounts: Sequence[tuple[int, int]]


class Level(NamedTuple):
    """`rules` are the rulebook before a seed has varied it. `odds` are by topic.

    So many of the rules on turns are `sound`, and add nothing.
    """

    number: int
    rules: Rules
    odds: Mapping[str, Odds]
    sound: int


def _has_form(condition: Condition, unusual: Sequence[str]) -> bool:
    """A remainder, with one of the `unusual` terms if there are any.

    A player is slow to think of those, and they add little to what `reference` has to rule out. A remainder by 2 holds
    so often that it costs little not to know it, and one by 3 repeats so soon that a table does for a formula.
    """
    used = sum(term.text in unusual for _, term in condition.terms)
    return used == bool(unusual) and condition.modulus > (3 if unusual else 2)


def _on_cells(usual: Sequence[str], length: int, unusual: Sequence[str] = ()) -> Forms:
    """A sum of several terms uses both x and y."""

    def allows(condition: Condition) -> bool:
        on_both = length == 1 or {"x", "y"} <= set("".join(term.text for _, term in condition.terms))
        return on_both and _has_form(condition, unusual)

    return Forms(SUPPLIES, (*usual, *unusual), {length: 1}, allows)


def _on_turns(usual: Sequence[str], lengths: Mapping[int, int], unusual: Sequence[str] = ()) -> Forms:
    """One term is of the turn, so that no toll is taken on every turn for long."""

    def allows(condition: Condition) -> bool:
        return sum("turn" in term.text for _, term in condition.terms) == 1 and _has_form(condition, unusual)

    return Forms(FOOD, (*usual, *unusual), lengths, allows)


def _level(number: int, supplies: Forms, others: Forms, turns: Forms, losses: Sequence[int], sound: int = 0) -> Level:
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
    return Level(number, RULEBOOKS[number].rules, odds, sound)


_NEAR = Forms(NEIGHBOURS, ("warehouse", "clinic", "watchtower", "gate"), {1: 1}, lambda each: each.test == "<")
_USUAL = ("x", "y", "x // 2", "y // 2")
_UNUSUAL = ("x * y", "x * y // 2", "(x + y) // 2", "(x + y) // 3", "x // 3", "y // 3")
_TIMES = ("turn", "turn // 2", "turn // 3", "people", "jobs", "season")
_PRODUCTS = ("people * jobs // 3", "people * jobs // 7", "jobs * jobs // 6", "people * people // 6")
_SHORT, _PLAIN = _on_cells(("x", "y"), 1), _on_cells((*_USUAL, "2 * x", "2 * y"), 2)
_HARD = _on_cells(_USUAL, 2, _UNUSUAL)
_HARDER = _on_cells(_USUAL, 2, (*_UNUSUAL, "x * y // 3", "x * x // 3", "y * y // 3"))

LEVELS = {
    1: _level(1, _SHORT, _SHORT, _on_turns(("turn", "turn // 2"), {1: 1}), [1], sound=1),
    2: _level(2, _PLAIN, _HARD, _on_turns(_TIMES, {2: 1, 3: 5}, _PRODUCTS), [2, 3]),
    3: _level(3, _HARDER, _HARDER, _on_turns((*_TIMES, "jobs // 2"), {3: 1}, _PRODUCTS), [2, 3]),
}
