"""Pacts run their course: offers lapse, goods that are due go out, and promises whose time is up are judged."""

from functools import reduce

from offworld.worlds.castle.basics.goods import Goods, covers
from offworld.worlds.castle.engine.actions.trade import arriving
from offworld.worlds.castle.engine.pacts import Pact, Promise, due_from
from offworld.worlds.castle.engine.promises import break_off, close, judge, open_promises
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.rules import Pacts


def settle(state: State, terms: Pacts) -> None:
    for colony in state.living:
        if not colony.affairs.pacts:
            continue
        for pact in [each for each in colony.affairs.pacts.values() if each.sender == colony.id]:
            if pact.agreed_on:
                _settle(state, terms, pact)
            elif pact.last_open_turn(state.rules.dealings.answer_turns) <= state.turn:
                close(state, pact, "lapsed")


def _settle(state: State, terms: Pacts, pact: Pact) -> None:
    """Both sides are judged before anything moves, so nobody pays for what will not come this turn."""
    turn, broken, excused = state.turn, list[Promise](), False
    for name in (pact.sender, pact.recipient):
        side, promises = state.colonies[name], open_promises(pact, name)
        if not covers(side.stock, due := due_from(promises, turn, turn)):
            # Only a robbery that came after it gave its word, and that explains the whole lack, is an excuse.
            since = max(turn - terms.excuse_turns, pact.made_on if name == pact.sender else pact.agreed_on)
            lost = (loot for robbed_on, loot in side.affairs.robberies if robbed_on >= since)
            if covers(reduce(_added, lost, side.stock), due):
                excused = True
            else:
                broken += [each for each in promises if each.payments(turn, turn)]
        for promise in promises:
            if promise.against and side.rivals[promise.against].fallen:
                judge(state, promise, "impossible", "death")
            elif promise.against and promise.turn <= turn:
                broken.append(promise)
    if broken:
        break_off(state, pact, broken, "lacked_goods")
        return
    if excused:
        close(state, pact, "ended, since raiders took what was due", "robbed")
        return
    for promise in pact.promises:
        if promise.payments(turn, turn):
            _pay(state, pact, promise)
        if promise.verdict == "open" and promise.turn <= turn:
            judge(state, promise, "kept")
    if all(promise.verdict != "open" for promise in pact.promises):
        close(state, pact, "is fulfilled")


def _pay(state: State, pact: Pact, promise: Promise) -> None:
    """The road's loss is rounded over all payments together, or it would swallow a small one whole."""
    payee, earlier = state.colonies[promise.to], promise.sent
    promise.sent = _added(earlier, state.colonies[promise.maker].lose("pacts", promise.goods))
    before, after = (arriving(state.rules, payee, promise.maker, sent) for sent in (earlier, promise.sent))
    came = {good: min(max(0, after[good] - before.get(good, 0)), promise.goods[good]) for good in after}
    received = payee.affairs.received
    payee.affairs.received = {**received, pact.id: _added(received.get(pact.id, {}), payee.gain("pacts", came))}


def _added(goods: Goods, more: Goods) -> Goods:
    return {**goods, **{resource: goods.get(resource, 0) + amount for resource, amount in more.items()}}
