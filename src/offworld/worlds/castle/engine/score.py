"""The composite, and who has won."""

from collections.abc import Sequence
from math import isqrt
from typing import Protocol

from offworld.worlds.castle.basics.goods import Goods
from offworld.worlds.castle.engine.crew import Crew
from offworld.worlds.castle.engine.estate import Estate
from offworld.worlds.castle.engine.land import Chart
from offworld.worlds.castle.engine.records import Folk, Offer
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.rules import Rules


class Holdings(Protocol):
    """What a score rests on. A colony has it, and so has its view."""

    @property
    def stock(self) -> Goods: ...
    @property
    def folk(self) -> Folk: ...
    @property
    def estate(self) -> Estate: ...
    @property
    def crew(self) -> Crew: ...
    @property
    def chart(self) -> Chart: ...
    @property
    def offers_out(self) -> Sequence[Offer]: ...


def structure_worth(rules: Rules, colony: Holdings) -> int:
    """Of staffed producers, and of the houses that it takes to shelter those whom the headquarters does not."""
    working = colony.estate.working
    in_houses = colony.folk.population - rules.housing["headquarters"] * working["headquarters"]
    if in_houses <= 0:
        return colony.crew.worth
    in_use = min(working["house"], -(-in_houses // rules.housing["house"]))
    return colony.crew.worth + in_use * rules.worth(rules.costs["house"])


def stock_worth(rules: Rules, colony: Holdings) -> int:
    """Goods in escrow still belong to the colony that offered them."""
    worth = rules.worth(colony.stock)
    for offer in colony.offers_out:
        worth += rules.worth(offer.give)
    return worth


def parts(rules: Rules, colony: Holdings) -> dict[str, int]:
    """The points for each thing that counts, but for the monument's bonus."""
    scoring, goods = rules.scoring, stock_worth(rules, colony)
    return {
        "people": scoring.per_person * colony.folk.population,
        "monument": rules.stages.worth(colony.estate.working["monument"]) if rules.stages else 0,
        "structures": structure_worth(rules, colony) // scoring.structure_divisor,
        "stock": goods // scoring.stock_divisor * (colony.folk.population > 0)
        if scoring.stock_divisor
        else isqrt(goods),
        "map": colony.chart.known.bit_count() // scoring.cells_per_point,
        "shortages": -scoring.per_shortfall * colony.folk.shortfalls,
    }


def composite(rules: Rules, colony: Holdings) -> int:
    return sum(parts(rules, colony).values())


def final_scores(state: State) -> dict[str, int]:
    """Where a monument ends the match, its builder is lifted to the best composite, so it always comes first."""
    rules = state.rules
    scores = {name: composite(rules, colony) for name, colony in state.colonies.items()}
    # In an imagined state, the builder may be a rival that is not there.
    if (builder := state.monument_builder) and builder in scores:
        early = rules.scoring.monument_per_turn_left * (state.scenario.turns - state.turn)
        scores[builder] = (
            scores[builder] if rules.stages else max(scores.values()) + early
        ) + rules.scoring.monument_bonus
    return scores


def winner(state: State) -> str | None:
    """None while the match runs, in a tie, and for a colony that plays alone."""
    if state.ending is None or len(state.colonies) == 1:
        return None
    if state.ending == "survivor":
        return state.living[0].id
    scores = final_scores(state)
    leaders = [name for name, score in scores.items() if score == max(scores.values())]
    return leaders[0] if len(leaders) == 1 else None
