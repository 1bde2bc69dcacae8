"""The rules of one seed, so that no one plan is the best on all of them."""

from collections.abc import Callable

from msgspec.structs import replace

from offworld.core.streams import Stream
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.rules import Neighbours, Rules


def draw_rules(rules: Rules, seed: int) -> Rules:
    stream = Stream(seed, "variety")
    drawn = _moved(rules, lambda spread: stream.between(-spread, spread))
    if rules.neighbours is None:
        return drawn
    return replace(drawn, neighbours=_with_effects(rules, rules.neighbours, Stream(seed, "neighbours")))


def _with_effects(rules: Rules, neighbours: Neighbours, stream: Stream) -> Neighbours:
    """A kind that another likes is the last that it would like in turn, so that no simple pattern pleases all."""
    kinds: list[Kind] = [*rules.yields, "house", "warehouse"]
    effects: dict[Kind, dict[Kind, int]] = {}
    for kind in stream.shuffled(kind for kind, made in rules.yields.items() if not made.inputs):
        others = stream.shuffled(each for each in kinds if each != kind)
        others.sort(key=lambda other: effects.get(other, {}).get(kind) == 1)
        rest = stream.shuffled(others[neighbours.likes :])
        signs = dict.fromkeys(others[: neighbours.likes], 1) | dict.fromkeys(rest[: neighbours.dislikes], -1)
        effects[kind] = {other: signs[other] for other in kinds if other in signs}
    return replace(neighbours, effects={kind: effects[kind] for kind in kinds if kind in effects})


def richest(rules: Rules) -> Rules:
    """With every number as high as a seed can draw it."""
    return _moved(rules, lambda spread: spread)


def _moved(rules: Rules, shift: Callable[[int], int]) -> Rules:
    variety, scoring = rules.variety, rules.scoring
    if variety is None:
        return rules

    def moved(value: int, spread: int) -> int:
        """What is zero stays so, and nothing else becomes it."""
        change = shift(spread)
        return max(1, value + change) if value else 0

    yields = {
        kind: replace(made, amount=moved(made.amount, variety.yields.get(kind, 0)))
        for kind, made in rules.yields.items()
    }
    worth = {good: moved(weight, variety.worth.get(good, 0)) for good, weight in scoring.worth.items()}
    monument = {
        good: moved(amount, amount * variety.monument_percent // 100)
        for good, amount in rules.costs["monument"].items()
    }
    return replace(
        rules,
        yields=yields,
        costs={**rules.costs, "monument": monument},
        housing={**rules.housing, "house": moved(rules.housing["house"], variety.house)},
        scoring=replace(scoring, worth=worth, per_person=moved(scoring.per_person, variety.per_person)),
        stages=rules.stages and replace(rules.stages, points=moved(rules.stages.points, variety.stage_points)),
    )
