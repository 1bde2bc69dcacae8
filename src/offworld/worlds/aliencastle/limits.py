"""What no change may pass, so that the range of scores holds on every seed."""

from collections import Counter

from msgspec.structs import replace

from offworld.core.errors import UsageError
from offworld.worlds.aliencastle.catalogue.kinds import Catalogue, changes_by_topic
from offworld.worlds.aliencastle.exam.report import MOST_CHOICES
from offworld.worlds.castle.basics.kinds import Yield
from offworld.worlds.castle.quirks import MOST_OUTPUT
from offworld.worlds.castle.rules import Rules

_SMALLEST_HOUSE = 3
_FIXED = ("scenarios", "terrain", "starting_stock", "actions", "reach", "sight", "raids", "scoring", "extractors")


def loosest(rulebook: Rules) -> Rules:
    """Rules at least as rich as any seed's in all that the bound on scores is made from."""
    return replace(
        rulebook,
        gather=MOST_OUTPUT,
        yields={"workshop": Yield("tools", MOST_OUTPUT)},
        costs={kind: {each: 2 * amount for each, amount in cost.items()} for kind, cost in rulebook.costs.items()},
        housing={**rulebook.housing, "house": _SMALLEST_HOUSE},
    )


def check_catalogue(rulebook: Rules, catalogue: Catalogue) -> None:
    problems = [f"two kinds are named {name}" for name, n in Counter(kind.id for kind in catalogue).items() if n > 1]
    for topic, changes in changes_by_topic(catalogue).items():
        if len(changes) > MOST_CHOICES:
            problems.append(f"the topic {topic} has over {MOST_CHOICES} changes")
    for kind in catalogue:
        for change in kind.changes:
            problems += [f"{kind.id} {fault}" for fault in _faults(rulebook, change.apply(rulebook))]
    if problems:
        raise UsageError(f"The catalogue cannot be used: {'; '.join(problems)}.")


def _faults(rulebook: Rules, rules: Rules) -> list[str]:
    """The map, the defence shown and the formula of the score must be the rulebook's."""
    faults = [f"changes {name}" for name in _FIXED if getattr(rules, name) != getattr(rulebook, name)]
    dearest = loosest(rulebook).costs
    within = {
        f"gives over {MOST_OUTPUT} at once": max(
            rules.gather,
            *(each.amount + 1 for each in rules.yields.values()),
            *(each.most_output for each in rules.quirks),
        )
        <= MOST_OUTPUT,
        "more than doubles a cost": all(
            rules.worth(cost) <= rules.worth(dearest[kind]) for kind, cost in rules.costs.items()
        ),
        f"houses under {_SMALLEST_HOUSE} people in a house": rules.housing["house"] >= _SMALLEST_HOUSE,
        "quickens growth": rules.people.growth_period >= rulebook.people.growth_period
        and rules.people.at_start == rulebook.people.at_start,
    }
    return faults + [fault for fault, holds in within.items() if not holds]
