"""The other moves that are tried for a decision. Each is made from the played move and the seat's view alone."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from offworld.core.episode import Bot
from offworld.worlds.castle.engine.moves import Action, Build, Message, Move, Orders, Wait, kind_of
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.governors.works import PERIOD
from offworld.worlds.castle.review.wording import action_text, move_text, standing_text


class Alternative(NamedTuple):
    """`source` is the name of the player that proposes it, and None for an edit."""

    move: Move
    text: str
    source: str | None = None


def advice(name: str, bot: Bot, view: View) -> Alternative:
    move = bot.decide(view)
    return Alternative(move, move_text(view, move), name)


def edits(view: View, played: Move) -> Iterator[Alternative]:
    """The played move without each kind of order in it, without its standing orders, and with a shorter wait."""
    orders = played[-1] if played and isinstance(played[-1], Orders) else None
    actions, queue = played[:-1] if orders else played, orders and orders.queue
    every = [*actions, *(each.action for each in queue or ())]
    for group in dict.fromkeys(_group(each) for each in every if not isinstance(each, Message | Wait)):
        rest = [replace(orders, queue=queue and [q for q in queue if _group(q.action) != group])] if orders else []
        dropped = "; ".join(action_text(view, each) for each in every if _group(each) == group)
        move = [*(each for each in actions if _group(each) != group), *rest]
        yield Alternative(move, f"The same without: {dropped}.")
    if orders and orders.standing:
        text = f"The same without the standing orders: {standing_text(orders.standing)}."
        yield Alternative([*actions, replace(orders, standing=None)], text)
    if orders and orders.until > (soon := view.turn + PERIOD):
        yield Alternative([*actions, replace(orders, until=soon)], f"The same, but only until turn {soon}.")


def _group(action: Action) -> str:
    return action.structure if isinstance(action, Build) else kind_of(action)
