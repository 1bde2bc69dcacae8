"""The rulebook and the forms of each level. `benchmarks/aliencastle_players.py` shows what a change to them does."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from offworld.exploration.grammar import Condition
from offworld.worlds.aliencastle.generated.forms import Forms
from offworld.worlds.aliencastle.generated.topics import FOOD, NEIGHBOURS, SUPPLIES
from offworld.worlds.castle.rules import Rules, levels
from offworld.worlds.castle.rules.changes import change_rules

_DEPOSIT_TIMES = 3


class Odds(NamedTuple):
    """How one topic's rule is drawn: a condition, and what is added where it holds and where it does not."""

    forms: Forms
    amounts: Sequence[tuple[int, int]]


class Level(NamedTuple):
    """`rules` are Castle's, before a seed has varied them. `odds` are by topic."""

    number: int
    summary: str
    rules: Rules
    odds: Mapping[str, Odds]


def _remainders(*needed: str, once: bool = False) -> Callable[[Condition], bool]:
    """A sum of several terms must use every `needed` name. With `once` any sum must, and in just one term.

    A remainder by 2 holds so often that it would cost little not to know it.
    """

    def allows(condition: Condition) -> bool:
        uses = [sum(name in term.text for _, term in condition.terms) for name in needed]
        complete = set(uses) == {1} if once else all(uses) or len(condition.terms) == 1
        return condition.modulus > 2 and complete

    return allows


def _odds(sites: Forms, turns: Forms, losses: Sequence[int]) -> dict[str, Odds]:
    of_land = Odds(sites, [(gain, -loss) for gain in (3, 4, 5) for loss in losses])
    of_needs = Odds(turns, [(amount, 0) for amount in (3, 4, 5, 6)])
    return {
        "supplies": of_land,
        "extractors": of_land,
        # A greater loss would not show, since no output falls below nothing.
        "crafts": Odds(sites, [(gain, -1) for gain in (2, 3, 4)]),
        "neighbours": Odds(_NEAR, [(2, 0), (3, 0)]),
        "food": of_needs,
        "water": of_needs,
        "sickness": Odds(turns, [(1, 0)]),
    }


def _rulebook(castle: Rules) -> Rules:
    """Castle, with the stock, the actions and the deposits that a colony needs to experiment and still grow.

    Gathering is too weak to stand in for a producer on poor land. Stock counts for more, so that yields decide the
    score, and tools for less, or a bonus to workshops would outweigh every other rule.
    """
    terrain = castle.terrain
    assert terrain.dependence
    changes = {
        "actions": 4,
        "gather": 1,
        "store": 300,
        "starting_stock": {"food": 200, "water": 200, "wood": 600, "stone": 500, "ore": 60, "tools": 70},
        "scoring": {"worth": {"tools": 5}, "stock_divisor": 10},
        "variety": {"worth": {"tools": 1, "influence": 1}},
        "terrain": {
            "deposit_size": [_DEPOSIT_TIMES * each for each in terrain.deposit_size],
            "poor_deposit_size": _DEPOSIT_TIMES * terrain.poor_deposit_size,
            "dependence": {
                "rich_deposit_size": [_DEPOSIT_TIMES * each for each in terrain.dependence.rich_deposit_size]
            },
        },
    }
    return change_rules(castle, changes).rules


_NEAR = Forms(NEIGHBOURS, ("warehouse", "clinic", "watchtower", "gate"), {1: 1}, lambda each: each.test == "<")
_ON_BOTH_AXES, _ON_THE_TURN = _remainders("x", "y"), _remainders("turn", once=True)
_PLACES = ("x", "y", "2 * x", "2 * y", "x // 2", "y // 2")
_TIMES = ("turn", "turn // 2", "people", "jobs", "season")

LEVELS = {
    level.number: level
    for level in (
        Level(
            1,
            "Castle's forgiving level, with formulas of one term and small losses. For small models and training.",
            _rulebook(levels.LEVEL_1),
            _odds(Forms(SUPPLIES, ("x", "y"), {1: 1}, _ON_BOTH_AXES), Forms(FOOD, _TIMES, {1: 1}, _ON_THE_TURN), [1]),
        ),
        Level(
            2,
            "Formulas of up to two terms, and poor land wherever they do not hold.",
            _rulebook(levels.PLAIN),
            _odds(
                Forms(SUPPLIES, _PLACES, {1: 1, 2: 6}, _ON_BOTH_AXES),
                Forms(FOOD, _TIMES, {1: 1, 2: 3}, _ON_THE_TURN),
                [2, 3],
            ),
        ),
        Level(
            3,
            "More terms to choose from, and formulas of two or three.",
            _rulebook(levels.PLAIN),
            _odds(
                Forms(SUPPLIES, (*_PLACES, "x // 3", "y // 3", "x * y"), {2: 1}, _ON_BOTH_AXES),
                Forms(FOOD, (*_TIMES, "turn // 3", "jobs // 2"), {2: 1, 3: 2}, _ON_THE_TURN),
                [2, 3],
            ),
        ),
    )
}
DEFAULT_LEVEL = 2
