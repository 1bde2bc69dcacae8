"""The search for the earliest win, over strategies, scenarios and worlds."""

from collections.abc import Callable, Iterator
from functools import partial
from heapq import nsmallest
from typing import Any, NamedTuple

from offworld.core.audit import Finding, Inquiry
from offworld.core.streams import Stream
from offworld.worlds.castle.audit.evolution import PARENTS, evolve
from offworld.worlds.castle.audit.governed import MONUMENT_STARTS, Governed, any_governor
from offworld.worlds.castle.audit.strategy import DETAILS, SPACE, STARTS, STEWARD, Strategy, mutate
from offworld.worlds.castle.audit.trials import STEWARDS, Game, Lab, Opponents, Trial, spell_table
from offworld.worlds.castle.engine.map import PROCEDURAL
from offworld.worlds.castle.engine.score import winner

FAIR_TURN = 35

_BROOD = 24
_GENERATIONS = 8
# A match alone costs about a quarter of a full table's.
_MORE_ALONE = 4
_WORLDS = 1000
_NO_WIN = 10**6
_TUNING = {"rush_from": STARTS} | {gene: SPACE[gene] for gene in DETAILS["rush_from"]}


class Family(NamedTuple):
    """The strategies that are searched: how to draw the first brood, and how to vary one."""

    founders: Callable[[Stream], Iterator[Any]]
    vary: Callable[[Any, Stream], Any]


def _rushers(stream: Stream) -> Iterator[Strategy]:
    for space in (_TUNING, _TUNING, SPACE) * (_BROOD // 3):
        yield mutate(STEWARD, space, stream, stream.between(1, len(space)))


def _vary_rusher(strategy: Strategy, stream: Stream) -> Strategy:
    space = _TUNING if stream.chance(60) else SPACE
    return mutate(strategy, space, stream, stream.between(1, 3))


def _hasty_governors(stream: Stream) -> Iterator[Governed]:
    for _ in range(_BROOD):
        yield any_governor(stream).with_monument(stream.choice(MONUMENT_STARTS[:3]))


RUSHERS = Family(_rushers, _vary_rusher)
HASTY_GOVERNORS = Family(_hasty_governors, Governed.varied)


class _Attempt(NamedTuple):
    strategy: Strategy | Governed
    scenario: str
    world: int


class _Ending(NamedTuple):
    """`way` is None without a win before the turn limit. `lacking` is how far the monument was from all being begun."""

    way: str | None
    turn: int
    lacking: int

    @property
    def cost(self) -> int:
        return self.turn if self.way else _NO_WIN + self.lacking


def seek_early_wins(lab: Lab, family: Family = RUSHERS) -> tuple[Inquiry, Any]:
    """Also returns the strategy that came nearest to an early win against the usual opponents."""
    searched = {opponents: _search(lab, family, opponents) for opponents in ((), STEWARDS, lab.opponents)}
    wins: list[dict[str, Any]] = []
    for opponents, endings in searched.items():
        for way in ("monument", "survivor"):
            if found := next(((each, end.turn) for each, end in endings.items() if end.way == way), None):
                (strategy, scenario, world), turn = found
                place = {"scenario": scenario, "seed": world, "opponents": opponents}
                wins.append({"turn": turn, "by": way, **place, "strategy": strategy.describe()})
    wins.sort(key=lambda win: win["turn"])
    earliest = {win["by"]: win for win in reversed(wins)}
    matches = sum(map(len, searched.values()))
    inquiry = Inquiry(
        "Early wins",
        f"{matches:,} matches. " + (f"The earliest: {_spell(wins[0])}" if wins else "None ended early with a win."),
        {
            "earliest_monument": earliest["monument"]["turn"] if "monument" in earliest else None,
            "early_wins": {"matches": matches, "earliest": wins},
        },
        [Finding("early_win", f"Early win: {_spell(win)}") for win in earliest.values() if win["turn"] < FAIR_TURN],
    )
    return inquiry, next(iter(searched[lab.opponents])).strategy


def _search(lab: Lab, family: Family, opponents: Opponents) -> dict[_Attempt, _Ending]:
    """Each attempt, the best first."""
    stream, scenarios = Stream(0, "early", *opponents), [*lab.game.rules.scenarios, PROCEDURAL]
    endings: dict[_Attempt, _Ending] = {}

    def anywhere(strategy: Strategy | Governed) -> _Attempt:
        return _Attempt(strategy, stream.choice(scenarios), stream.between(1, _WORLDS))

    def vary(attempt: _Attempt) -> _Attempt:
        if stream.chance(30):
            return anywhere(attempt.strategy)
        return attempt._replace(strategy=family.vary(attempt.strategy, stream))

    def costs_of(attempts: list[_Attempt]) -> list[int]:
        # Once every parent has won, a match that runs longer than theirs is of no use.
        last_turn = max(nsmallest(PARENTS, (each.cost for each in endings.values())), default=None)
        endings.update(zip(attempts, lab.run(partial(_try, opponents, last_turn), attempts), strict=True))
        return [endings[each].cost for each in attempts]

    founders = list(map(anywhere, family.founders(stream)))
    generations = _GENERATIONS * lab.depth * (1 if opponents else _MORE_ALONE)
    return {each: endings[each] for each in evolve(founders, vary, costs_of, stream, generations)}


def _try(opponents: Opponents, last_turn: int | None, game: Game, attempt: _Attempt) -> _Ending:
    trial = Trial((attempt.strategy, *opponents), attempt.scenario, attempt.world)
    state, (seat, *_) = game.play(trial, last_turn, to_monument=True)
    colony, rules = state.colonies[seat], state.rules
    survived = state.ending == "survivor" and winner(state) == seat
    way = "monument" if state.monument_builder == seat else "survivor" if survived else None
    stages = (rules.stages.count if rules.stages else 1) - colony.estate.count["monument"]
    lacking = sum(max(0, stages * amount - colony.stock[each]) for each, amount in rules.costs["monument"].items())
    # Unless the match has ended, the next turn is open by now.
    return _Ending(way, state.turn - (state.ending is None), lacking)


def _spell(win: dict[str, Any]) -> str:
    deed = "finishes a monument" if win["by"] == "monument" else "outlives every rival"
    place = f"{win['scenario']} seed {win['seed']}, {spell_table(win['opponents'])}"
    return f"a strategy {deed} on turn {win['turn']} ({place}). Its genes: {win['strategy']}."
