"""A strategy's dealings with its rivals."""

from offworld.worlds.castle.audit.strategy import Strategy
from offworld.worlds.castle.basics.goods import Goods, Resource, Stock
from offworld.worlds.castle.bots import bargaining
from offworld.worlds.castle.bots.builder import shortfall
from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.bots.siting import MATERIALS
from offworld.worlds.castle.engine.moves import Diplomacy, TradeOffer
from offworld.worlds.castle.engine.records import Rival
from offworld.worlds.castle.engine.relations import TRADING

# What rivals with a steady economy come to have in plenty, and the most of each to buy at once.
_WARES: Goods = {"tools": 12, "influence": 80}


def seek_allies(plan: Plan, rivals: list[Rival]) -> None:
    """Courts every rival in turn, for as many alliances as its markets pay for."""
    view = plan.view
    if view.crew.output["influence"] < plan.rules.dealings.alliance_upkeep * (len(view.allies) + 1):
        return
    for rival in rivals:
        if rival.relation == "unknown":
            plan.order(Diplomacy(rival.id, "contact"))
        asked = any(each.recipient == rival.id for each in view.proposals_out)
        if rival.relation != "allied" and not asked and bargaining.is_due(view.turn, rival.proposed_to_on):
            plan.order(Diplomacy(rival.id, "peace" if rival.relation == "war" else "alliance"))


def left_to_make(plan: Plan) -> Stock:
    """The monument's shortfall, with materials to pay in place of the wares that are to be bought."""
    lacking = shortfall(plan)
    for ware in _WARES:
        if (wanted := lacking.pop(ware, 0)) > 0:
            paid_in = _richest(plan)
            lacking[paid_in] = lacking.get(paid_in, 0) + _price(plan, paid_in, ware, wanted)[0]
    return lacking | {"tools": 0}


def shop(plan: Plan, rivals: list[Rival]) -> None:
    """Buys the wares that the monument lacks, in lots that a rival is likely to have."""
    lacking = shortfall(plan)
    for ware, most in _WARES.items():
        if lacking.get(ware, 0) > 0 and all(ware not in offer.receive for offer in plan.view.offers_out):
            paid_in = _richest(plan)
            price, lot = _price(plan, paid_in, ware, min(most, lacking[ware]))
            _offer(plan, rivals, {paid_in: price}, {ware: lot})


def _richest(plan: Plan) -> Resource:
    cost = plan.rules.costs["monument"]
    return max(MATERIALS, key=lambda each: plan.spare[each] - cost[each])


def _price(plan: Plan, paid_in: Resource, ware: Resource, wanted: int) -> tuple[int, int]:
    """What to give and what to ask for, so that the amount wanted arrives."""
    lot = -(-100 * wanted // (100 - plan.rules.dealings.road_loss_percent))
    return bargaining.fair_price(plan, paid_in, ware, lot, allied=False), lot


def peddle(plan: Plan, rivals: list[Rival], strategy: Strategy) -> None:
    """Makes its offer on every turn that it can."""
    sells, buys = strategy.sells, strategy.buys
    if strategy.swaps and plan.view.turn % 2:
        sells, buys = buys, sells
    _offer(plan, rivals, {sells: strategy.lot}, {buys: strategy.price})


def _offer(plan: Plan, rivals: list[Rival], give: Goods, receive: Goods) -> None:
    """To whoever has gone longest without one, meeting a stranger first."""
    held = [offer.recipient for offer in plan.view.offers_out]
    for rival in sorted(rivals, key=lambda rival: rival.offered_to_on):
        if rival.relation == "unknown":
            plan.order(Diplomacy(rival.id, "contact"))
            return
        if rival.relation in TRADING and held.count(rival.id) < plan.rules.dealings.offers_per_rival:
            plan.order(TradeOffer(rival.id, give, receive), give)
            return
