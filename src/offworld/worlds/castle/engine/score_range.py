"""The scores that no match can pass, whatever is played.

Each term is bounded by itself, so no colony comes near the upper end. A tighter bound that some play could break would
make a verdict look robust when it is not.
"""

from math import isqrt

from offworld.worlds.castle.basics.goods import RESOURCES
from offworld.worlds.castle.engine.map import MOST_COLONIES, PROCEDURAL
from offworld.worlds.castle.engine.moves import LARGEST_NUMBER
from offworld.worlds.castle.rules import Rules
from offworld.worlds.castle.rules.variety import richest


def score_range(rules: Rules, scenario: str, turns: int | None) -> tuple[int, int]:
    """`turns` is None where the seed decides it. A colony goes short at most once a turn."""
    # The smaller a house, the more of them count.
    house = max(1, rules.housing["house"] - (rules.variety.house if rules.variety else 0))
    rules = richest(rules)
    terrain, scoring, growth = rules.terrain, rules.scoring, rules.people.growth
    monument = scoring.monument_bonus + (rules.stages.worth(rules.stages.count) if rules.stages else 0)
    last = turns or max(terrain.procedural_turns)
    size = terrain.procedural_size[1] if scenario == PROCEDURAL else rules.scenarios[scenario].size
    charted = (size + max(terrain.size_change_by_colonies)) ** 2 // scoring.cells_per_point
    goods = rules.worth(rules.starting_stock)
    highest = 0
    for turn in range(1, last + 1):
        births = (
            min(turn, turn * growth.most_a_turn // growth.per_birth) if growth else turn // rules.people.growth_period
        )
        people = rules.people.at_start + births
        goods += _most_made(rules, people)
        # Raids only move goods, so at most one colony holds all that every colony has made.
        held = MOST_COLONIES * goods // scoring.stock_divisor if scoring.stock_divisor else isqrt(MOST_COLONIES * goods)
        best = scoring.per_person * people + _most_built(rules, people, house) + held + charted
        highest = max(highest, best + monument + scoring.monument_per_turn_left * (last - turn))
    return -scoring.per_shortfall * last, highest


def _most_made(rules: Rules, people: int) -> int:
    """The worth that a colony adds in one turn, with everyone at the best job and every action the best gathering.

    Where the road adds to what is traded, an action may instead accept the largest offer that can be written.
    """
    bonus = (
        rules.river_bonus
        + (rules.neighbours.likes if rules.neighbours else 0)
        + (rules.terrain.dependence.rich_bonus if rules.terrain.dependence else 0)
    )
    # Where seeds vary what goods are worth, inputs may be worth less than here.
    job = max(
        rules.worth({each.resource: each.amount + bonus}) - (0 if rules.variety else rules.worth(each.inputs))
        for each in rules.yields.values()
    )
    gathering = max(rules.worth({resource: rules.gather}) for resource in (*rules.extractors, "food", "water"))
    trading = 2 * rules.worth(dict.fromkeys(RESOURCES, LARGEST_NUMBER)) * (rules.dealings.road_loss_percent < 0)
    return people * job + rules.actions * max(gathering, trading)


def _most_built(rules: Rules, people: int, house: int) -> int:
    """The points for structures, with everyone in a house and in the dearest workplace."""
    workplaces = people * max(rules.worth(rules.costs[kind]) for kind in rules.staffing)
    houses = -(-people // house) * rules.worth(rules.costs["house"])
    return (workplaces + houses) // rules.scoring.structure_divisor
