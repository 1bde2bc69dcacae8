"""The rules of one seed, so that no one plan is the best on all of them."""

from collections.abc import Callable

from msgspec.structs import replace

from offworld.core.streams import Stream
from offworld.worlds.castle.rules import Rules


def draw_rules(rules: Rules, seed: int) -> Rules:
    if rules.variety is None:
        return rules
    stream = Stream(seed, "variety")
    return _moved(rules, lambda spread: stream.between(-spread, spread))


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
