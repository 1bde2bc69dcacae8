"""Judging, answering and making offers and proposals."""

from offworld.worlds.castle.basics.goods import SUPPLIES, Goods, Resource, covers
from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.engine.moves import Diplomacy, DiplomacyRespond, TradeOffer, TradeRespond
from offworld.worlds.castle.engine.records import Proposal, Rival
from offworld.worlds.castle.engine.relations import TRADING

# What a unit is worth to a bot that has enough. Materials turn into structures, so they count for more than the
# composite's own weights say.
PRICES: Goods = {"food": 0, "water": 0, "wood": 4, "stone": 4, "ore": 2, "tools": 6, "influence": 1}
_NEED_PREMIUM: Goods = {"food": 6, "water": 6, "wood": 5, "stone": 5, "ore": 6, "tools": 12, "influence": 2}
_PRICE_OF_AN_ACTION = 12
_LOT = 16
_BOUGHT: tuple[Resource, ...] = ("wood", "stone", "ore")
_PATIENCE = 12
_ALLIANCE_TURNS = 6

ENOUGH: Goods = {"wood": 30, "stone": 24, "ore": 12, "tools": 3, "influence": 10}


def gain(plan: Plan, enough: Goods, received: Goods, paid: Goods) -> int:
    """The change in the value of the whole stock, so that no series of deals can lead a bot round in a circle."""
    view = plan.view
    total = 0
    for resource in {**received, **paid}:
        before = view.stock[resource]
        after = before + received.get(resource, 0) - paid.get(resource, 0)
        if resource in SUPPLIES:
            needed = min(view.estate.store, (plan.rules.people.growth_reserve + 1) * view.folk.population)
        else:
            needed = enough[resource]
        total += PRICES[resource] * (after - before)
        total += _NEED_PREMIUM[resource] * (min(after, needed) - min(before, needed))
    return total


def answer_offers(plan: Plan, enough: Goods) -> None:
    """Takes the best offer if it repays the action. The others are left to lapse, which costs nothing."""
    view = plan.view
    if view.estate.blocks_trade or "trade" in plan.forgone:
        return
    best, best_gain = None, _PRICE_OF_AN_ACTION
    for offer_id, offer in view.offers.items():
        if covers(plan.spare, offer.receive):
            arriving = plan.rules.delivered(offer.give, offer.sender in view.allies)
            if (value := gain(plan, enough, arriving, offer.receive)) > best_gain:
                best, best_gain = offer_id, value
    if best:
        plan.order(TradeRespond(best, True), view.offers[best].receive)


def wants_ally(plan: Plan) -> bool:
    """An ally's sight repays the upkeep while much of the map is unknown, and its peace once markets pay for it."""
    view = plan.view
    if "alliance" in plan.forgone or view.allies:
        return False
    if view.crew.output["influence"] >= plan.rules.dealings.alliance_upkeep:
        return True
    affordable = view.stock["influence"] >= _ALLIANCE_TURNS * plan.rules.dealings.alliance_upkeep
    return affordable and 2 * view.chart.known.bit_count() < view.scenario.size**2


def answer_proposals(plan: Plan, victim: Rival | None = None) -> None:
    """Accepts peace, and an alliance if it wants one, from anyone but the rival it means to raid."""
    for proposal_id, proposal in plan.view.proposals.items():
        if _is_welcome(plan, proposal) and (victim is None or proposal.sender != victim.id):
            plan.order(DiplomacyRespond(proposal_id, True))
            return


def _is_welcome(plan: Plan, proposal: Proposal) -> bool:
    return proposal.operation == "peace" or wants_ally(plan)


def make_offer(plan: Plan, partners: list[Rival]) -> None:
    """Offers its greatest surplus for what it lacks most, to the partner that it has not asked for longest."""
    view, spare = plan.view, plan.spare
    if view.offers_out or view.estate.blocks_trade or plan.turns_left < 2 * plan.rules.dealings.answer_turns:
        return
    partners = [each for each in partners if each.relation in TRADING and is_due(view.turn, each.offered_to_on)]
    if not partners:
        return
    lacking = min(
        _BOUGHT, key=lambda resource: spare[resource] - ENOUGH[resource] + _LOT * bool(plan.sources(resource))
    )
    if spare[lacking] >= ENOUGH[lacking]:
        return
    surplus = max(ENOUGH, key=lambda resource: (spare[resource] - ENOUGH[resource]) * PRICES[resource])
    if surplus == lacking:
        return
    partner = min(partners, key=lambda rival: rival.offered_to_on)
    allied = partner.id in view.allies
    give, receive = {surplus: fair_price(plan, surplus, lacking, _LOT, allied)}, {lacking: _LOT}
    if gain(plan, ENOUGH, plan.rules.delivered(receive, allied), give) > 0:
        plan.order(TradeOffer(partner.id, give, receive), give)


def fair_price(plan: Plan, paid_in: Resource, bought: Resource, lot: int, allied: bool) -> int:
    """Enough that a bot with plenty of both still gains after the road's loss."""
    price = lot * PRICES[bought] + _PRICE_OF_AN_ACTION
    return price * 100 // (100 - (0 if allied else plan.rules.dealings.road_loss_percent)) // PRICES[paid_in] + 2


def is_due(turn: int, last_asked_on: int) -> bool:
    return not last_asked_on or turn - last_asked_on >= _PATIENCE


def court(plan: Plan, rivals: list[Rival]) -> None:
    """Makes one advance: contact with a stranger, or else peace or an alliance that it has not proposed lately."""
    view = plan.view
    for rival in rivals:
        if rival.relation == "unknown":
            plan.order(Diplomacy(rival.id, "contact"))
            return
    if view.proposals_out or view.proposals:
        return
    for rival in rivals:
        if not is_due(view.turn, rival.proposed_to_on):
            continue
        if rival.relation == "war" or (rival.relation == "contacted" and wants_ally(plan)):
            plan.order(Diplomacy(rival.id, "peace" if rival.relation == "war" else "alliance"))
            return
