"""Judging promises. A pact ends when all are judged, and one that is broken ends it for both sides."""

from offworld.core.dealings import Breach, Excuse, Verdict
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.pacts import Pact, Promise
from offworld.worlds.castle.engine.records import News
from offworld.worlds.castle.engine.state import State

_HOW = {"renounced": "renounced it", "made_war": "made war", "lacked_goods": "did not do what was due"}


def judge(state: State, promise: Promise, verdict: Verdict, cause: Breach | Excuse | None = None) -> None:
    promise.verdict, promise.judged_on, promise.cause = verdict, state.turn, cause
    record = state.colonies[promise.maker].affairs.record
    least = state.rules.pacts.least_goods if state.rules.pacts else 0
    record.kept += verdict == "kept" and promise.is_for_later and sum(promise.sent.values()) >= max(1, least)
    record.broken += verdict == "broken"


def close(state: State, pact: Pact, fate: str, excuse: Excuse | None = None) -> None:
    """Whatever is still open can no longer be done, and has the `excuse`. `fate` is what both sides are told."""
    for promise in pact.promises:
        if pact.agreed_on and promise.verdict == "open":
            judge(state, promise, "impossible", excuse)
    for name in (pact.sender, pact.recipient):
        side = state.colonies[name]
        del side.affairs.pacts[pact.id]
        if pact.agreed_on:
            side.affairs.ended.append(pact)
        side.news.append(News("pact", f"pact {pact.id} {fate}"))


def break_off(state: State, pact: Pact, broken: list[Promise], cause: Breach) -> None:
    for promise in broken:
        judge(state, promise, "broken", "not_done" if cause == "lacked_goods" and not promise.goods else cause)
    for name in dict.fromkeys(promise.to for promise in broken):
        state.colonies[name].agenda.alerts.append(f"{pact.partner_of(name)} broke a pact")
    breakers = " and ".join(dict.fromkeys(promise.maker for promise in broken))
    close(state, pact, f"was broken by {breakers}, who {_HOW[cause]}", "pact_broken")


def open_promises(pact: Pact, maker: str) -> list[Promise]:
    return [promise for promise in pact.promises if promise.maker == maker and promise.verdict == "open"]


def start_war(state: State, attacker: Colony, other: Colony) -> None:
    """It breaks the attacker's word, and frees the other of its own.

    A pact that the other accepted only this turn is one that the attacker could not know of.
    """
    for pact in [each for each in attacker.affairs.pacts.values() if each.partner_of(attacker.id) == other.id]:
        known = pact.agreed_on and (pact.agreed_on < state.turn or pact.recipient == attacker.id)
        if known and (broken := open_promises(pact, attacker.id)):
            break_off(state, pact, broken, "made_war")
        else:
            close(state, pact, "ended in war", "war")


def note_raid(state: State, raider: Colony, target: Colony) -> None:
    for promise in raider.affairs.promises():
        if promise.maker == raider.id and promise.against == target.id:
            judge(state, promise, "kept")
