"""The measures that are reported beside the composite. The first of each axis is its most telling."""

from offworld.core.episode import Axes
from offworld.worlds.castle.colony import Colony
from offworld.worlds.castle.score import stock_worth, structure_worth
from offworld.worlds.castle.state import State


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
