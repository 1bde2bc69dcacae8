"""The search for the earliest win, over strategies, scenarios and worlds."""

from functools import partial
from heapq import nsmallest
from typing import Any, NamedTuple

from offworld.core.audit import Finding, Inquiry
from offworld.core.streams import Stream
from offworld.worlds.castle.audit.evolution import PARENTS, evolve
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


class _Attempt(NamedTuple):
    strategy: Strategy
    scenario: str
    world: int


class _Ending(NamedTuple):
    """`way` is None without a win before the turn limit. `lacking` is how far the monument was from being begun."""

    way: str | None
    turn: int
    lacking: int

    @property
    def cost(self) -> int:
        return self.turn if self.way else _NO_WIN + self.lacking


def seek_early_wins(lab: Lab) -> tuple[Inquiry, Strategy]:
    """Also returns the strategy that came nearest to an early win against the usual opponents."""
    searched = {opponents: _search(lab, opponents) for opponents in ((), STEWARDS, lab.opponents)}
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


def _search(lab: Lab, opponents: Opponents) -> dict[_Attempt, _Ending]:
    """Each attempt, the best first."""
    stream, scenarios = Stream(0, "early", *opponents), [*lab.game.rules.scenarios, PROCEDURAL]
    endings: dict[_Attempt, _Ending] = {}

    def anywhere(strategy: Strategy) -> _Attempt:
        return _Attempt(strategy, stream.choice(scenarios), stream.between(1, _WORLDS))

    def vary(attempt: _Attempt) -> _Attempt:
        if stream.chance(30):
            return anywhere(attempt.strategy)
        space = _TUNING if stream.chance(60) else SPACE
        return attempt._replace(strategy=mutate(attempt.strategy, space, stream, stream.between(1, 3)))

    def costs_of(attempts: list[_Attempt]) -> list[int]:
        # Once every parent has won, a match that runs longer than theirs is of no use.
        last_turn = max(nsmallest(PARENTS, (each.cost for each in endings.values())), default=None)
        endings.update(zip(attempts, lab.run(partial(_try, opponents, last_turn), attempts), strict=True))
        return [endings[each].cost for each in attempts]

    founders = [
        anywhere(mutate(STEWARD, space, stream, stream.between(1, len(space))))
        for space in (_TUNING, _TUNING, SPACE) * (_BROOD // 3)
    ]
    generations = _GENERATIONS * lab.depth * (1 if opponents else _MORE_ALONE)
    return {each: endings[each] for each in evolve(founders, vary, costs_of, stream, generations)}


def _try(opponents: Opponents, last_turn: int | None, game: Game, attempt: _Attempt) -> _Ending:
    state, (seat, *_) = game.play(Trial((attempt.strategy, *opponents), attempt.scenario, attempt.world), last_turn)
    colony = state.colonies[seat]
    won = state.monument_builder == seat or (state.ending == "survivor" and winner(state) == seat)
    lacking = sum(max(0, amount - colony.stock[each]) for each, amount in game.rules.costs["monument"].items())
    return _Ending(state.ending if won else None, state.turn, 0 if colony.estate.count["monument"] else lacking)


def _spell(win: dict[str, Any]) -> str:
    deed = "finishes a monument" if win["by"] == "monument" else "outlives every rival"
    place = f"{win['scenario']} seed {win['seed']}, {spell_table(win['opponents'])}"
    return f"a strategy {deed} on turn {win['turn']} ({place}). Its genes: {win['strategy']}."
