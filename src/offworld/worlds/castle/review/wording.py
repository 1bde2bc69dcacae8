"""A move in words, with what its ids stood for. A player's prose is left out."""

from offworld.worlds.castle.basics.goods import spell
from offworld.worlds.castle.engine import moves
from offworld.worlds.castle.engine.moves import Action, Move, Orders, Standing
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.text.results import order_text


def move_text(view: View, move: Move) -> str:
    orders = move[-1] if move and isinstance(move[-1], Orders) else Orders()
    actions = [action_text(view, each) for each in move if each is not orders]
    queue = [
        action_text(view, each.action) + f" from turn {each.from_turn}" * (each.from_turn > view.turn)
        for each in orders.queue or ()
    ]
    standing = orders.standing and standing_text(orders.standing)
    parts = [
        actions and f"Now: {'; '.join(actions)}.",
        orders.queue is not None and f"Queue: {'; '.join(queue) or 'empty'}.",
        standing and f"Standing: {standing}.",
        orders.until > view.turn + 1 and f"Until turn {orders.until}.",
    ]
    return " ".join(part for part in parts if isinstance(part, str) and part) or "Nothing."


def action_text(view: View, action: Action) -> str:
    text = order_text(action)
    if isinstance(action, moves.TradeRespond | moves.PactRespond | moves.DiplomacyRespond):
        text += " accept" if action.accept else " decline"
    match action:
        case moves.Demolish() | moves.Repair() | moves.Extinguish() if action.structure_id in view.estate.structures:
            return f"{text} ({view.estate.structures[action.structure_id].kind})"
        case moves.TradeOffer():
            return f"{text} ({spell(action.give)} for {spell(action.receive)})"
        case moves.TradeRespond() if offer := view.offers.get(action.offer_id):
            return f"{text} ({spell(offer.receive)} for {offer.sender}'s {spell(offer.give)})"
        case moves.PactOffer():
            return f"{text} ({', '.join(map(_term_text, action.terms))})"
        case moves.SetJobs():
            lists = (("first", action.first), ("paused", action.paused))
            return f"{text} ({', '.join(' '.join((name, *kinds)) for name, kinds in lists if kinds) or 'as usual'})"
    return text


def standing_text(standing: Standing) -> str:
    switches = {"douse": standing.douse, "repair": standing.repair, "quiet": standing.quiet}
    parts = [name if on else f"no {name}" for name, on in switches.items() if on is not None]
    parts += [f"gather {standing.gather}"] * (standing.gather is not None)
    return ", ".join([*parts, *[f"keep {spell(standing.keep or {})}"] * bool(standing.keep)])


def _term_text(term: moves.Term) -> str:
    words = (term.by, term.duty, term.goods and spell(term.goods), term.turn and f"by turn {term.turn}")
    return " ".join(word for word in words if isinstance(word, str))
