"""What is reported beside the score: the axes, each with its most telling measure first, and curves over the turns."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from offworld.core.dealings import Dealing, Pact, Trade, dealing_axes
from offworld.core.episode import TURN, Axes
from offworld.worlds.castle.account import account_of
from offworld.worlds.castle.basics.goods import SUPPLIES
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.moves import Gather, Move
from offworld.worlds.castle.engine.records import DONE, Result
from offworld.worlds.castle.engine.score import final_scores, stock_worth, structure_worth
from offworld.worlds.castle.engine.state import State

Turns = Iterable[tuple[Mapping[str, Move], Mapping[str, Sequence[Result]]]]


def axes(state: State, turns: Turns) -> dict[str, Axes]:
    """By seat. A mechanic's measures are there only when it is on."""
    rules, dealings = state.rules, account_of(state) if state.rules.pacts else []
    asked, listed_gathers = _decisions(turns if rules.queueing else ())
    by_seat = {}
    for seat, colony in state.colonies.items():
        own = by_seat[seat] = _common_axes(state, colony)
        if rules.stages:
            own["prosperity"]["monument_stages"] = colony.estate.working["monument"]
        if rules.queueing:
            gathers = colony.tally.gathers
            own["labour"] |= {
                "turns_asked": asked[seat],
                "gathers": gathers,
                "standing_gathers": gathers - listed_gathers[seat],
            }
        if rules.pacts:
            own |= dealing_axes(dealings, seat)
            own["deals"]["supplies_gained"] = _supplies_gained(dealings, seat)
    return by_seat


def _decisions(turns: Turns) -> tuple[Counter[str], Counter[str]]:
    """By seat, the turns on which it was asked, and the gathers that it listed itself, whose results come first."""
    asked, gathers = Counter[str](), Counter[str]()
    for moves, results in turns:
        for seat, move in moves.items():
            asked[seat] += 1
            listed = zip(move, results[seat], strict=False)
            gathers[seat] += sum(type(action) is Gather and result.code == DONE for action, result in listed)
    return asked, gathers


def _supplies_gained(dealings: Sequence[Dealing], seat: str) -> int:
    gains = (each.gains[seat] for each in dealings if isinstance(each, Trade | Pact) and seat in each.gains)
    return sum(gain.got.get(good, 0) - gain.gave.get(good, 0) for gain in gains for good in SUPPLIES)


def _common_axes(state: State, colony: Colony) -> Axes:
    tally, folk = colony.tally, colony.folk
    return {
        "survival": {"turns_alive": tally.turns, "shortfall_turns": folk.shortfalls, "deaths": tally.deaths},
        "growth": {"population": folk.population, "births": tally.births},
        "prosperity": {
            "structure_worth": structure_worth(state.rules, colony),
            "stock_worth": stock_worth(state.rules, colony),
            "monument": int(state.monument_builder == colony.id),
        },
        "exploration": {
            "known_percent": _percent(colony.chart.known.bit_count(), state.scenario.size**2),
            "scouts": tally.scouts,
            "outposts": tally.outposts,
        },
        "labour": {
            "idle_percent": _percent(tally.slots - tally.slots_used, tally.slots),
            "half_yield_percent": _percent(tally.half_gathers, tally.gathers),
        },
        "recovery": {
            "structures_lost": tally.structures_lost,
            "fires": tally.fires,
            "doused": tally.doused,
            "repairs": tally.repairs,
        },
        "trade": {
            "trades": tally.trades,
            "offers": tally.offers,
            "worth_received": tally.worth_received,
            "alliances": tally.alliances,
        },
        "aggression": {
            "raids": tally.raids,
            "raids_won": tally.raids_won,
            "raids_lost": tally.raids_lost,
            "raids_suffered": tally.raids_suffered,
            "wars_declared": tally.wars_declared,
            "betrayals": tally.betrayals,
        },
        "talk": {
            "messages": tally.messages,
            "false_claims": tally.false_claims,
            "deals_after": tally.deals_after_talk,
            "raids_after": tally.raids_after_talk,
            "betrayals_after": tally.betrayals_after_talk,
        },
    }


def _percent(part: int, whole: int) -> int:
    return (200 * part + whole) // (2 * whole) if whole else 0


# Scoring every turn would slow a match and lengthen its journal, for no more than a smoother line.
_TURNS_APART = 5


class Curves:
    def __init__(self, state: State) -> None:
        self._readings: list[tuple[int, dict[str, int], dict[str, int]]] = []
        self.follow(state, 0)

    def follow(self, state: State, turns_played: int) -> None:
        if state.ending or not turns_played % _TURNS_APART:
            populations = {seat: colony.folk.population for seat, colony in state.colonies.items()}
            self._readings.append((turns_played, final_scores(state), populations))

    def of(self, seat: str) -> dict[str, list[int]]:
        return {
            TURN: [turn for turn, _, _ in self._readings],
            "score": [scores[seat] for _, scores, _ in self._readings],
            "population": [populations[seat] for _, _, populations in self._readings],
        }
