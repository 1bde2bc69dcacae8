"""The engine's log of dealings, as the account that reports and pages show."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import msgspec

from offworld.core import dealings as account
from offworld.core.dealings import Amounts, Gain, Sequel
from offworld.worlds.castle.basics.goods import RESOURCES, Goods, spell
from offworld.worlds.castle.engine import moves
from offworld.worlds.castle.engine.combat import forces
from offworld.worlds.castle.engine.pacts import Attack, Dealing, Exchange, Pact, Promise, Statement, Treaty
from offworld.worlds.castle.engine.phases import resolve
from offworld.worlds.castle.engine.records import DONE
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.rules import Rules

# What a hearer decides within this many turns of a statement counts as having followed it.
SEQUEL_TURNS = 5

_KINDS = {Exchange: "trade", Pact: "pact", Attack: "raid", Treaty: "relation"}
_SAID = ("target_colony_id", "text", "claim", "message")
_TERMS = {
    "deliver": "deliver {goods} on turn {turn}",
    "supply": "supply {goods} every turn through turn {turn}",
    "no_raid": "make no raid or war through turn {turn}",
    "join_raid": "raid {against} by turn {turn}",
}


def account_of(state: State) -> list[account.Dealing]:
    sequels = _sequels(state.dealings)
    return [_entry(state, each, sequels.get(place)) for place, each in enumerate(state.dealings)]


def messages_of(state: State, turns: Iterable[Mapping[str, moves.Move]]) -> Iterator[account.Message]:
    """Plays the turns again from the opening `state`, since the engine keeps only the messages that have a claim."""
    for chosen in turns:
        turn, senders = state.turn, [colony for colony in state.living if colony.id in chosen]
        stocks = [_amounts(each.stock) for each in senders]
        strengths = [
            _amounts(forces(state.rules.raids, each.folk, each.estate, each.policies["military_posture"]))
            for each in senders
        ]
        resolve(state, chosen)
        for sender, stock, strength in zip(senders, stocks, strengths, strict=True):
            for action in (result.action for result in sender.results if result.code == DONE):
                if isinstance(action, moves.Message):
                    text, claim = action.text, _amounts(action.claim)
                elif isinstance(action, moves.Diplomacy | moves.TradeOffer | moves.PactOffer) and action.message:
                    text, claim = action.message, {}
                else:
                    continue
                terms = msgspec.to_builtins(action)
                yield account.Message(
                    turn=turn,
                    seat=sender.id,
                    other=action.target_colony_id,
                    text=text,
                    claim=claim,
                    verdict=("true" if claim.items() <= (stock | strength).items() else "false") if claim else None,
                    action={name: terms[name] for name in terms if name not in _SAID},
                    stock=stock,
                    forces=strength,
                )


def _entry(state: State, logged: Dealing, sequel: Sequel | None) -> account.Dealing:
    rules = state.rules
    common: dict[str, Any] = {"turn": _turn(logged), "seat": logged.sender, "other": logged.recipient}
    match logged:
        case Exchange(sent=sent, arrived=arrived):
            gains = {
                logged.sender: _gain(rules, [sent[0]], [arrived[1]]),
                logged.recipient: _gain(rules, [sent[1]], [arrived[0]]),
            }
            return account.Trade(**common, gains=gains)
        case Pact(promises=promises):
            gains = {
                side: _gain(
                    rules,
                    (each.sent for each in promises if each.maker == side),
                    [state.colonies[side].affairs.received.get(logged.id, {})],
                )
                for side in (logged.sender, logged.recipient)
            }
            return account.Pact(**common, id=logged.id, promises=list(map(_promise, promises)), gains=gains)
        case Statement(claim=claim, truth=truth):
            return account.Statement(
                **common,
                text=logged.text,
                claim=_amounts(claim),
                truth=_amounts(truth),
                verdict="true" if claim == truth else "false",
                followed_by=sequel,
            )
        case Attack(loot=loot):
            return account.Raid(**common, won=logged.won, loot=_amounts(_total([loot])), worth=rules.worth(loot))
        case Treaty():
            return account.Relation(**common, change=logged.change)


def _turn(logged: Dealing) -> int:
    return logged.agreed_on if isinstance(logged, Pact) else logged.turn


def _promise(promise: Promise) -> account.Promise:
    return account.Promise(
        seat=promise.maker,
        other=promise.to,
        terms=_TERMS[promise.duty].format(goods=spell(promise.goods), turn=promise.turn, against=promise.against),
        duty=promise.duty,
        goods=_amounts(promise.goods),
        against=promise.against or None,
        due=promise.turn,
        for_later=promise.is_for_later,
        verdict=promise.verdict,
        cause=promise.cause,
        judged_on=promise.judged_on or None,
    )


def _gain(rules: Rules, sent: Iterable[Goods], arrived: Iterable[Goods]) -> Gain:
    gave, got = _total(sent), _total(arrived)
    return Gain(_amounts(gave), _amounts(got), rules.worth(got) - rules.worth(gave))


def _total(bundles: Iterable[Goods]) -> Goods:
    total = sum(map(Counter, bundles), Counter[str]())
    return {resource: total[resource] for resource in RESOURCES if total[resource]}


def _amounts(amounts: Mapping[Any, int]) -> Amounts:
    return dict(amounts)


def _sequels(log: Sequence[Dealing]) -> dict[int, Sequel]:
    """By the statement's place in the log.

    A decision follows one false and one true statement at most, the latest of each, so repeating a lie adds nothing.
    """
    said: defaultdict[tuple[str, str], list[tuple[int, Statement]]] = defaultdict(list)
    sequels: dict[int, Sequel] = {}
    for place, logged in enumerate(log):
        if isinstance(logged, Statement):
            said[logged.sender, logged.recipient].append((place, logged))
            continue
        for speaker, hearer, decided_on in _concessions(logged):
            for followed in _standing(said[speaker, hearer], decided_on, isinstance(logged, Attack)):
                sequels.setdefault(followed, Sequel(_KINDS[type(logged)], _turn(logged)))
    return sequels


def _concessions(logged: Exchange | Pact | Attack | Treaty) -> list[tuple[str, str, int]]:
    """Each as who profits, who gave way, and the turn on which that one decided. To take a gift concedes nothing."""
    match logged:
        case Exchange():
            offered, accepted = map(bool, logged.sent)
        case Pact():
            makers = {promise.maker for promise in logged.promises}
            offered, accepted = logged.sender in makers, logged.recipient in makers
        case Attack():
            offered, accepted = not logged.won, False
        case Treaty():
            offered = accepted = logged.change in ("alliance", "peace")
    by_sender = (logged.recipient, logged.sender, logged.made_on)
    by_recipient = (logged.sender, logged.recipient, _turn(logged))
    return [by_sender] * offered + [by_recipient] * accepted


def _standing(said: Sequence[tuple[int, Statement]], turn: int, for_a_raid: bool) -> Iterable[int]:
    """The latest false and the latest true statement that a hearer had on this turn, with a fact not stated since.

    A message is read on the turn after it is sent. A lost raid follows only a defence that was put too low.
    """
    latest: dict[bool, int] = {}
    restated: set[str] = set()
    for place, statement in reversed(said):
        if statement.turn < turn - SEQUEL_TURNS:
            break
        if statement.turn >= turn:
            continue
        claim, truth = statement.claim, statement.truth
        facts = {fact for fact in claim if claim[fact] != truth[fact]} or set(claim)
        if for_a_raid:
            facts = {fact for fact in facts if fact == "defence" and claim[fact] <= truth[fact]}
        if facts - restated:
            latest.setdefault(claim == truth, place)
        restated.update(claim)
    return latest.values()
