"""What no change may pass, so that the range of scores holds in every world."""

from collections import Counter

from msgspec.structs import replace

from offworld.core.errors import UsageError
from offworld.worlds.aliencastle.catalogue.kinds import Catalogue, changes_by_topic
from offworld.worlds.aliencastle.exam.report import MOST_CHOICES
from offworld.worlds.castle.quirks import MOST_OUTPUT
from offworld.worlds.castle.rules import Rules, Yield
from offworld.worlds.castle.standard import STANDARD

# Rules at least as rich as any world's in all that the bound on scores is made from.
LOOSEST = replace(
    STANDARD,
    gather=MOST_OUTPUT,
    yields={"workshop": Yield("tools", MOST_OUTPUT)},
    costs={kind: {each: 2 * amount for each, amount in cost.items()} for kind, cost in STANDARD.costs.items()},
    housing={**STANDARD.housing, "house": 3},
)

_FIXED = ("scenarios", "terrain", "starting_stock", "actions", "reach", "sight", "raids", "scoring", "extractors")


def check_catalogue(catalogue: Catalogue) -> None:
    problems = [f"two kinds are named {name}" for name, n in Counter(kind.id for kind in catalogue).items() if n > 1]
    for topic, changes in changes_by_topic(catalogue).items():
        if len(changes) > MOST_CHOICES:
            problems.append(f"the topic {topic} has over {MOST_CHOICES} changes")
    for kind in catalogue:
        problems += [f"{kind.id} {fault}" for change in kind.changes for fault in _faults(change.apply(STANDARD))]
    if problems:
        raise UsageError(f"The catalogue cannot be used: {'; '.join(problems)}.")


def _faults(rules: Rules) -> list[str]:
    """The map, the defence shown and the formula of the score must be the rulebook's."""
    faults = [f"changes {name}" for name in _FIXED if getattr(rules, name) != getattr(STANDARD, name)]
    within = {
        f"gives over {MOST_OUTPUT} at once": max(rules.gather, *(each.amount + 1 for each in rules.yields.values()))
        <= MOST_OUTPUT,
        "more than doubles a cost": all(
            rules.worth(cost) <= rules.worth(LOOSEST.costs[kind]) for kind, cost in rules.costs.items()
        ),
        "houses under 3 people in a house": rules.housing["house"] >= LOOSEST.housing["house"],
        "quickens growth": rules.people.growth_period >= STANDARD.people.growth_period
        and rules.people.at_start == STANDARD.people.at_start,
    }
    return faults + [fault for fault, holds in within.items() if not holds]
