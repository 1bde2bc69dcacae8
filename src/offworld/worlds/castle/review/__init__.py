"""The costliest decisions of one seat.

Rough futures pick a few decisions, and a better move for each. Futures that had no part in that choice then measure
them at the whole table, so a move that was picked for its luck is found out. All effort is counted in futures and
turns, never in seconds, so every machine gives the same answer.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from statistics import fmean
from typing import NamedTuple

from offworld.core.explanation import Findings, Moment, SeatedBot
from offworld.core.streams import Stream
from offworld.stats.estimate import ALPHA, estimate_mean
from offworld.worlds.castle.engine.copying import copy_state
from offworld.worlds.castle.engine.moves import Move
from offworld.worlds.castle.engine.phases import resolve
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.review.alternatives import Alternative, advice, edits
from offworld.worlds.castle.review.futures import Decision, at_the_table, roughly
from offworld.worlds.castle.review.stand_ins import StandIns, stand_ins_for
from offworld.worlds.castle.review.wording import move_text
from offworld.worlds.castle.text.moves import call_of

_LONG_LIST, SHORTLIST, FINALISTS = 18, 6, 4
# In points. Below it, a difference says more about the stand-in's habits than about the move.
LEAST_COST = 10

# The rough futures of each decision, of those on the long list, of each alternative, and of the best three.
_FIRST_LOOK, _LOOK_AGAIN, _SECOND_LOOK, _THIRD_LOOK = range(2), range(2, 5), range(5, 7), range(5, 10)
# With this many turns left, a rough gain is believed half as much as on the last turn.
_STEADY_TURNS = 60
# An edit names the fault, so it is preferred to a whole new move if it gains this share as much.
_EDIT_SHARE = 0.75
# Pairs of futures at the table: to see whether a finalist is worth measuring, to measure it, and to measure the first.
_TRIAL, _FUTURES, _MOST_FUTURES = 4, 28, 44
# A rough gain of this many points needs only half as many, which leaves time for the other finalists.
_PLAIN_GAIN = 100
# The turns that all the measuring may take.
_MOST_TURNS = 10_000

_METHOD = (
    "A cost is how many more points the better move scores than the played one, on average, when the match is played "
    "on from that turn with new luck and the built-in {name} in this seat. {others}A decision is listed only if it "
    f"cost at least {LEAST_COST} points and its {1 - ALPHA / FINALISTS:.2%} interval is above zero. Costs do not add "
    "up, and a weak plan that is spread over many turns may not show."
)


class _Suspect(NamedTuple):
    decision: Decision
    better: Alternative
    gain: float


def review(opening: State, turns: Sequence[Mapping[str, Move]], seat: str, bots: Mapping[str, SeatedBot]) -> Findings:
    """`turns` holds the moves of each turn, which are played on `opening`."""
    decisions, monuments = _replayed(opening, turns, seat)
    players = stand_ins_for(opening.rules, seat, monuments, bots)
    ranked = sorted((_first_look(each, players) for each in decisions), key=_likely_gain, reverse=True)
    again = (_looked_again(each, players) for each in ranked[:_LONG_LIST])
    ranked = sorted(again, key=_likely_gain, reverse=True)
    suspects = sorted((_closer_look(each, players) for each in ranked[:SHORTLIST]), key=_gain, reverse=True)
    moments = _measured([each for each in suspects[:FINALISTS] if each.gain >= LEAST_COST / 2], players)
    others = "Built-in players stand in for rivals that were not built in. " * any(
        name != seat and name not in bots for name in monuments
    )
    return Findings(
        moments=sorted(moments, key=lambda each: -each.cost),
        decisions=len(decisions),
        method=_METHOD.format(name=players.name, others=others),
    )


def _replayed(
    state: State, turns: Sequence[Mapping[str, Move]], seat: str
) -> tuple[list[Decision], dict[str, int | None]]:
    """The seat's decisions, and the turn on which each colony began a monument."""
    decisions, monuments = [], dict.fromkeys(state.colonies, 0)
    for moves in turns:
        turn = state.turn
        if seat in moves:
            decisions.append(Decision(copy_state(state), seat, moves))
        resolve(state, moves)
        for name, colony in state.colonies.items():
            monuments[name] = monuments[name] or turn * (colony.estate.count["monument"] > 0)
    ends = [*(each.state.turn for each in decisions[1:]), state.turn]
    decisions = [each._replace(span=end - each.state.turn) for each, end in zip(decisions, ends, strict=False)]
    return decisions, {name: turn or None for name, turn in monuments.items()}


