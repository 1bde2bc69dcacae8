"""Offers, and the exchange of goods."""

from offworld.core.tools import quote
from offworld.worlds.castle.basics.goods import Goods, spell
from offworld.worlds.castle.engine import legality
from offworld.worlds.castle.engine.actions.checks import (
    Refusal,
    living_rival,
    pay,
    require,
    require_towards,
)
from offworld.worlds.castle.engine.actions.diplomacy import post
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.moves import TradeOffer, TradeRespond
from offworld.worlds.castle.engine.pacts import Exchange
from offworld.worlds.castle.engine.records import News, Offer
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.rules import Rules


def trade_offer(state: State, colony: Colony, action: TradeOffer) -> str:
    rival = living_rival(colony, action.target_colony_id)
    require_towards(state, rival, legality.against_trade(colony, rival))
    amounts = [*action.give.values(), *action.receive.values()]
    if not amounts:
        raise Refusal("empty_offer", "give and receive are both empty")
    if min(amounts) < 0:
        raise Refusal("bad_amount", "amounts cannot be negative")
    require(legality.against_another_offer(state.rules, colony, rival))
    pay(colony, action.give, "trade")

    offer = Offer(colony.id, rival.id, action.give, action.receive, state.turn)
    colony.offers_out.append(offer)
    other = state.colonies[rival.id]
    other.offers_numbered += 1
    other.offers[f"o{other.offers_numbered}"] = offer
    rival.offered_to_on = state.turn
    colony.tally.offers += 1
    if action.message:
        post(state, colony, rival, action.message, {})
    return "offered"


def trade_respond(state: State, colony: Colony, action: TradeRespond) -> str:
    offer = colony.offers.get(action.offer_id)
    if offer is None or offer.made_on == state.turn:
        raise Refusal("no_such_offer", f"you have no open offer {quote(action.offer_id)}")
    if not action.accept:
        return_offer(state, colony, action.offer_id, "was declined")
        return "declined"
    sender = state.colonies[offer.sender]
    rival = colony.rivals[sender.id]
    require_towards(state, rival, legality.against_trade(colony, rival))
    pay(colony, offer.receive, "trade")

    del colony.offers[action.offer_id]
    sender.offers_out.remove(offer)
    rules = state.rules
    came = arriving(rules, colony, sender.id, offer.give), arriving(rules, sender, colony.id, offer.receive)
    bought, proceeds = colony.gain("trade", came[0]), sender.gain("trade", came[1])
    sent = offer.give, offer.receive
    state.dealings.append(Exchange(state.turn, sender.id, colony.id, sent, (bought, proceeds), offer.made_on))
    for side, partner, received in ((colony, sender, bought), (sender, colony, proceeds)):
        side.tally.trades += 1
        side.tally.worth_received += rules.worth(received)
        side.tally.deals_after_talk += side.just_wrote_to(partner.id, state.turn)
    sender.news.append(News("trade", f"{colony.id} accepted your offer; you got {spell(proceeds)}"))
    return f"you got {spell(bought)}"


def return_offer(state: State, recipient: Colony, offer_id: str, fate: str) -> None:
    """Closes an offer and hands the escrow back."""
    offer = recipient.offers.pop(offer_id)
    sender = state.colonies[offer.sender]
    sender.offers_out.remove(offer)
    sender.gain("trade", offer.give)
    sender.news.append(News("trade", f"your offer to {recipient.id} {fate}"))


def arriving(rules: Rules, buyer: Colony, seller: str, sent: Goods) -> Goods:
    allied = seller in buyer.allies
    goods = rules.delivered(sent, allied, buyer.rivals[seller].home is not None)
    for quirk in () if allied else rules.quirks:
        goods = quirk.delivered(sent, buyer.estate, goods)
    return goods
