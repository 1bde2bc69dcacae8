"""One turn as a colony saw it, and how well a set of rules accounts for it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from offworld.worlds.aliencastle.position import OFFER_ID, Position
from offworld.worlds.castle.basics.goods import Goods
from offworld.worlds.castle.engine.moves import (
    Build,
    Demolish,
    Extinguish,
    Gather,
    Move,
    Repair,
    Scout,
    SetPolicy,
    TradeRespond,
)
from offworld.worlds.castle.engine.records import DONE, MISSED, Entry
from offworld.worlds.castle.engine.score import composite, structure_worth
from offworld.worlds.castle.engine.view import View, view_of
from offworld.worlds.castle.rules import Rules

# Each is something that the observation or the map states, or that follows from it by the formula of the score.
Readings = dict[tuple[str, ...], object]

_AT_HOME = (Gather, Build, Extinguish, Repair, Demolish, Scout, SetPolicy)


class Before(NamedTuple):
    """What has to be kept of a view to make sense of the next."""

    position: Position
    offered: dict[str, Goods]
    asked: list[Goods]

    @classmethod
    def of(cls, view: View) -> "Before":
        offered = {name: offer.give for name, offer in view.offers.items()}
        return cls(Position.of(view), offered, [offer.receive for offer in view.offers_out])


class Evidence(NamedTuple):
    position: Position
    move: Move
    seen: Readings

    def surprises(self, rules: Rules) -> list[tuple[str, ...]]:
        """The readings that these rules get wrong."""
        expected = _readings(view_of(*self.position.after(rules, self.move)), self.position)
        if self.position.gift is not None:
            return [name for name, value in self.seen.items() if expected.get(name, 0) != value]
        return [name for name in {**self.seen, **expected} if self.seen.get(name) != expected.get(name)]


def evidence_of(before: Before, view: View) -> Evidence | None:
    """None for a turn in which a rival had a hand, since no rules could account for that. A deal is kept by itself."""
    position = before.position
    if view.turn != position.turn + 1 or view.raided_on == position.turn or view.allies:
        return None
    if bought := _bought(before, view):
        promised, arrived = bought
        seen: Readings = {("trade", resource): arrived.get(resource, 0) for resource in promised}
        return Evidence(position._replace(gift=promised), [TradeRespond(OFFER_ID, True)], seen)
    dealt = any(source in ("trade", "raids", "alliances") for source, _, _ in view.ledger)
    if dealt or any(result.code == MISSED or "party of" in result.text for result in view.results):
        return None
    move = [result.action for result in view.results if isinstance(result.action, _AT_HOME)]
    return Evidence(position._replace(outbreak=_outbreak(position, view)), move, _readings(view, position))


def _bought(before: Before, view: View) -> tuple[Goods, Goods] | None:
    """What was promised and what arrived, if there was exactly one deal."""
    gains = [goods for source, goods, sign in view.ledger if source == "trade" and sign > 0]
    promised = [
        before.offered[result.action.offer_id]
        for result in view.results
        if isinstance(result.action, TradeRespond) and result.action.accept and result.code == DONE
    ]
    if any("accepted your offer" in news.text for news in view.news):
        promised += before.asked
    return (promised[0], gains[0]) if len(gains) == len(promised) == 1 else None


def _outbreak(position: Position, view: View) -> int | None:
    """The lot that picks the structure which caught fire, if no other fire could have reached it."""
    if any(structure.burning for structure in position.structures):
        return None
    caught = [news.text.split()[1] for news in view.news if news.text.endswith("caught fire")]
    finished = [name for name, structure in view.estate.structures.items() if not structure.build_left][1:]
    return finished.index(caught[0]) if caught and caught[0] in finished else None


def _readings(view: View, position: Position) -> Readings:
    estate, rules = view.estate, view.rules
    other_points = composite(rules, view) - structure_worth(rules, view) // rules.scoring.structure_divisor
    return {
        **dict(_totals(view.ledger)),
        **{
            ("structure", name): (each.condition, each.burning, each.build_left, each.repair_left)
            for name, each in estate.structures.items()
        },
        ("population",): view.folk.population,
        ("housing",): estate.housing,
        ("store",): estate.store,
        ("reach",): estate.reach & position.known,
        ("points for structures",): view.score - other_points,
    }


def _totals(ledger: Iterable[Entry]) -> Iterator[tuple[tuple[str, ...], int]]:
    totals: Counter[tuple[str, ...]] = Counter()
    for source, goods, sign in ledger:
        for resource, amount in goods.items():
            totals[source, resource] += sign * amount
    return ((name, total) for name, total in totals.items() if total)
