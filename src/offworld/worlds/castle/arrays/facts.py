"""All in a view that is not on the map, as one vector of plain counts. Words are left out."""

from collections.abc import Sequence
from itertools import product
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from offworld.core.arrays import Layout
from offworld.worlds.castle.arrays.commitments import Commitments
from offworld.worlds.castle.arrays.further_facts import further_parts
from offworld.worlds.castle.arrays.orders import POLICIES
from offworld.worlds.castle.basics.goods import RESOURCES
from offworld.worlds.castle.basics.kinds import KINDS
from offworld.worlds.castle.engine.moves import SETTINGS
from offworld.worlds.castle.engine.records import DONE, MISSED, Folk, Relation, Rival, Source
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.rules import Rules

# The largest whole number that float32 holds exactly.
_LARGEST = 2**24
_ORDERS = ("step", "orders left", *(f"spare {resource}" for resource in RESOURCES))
_COLONY = (
    "turn",
    "turns left",
    "bad weather",
    "weather turns",
    "score",
    "housing",
    "store",
    "jobs",
    "workers",
    "raided on",
    *Folk.__struct_fields__,
    *(f"{policy} free in" for policy in SETTINGS),
    *(f"{policy} {value}" for policy, value in POLICIES),
    *(f"{what} {resource}" for what in ("stock", "income") for resource in RESOURCES),
    *(f"{what} {kind}" for what in ("working", "rising") for kind in KINDS),
)
_RESULTS = ("done", "missed", "refused")
_RIVAL = (*get_args(Relation), "fallen", "found", "raided us on", "proposes", "has our proposal", "has our offers")


class Facts:
    def __init__(self, rules: Rules, rivals: int) -> None:
        absent = {"upkeep": not rules.upkeep, "pacts": not rules.pacts}
        ledger = [(source, each) for source, each in product(get_args(Source), RESOURCES) if not absent.get(source)]
        self._parts = further_parts(rules, rivals)
        offers = list(product(range(rules.dealings.offers_per_rival), ("gives", "asks"), RESOURCES))
        of_rival = (*_RIVAL, *(f"offer {n + 1} {side} {resource}" for n, side, resource in offers))
        names = (
            *_ORDERS,
            *_COLONY,
            *(f"last {result}" for result in _RESULTS),
            *(f"last {source} {resource}" for source, resource in ledger),
            *(f"escrow {resource}" for resource in RESOURCES),
            *(f"biome {name}" for name in rules.scenarios),
            *(f"rival {n + 1} {name}" for n in range(rivals) for name in of_rival),
            *(name for part in self._parts for name in part.names),
        )
        self.layout = Layout(names, (), "float32", -_LARGEST, _LARGEST)
        self._place = {name: index for index, name in enumerate(names)}
        self._ledger = {(source, resource): self._place[f"last {source} {resource}"] for source, resource in ledger}
        self._of_rivals = [{name: self._place[f"rival {n + 1} {name}"] for name in of_rival} for n in range(rivals)]

    def read(self, view: View, rivals: Sequence[Rival]) -> NDArray[np.float32]:
        place = self._place
        facts = np.zeros(len(place), np.float32)
        facts[len(_ORDERS) : len(_ORDERS) + len(_COLONY)] = _of_colony(view)
        # Most of the rest is zero, and a memoryview sets single numbers faster than an array does.
        values = facts.data
        values[place[f"biome {view.scenario.biome}"]] = 1
        for result in view.results:
            values[place[f"last {_RESULTS[(result.code != DONE) + (result.code not in (DONE, MISSED))]}"]] += 1
        for source, goods, sign in view.ledger:
            for resource, amount in goods.items():
                values[self._ledger[source, resource]] += sign * amount
        of = dict(zip([rival.id for rival in rivals], self._of_rivals, strict=True))
        for rival in rivals:
            places = of[rival.id]
            values[places[rival.relation]] = 1
            values[places["fallen"]] = rival.fallen
            values[places["found"]] = rival.home is not None
            values[places["raided us on"]] = rival.raided_us_on
        for proposal in view.proposals.values():
            values[of[proposal.sender]["proposes"]] = 1
        for proposal in view.proposals_out:
            values[of[proposal.recipient]["has our proposal"]] = 1
        for offer in view.offers_out:
            values[of[offer.recipient]["has our offers"]] += 1
            for resource, amount in offer.give.items():
                values[place[f"escrow {resource}"]] += amount
        senders = []
        for offer in view.offers.values():
            senders.append(offer.sender)
            for side, goods in (("gives", offer.give), ("asks", offer.receive)):
                for resource, amount in goods.items():
                    values[of[offer.sender][f"offer {senders.count(offer.sender)} {side} {resource}"]] = amount
        for part in self._parts:
            for name, value in part.read(view, rivals):
                values[place[name]] = value
        return facts

    def with_orders(self, read: NDArray[np.float32], step: int, taken: Commitments) -> NDArray[np.float32]:
        facts = read.copy()
        facts[: len(_ORDERS)] = [step, max(0, taken.slots), *map(taken.spare.__getitem__, RESOURCES)]
        return facts


def _of_colony(view: View) -> list[int]:
    """In the order of `_COLONY`."""
    estate, folk, turn = view.estate, view.folk, view.turn
    # Under hidden rules with standing orders the view has the true crew, whose output would give them away.
    income = view.income() if view.knows_rules or not view.rules.queueing else dict.fromkeys(RESOURCES, 0)
    return [
        turn,
        0 if view.ending else view.scenario.turns - turn + 1,
        view.weather is not None,
        view.weather_turns,
        view.score,
        estate.housing,
        estate.store,
        len(view.crew.jobs),
        view.crew.workers,
        view.raided_on,
        *[getattr(folk, name) for name in Folk.__struct_fields__],
        *[max(0, view.policies_free_on[policy] - turn) for policy in SETTINGS],
        *[view.policies[policy] == value for policy, value in POLICIES],
        *map(view.stock.__getitem__, RESOURCES),
        *map(income.__getitem__, RESOURCES),
        *map(estate.working.__getitem__, KINDS),
        *map(estate.rising.__getitem__, KINDS),
    ]
