"""Holds a built-in player to what one call may carry. A journal with a larger move would not replay."""

from msgspec.structs import replace

from offworld.worlds.castle.engine.moves import Action, Diplomacy, Message, Move, Orders, PactOffer, TradeOffer
from offworld.worlds.castle.rules import Rules
from offworld.worlds.castle.text.tools import longest_move


def within_limits(rules: Rules, actions: Move, orders: Orders) -> Move:
    assert rules.pacts and rules.queueing
    allowed = [each for each in actions if not isinstance(each, PactOffer) or len(each.terms) <= rules.pacts.most_terms]
    queue = orders.queue and orders.queue[: rules.queueing.longest_queue]
    return [*(_cut(rules, each) for each in allowed[: longest_move(rules)]), replace(orders, queue=queue)]


def _cut(rules: Rules, action: Action) -> Action:
    length = rules.dealings.message_length
    if isinstance(action, Message):
        return replace(action, text=action.text[:length])
    if isinstance(action, Diplomacy | TradeOffer | PactOffer):
        return replace(action, message=action.message[:length])
    return action
