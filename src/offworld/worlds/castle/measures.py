"""What is reported beside the score: the axes, each with its most telling measure first, and curves over the turns."""

from offworld.core.episode import TURN, Axes
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.score import final_scores, stock_worth, structure_worth
from offworld.worlds.castle.engine.state import State


def axes(state: State, colony: Colony) -> Axes:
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