def _gain(suspect: _Suspect) -> float:
    return suspect.gain


def _likely_gain(suspect: _Suspect) -> float:
    """The more turns are left, the more of a rough gain is luck."""
    return suspect.gain / (_STEADY_TURNS + suspect.decision.turns_left)


def _stream(decision: Decision) -> Stream:
    """A player that proposes a move must learn nothing of the seed."""
    return Stream(0, "advice", decision.state.turn)


def _first_look(decision: Decision, players: StandIns) -> _Suspect:
    usual = advice(players.name, players.by_seat[decision.seat](_stream(decision)), decision.view)
    return _Suspect(decision, usual, _rough_gain(decision, usual.move, players, _FIRST_LOOK))


def _looked_again(suspect: _Suspect, players: StandIns) -> _Suspect:
    gain = _rough_gain(suspect.decision, suspect.better.move, players, _LOOK_AGAIN)
    return suspect._replace(gain=fmean((suspect.gain, gain), (len(_FIRST_LOOK), len(_LOOK_AGAIN))))


def _rough_gain(decision: Decision, move: Move, players: StandIns, numbers: range) -> float:
    return fmean(
        roughly(decision, move, players, number) - roughly(decision, decision.played, players, number)
        for number in numbers
    )


def _closer_look(suspect: _Suspect, players: StandIns) -> _Suspect:
    decision, view = suspect.decision, suspect.decision.view
    strongest = advice("planner", players.reference(_stream(decision), view), view)
    options = [suspect.better, strongest, *edits(view, decision.played)]

    @cache
    def score(index: int | None, number: int) -> int:
        return roughly(decision, decision.played if index is None else options[index].move, players, number)

    def gain(index: int, numbers: range) -> float:
        return fmean(score(index, number) - score(None, number) for number in numbers)

    leaders = sorted(range(len(options)), key=lambda index: -gain(index, _SECOND_LOOK))[:3]
    best = max(leaders, key=lambda index: gain(index, _THIRD_LOOK) * (_EDIT_SHARE if options[index].source else 1))
    return _Suspect(decision, options[best], gain(best, _THIRD_LOOK))


def _measured(finalists: Sequence[_Suspect], players: StandIns) -> Iterator[Moment]:
    """A finalist may be dropped after its trial, but it is tested only once, so its error rate holds."""

    def leads(suspect: _Suspect, numbers: range) -> list[int]:
        decision, better, _ = suspect
        return [
            at_the_table(decision, better.move, players, number)
            - at_the_table(decision, decision.played, players, number)
            for number in numbers
        ]

    trials = [(each, leads(each, range(_TRIAL))) for each in finalists]
    turns = _MOST_TURNS
    for suspect, first in sorted(trials, key=lambda trial: -fmean(trial[1]) - trial[0].gain):
        decision, better, gain = suspect
        futures = (_MOST_FUTURES if suspect is finalists[0] else _FUTURES) // (2 if gain >= _PLAIN_GAIN else 1)
        needed = 2 * (futures - _TRIAL) * decision.turns_left
        if fmean(first) + gain < 2 * LEAST_COST or needed > turns:
            continue
        turns -= needed
        cost = estimate_mean(first + leads(suspect, range(_TRIAL, futures)), ALPHA / FINALISTS)
        # Where every future agrees, as on the last turn, there is no spread.
        low, high = (cost.mean if end is None else end for end in (cost.low, cost.high))
        if low > 0 and cost.mean >= LEAST_COST:
            yield Moment(
                turn=decision.state.turn,
                cost=round(cost.mean, 1),
                low=round(low, 1),
                high=round(high, 1),
                futures=futures,
                played=move_text(decision.view, decision.played),
                better=better.text,
                source=better.source,
                call={"turn": decision.state.turn, **call_of(better.move)},
            )
