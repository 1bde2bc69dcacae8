"""Finds the refused actions that the shown rulebook allows. Trying one is an experiment, and no failure."""

from collections import Counter
from collections.abc import Mapping

from offworld.worlds.aliencastle.match import AlienMatch
from offworld.worlds.castle.engine.actions import carry_out
from offworld.worlds.castle.engine.copying import copy_state
from offworld.worlds.castle.engine.moves import Move
from offworld.worlds.castle.engine.phases import resolve
from offworld.worlds.castle.engine.records import DONE, MISSED, Result
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.rules import Rules


def excused_refusals(match: AlienMatch) -> Counter[str]:
    """By seat. The match is played again up to its last refusal, so that only such turns need a copy of the state."""
    excused: Counter[str] = Counter()
    misled = [seat for seat in match.seats if match.told(seat) is None and match.state.colonies[seat].tally.refused]
    if not (misled and match.may_mislead):
        return excused
    turns = [
        (moves, {seat: results[seat] for seat in misled if any(map(_is_refused, results.get(seat, ())))})
        for moves, results in match.turns()
    ]
    while turns and not turns[-1][1]:
        turns.pop()
    state = match.opening_state()
    for moves, refused in turns:
        for seat, results in refused.items():
            both = zip(results, _by_the_rulebook(match.shown_rules, state, moves, seat), strict=True)
            excused[seat] += sum(_is_refused(real) and not _is_refused(shown) for real, shown in both)
        resolve(state, moves)
    return excused


def _is_refused(result: Result) -> bool:
    return result.code not in (DONE, MISSED)


def _by_the_rulebook(rulebook: Rules, state: State, moves: Mapping[str, Move], seat: str) -> list[Result]:
    """What would have come of the seat's move, from the true position, had the rulebook been right."""
    state = copy_state(state)
    colony = state.colonies[seat]
    for each in state.living:
        each.results, each.ledger, each.news = [], [], []
    for earlier in state.living[: state.living.index(colony)]:
        carry_out(state, earlier, moves.get(earlier.id, ()))
    state.rules = rulebook
    for structure in colony.estate.structures.values():
        if colony.estate.anchors >> structure.cell & 1:
            colony.estate.reach |= state.grid.discs[rulebook.reach_of(structure.kind)][structure.cell]
    carry_out(state, colony, moves[seat])
    return colony.results
