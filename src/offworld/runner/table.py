"""An episode with a journal. Every recorded input passes through here, so all players are measured alike."""

import json
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from offworld.core.episode import Branch, Effect, Reply, SetsSheets
from offworld.core.extras import release
from offworld.core.play import call_tool, play_bots
from offworld.core.seat import Answer, Message, SkipReason
from offworld.journal.file import Journal, open_journal
from offworld.journal.records import (
    BotMoves,
    Call,
    Claim,
    Claimed,
    Faulted,
    Handover,
    Header,
    Record,
    Result,
    Retire,
    RetireReason,
    Said,
    SeatLine,
    SeatRecord,
    Skip,
)
from offworld.journal.state import EpisodeState, at_line
from offworld.runner.clock import ThinkingClock, now, pause_clock

MAX_ARGUMENT_CHARACTERS = 100_000
MAX_ARGUMENT_DEPTH = 16
_MAX_NAME_CHARACTERS = 100


class Table:
    @pause_clock()
    def __init__(self, journal: Journal, records: list[Record]) -> None:
        header = records[0]
        assert isinstance(header, Header)
        self.path = journal.path
        self.header = header
        self.state = EpisodeState(header)
        self.episode = self.state.episode
        self._sheets = self.episode if isinstance(self.episode, SetsSheets) else None
        self.clock = ThinkingClock()
        self.finished = isinstance(records[-1], Result)
        self.histories: defaultdict[Branch, list[Message]] = defaultdict(list)
        # What keyed inputs were answered before a resume. A `Reply` is an answer that is still awaited.
        self.earlier_answers: dict[tuple[Branch, str], Answer | Reply] = {}
        # The calls that a resumed Python player has to make again, each with the key of its answer.
        self.earlier_calls: defaultdict[Branch, deque[tuple[str, Call]]] = defaultdict(deque)
        self._journal = journal
        self._bots = {
            seat: self.state.bot(seat, each.spec.model) for seat, each in header.seats.items() if each.kind.is_built_in
        }
        self._has_last_words = any(kind.has_last_words for kind in header.kinds)
        self._resume(records)
        # Every outside seat is absent again after a resume, so that a crash here costs no agent its turns.
        self.absent = {
            seat for seat, each in header.seats.items() if each.kind.is_outside and not self.state.is_done(Branch(seat))
        }
        self._all_joined = now()

    @property
    def is_over(self) -> bool:
        return not self.episode.waiting()

    @pause_clock()
    def advance(self) -> None:
        """Plays the bots until only other players are waited for, and starts those players' clocks."""
        episode = self.episode
        for name, moves in play_bots(episode, self._bots):
            self._journal.append(BotMoves(moves, name))
            self.state.settle()
        self.clock.run_for(branch for branch in episode.waiting() if branch.seat not in self.absent)
        if self.is_over and not self._has_last_words:
            self.finish()

    def join(self, seat: str) -> None:
        self.absent.discard(seat)
        self._all_joined = now()
        self.advance()

    def deadline_left(self, branch: Branch) -> float | None:
        """None while no deadline runs for the branch. None runs until every outside seat has joined."""
        opened = self.clock.opened(branch)
        if self.header.deadline is None or opened is None or self.absent:
            return None
        tasks = 1
        if self._sheets:
            is_human = self.header.seats[branch.seat].kind.is_human
            tasks = self._sheets.parts_due(branch) if is_human else self._sheets.tasks_due(branch)
        return max(opened, self._all_joined) + tasks * self.header.deadline - now()

    @pause_clock()
    def call(self, branch: Branch, tool: str, arguments: object, key: str | None = None) -> Reply:
        ms = self.clock.lap(branch)
        tool, arguments = _storable_text(tool)[:_MAX_NAME_CHARACTERS], storable(arguments)
        reply = call_tool(self.episode, branch, tool, arguments)
        line = Call(
            seat=branch.seat, branch=branch.name, ms=ms, tool=tool, arguments=arguments, effect=reply.effect, key=key
        )
        self._write(line)
        if reply.effect is Effect.MOVE:
            self._moved(branch)
        return reply

    @pause_clock()
    def skip(self, branch: Branch, reason: SkipReason, key: str | None = None) -> None:
        ms = self.clock.lap(branch)
        self.state.skip(branch)
        self._write(Skip(seat=branch.seat, branch=branch.name, ms=ms, reason=reason, key=key))
        self._moved(branch)

    def retire(self, branch: Branch, reason: RetireReason) -> None:
        self._write(Retire(seat=branch.seat, branch=branch.name, ms=self.clock.lap(branch), reason=reason))
        self.advance()

    def record(self, branch: Branch, message: Message) -> None:
        self._write(Said(seat=branch.seat, branch=branch.name, ms=self.clock.lap(branch), message=message))

    def claim(self, seat: str, claim: Claim) -> None:
        self._write(Claimed(seat=seat, claim=claim))

    def hand_over(self, seat: str, bot: str) -> None:
        self._bots[seat] = self.state.bot(seat, bot)
        self._write(Handover(seat=seat, bot=bot))
        if seat in self.absent:
            self.join(seat)
        self.advance()

    def fault(self, seat: str, message: str) -> None:
        self._journal.append(Faulted(seat, _storable_text(message)))

    @pause_clock()
    def finish(self) -> None:
        if not self.finished:
            self._journal.append(self.state.result())
            self.finished = True

    def _write(self, line: SeatRecord) -> None:
        self._journal.append(line)
        self.state.count(line)

    def _moved(self, branch: Branch) -> None:
        self.clock.stop(branch)
        self.advance()

    def _resume(self, records: list[Record]) -> None:
        unanswered: dict[Branch, str] = {}
        for number, record in enumerate(records[1:], 2):
            with at_line(self.path, number):
                if isinstance(record, SeatLine):
                    self._resume_seat(record, unanswered)
                    continue
                if isinstance(record, BotMoves):
                    for seat in record.moves:
                        self._bots[seat].decide(self.episode.view(self.state.branch(seat, record.branch)))
                self.state.apply(record)

    def _resume_seat(self, line: SeatRecord, unanswered: dict[Branch, str]) -> None:
        branch = self.state.branch(line.seat, line.branch)
        if branch in unanswered:
            # The branch is speaking again, so the observation that it was waiting for is the current one.
            slot = branch, unanswered.pop(branch)
            self.earlier_answers[slot] = Answer(self.earlier_answers[slot].effect, self.state.observe(branch), True)
        reply = self.state.apply(line)
        if isinstance(line, Said):
            self.histories[branch].append(line.message)
        elif isinstance(line, Handover):
            self._bots[line.seat] = self.state.bot(line.seat, line.bot)
        elif isinstance(line, Call | Skip) and reply and (key := line.key or self._call_to_repeat(branch, line)):
            if reply.text is None:
                unanswered[branch] = key
            self.earlier_answers[branch, key] = reply if reply.text is None else Answer(reply.effect, reply.text, False)

    def _call_to_repeat(self, branch: Branch, line: Call | Skip) -> str | None:
        repeats = self.header.seats[line.seat].kind.repeats_calls
        if not (repeats and isinstance(line, Call) and branch.parent is None) or self.episode.observations_stand_alone:
            return None
        calls = self.earlier_calls[branch]
        calls.append((str(len(calls)), line))
        return calls[-1][0]


@contextmanager
def open_table(path: Path, header: Header) -> Iterator[Table]:
    """The table of a new episode, or of one that goes on from its journal."""
    with open_journal(path, stamped(header)) as (journal, records):
        yield Table(journal, records)


def stamped(header: Header) -> Header:
    """The header with which this release begins a journal."""
    return msgspec.structs.replace(header, release=release())


def _storable_text(text: object) -> str:
    return str(text).encode(errors="replace").decode()


def storable(arguments: object) -> Any:
    """The arguments as they will read from the journal, so that a replay applies just what was played.

    What cannot be stored becomes a note, which no tool takes, so the call counts as malformed.
    """
    try:
        text = json.dumps(arguments, ensure_ascii=False, allow_nan=False)
        if len(text) > MAX_ARGUMENT_CHARACTERS:
            return f"over {MAX_ARGUMENT_CHARACTERS:,} characters"
        value = msgspec.json.decode(_storable_text(text))
    except (TypeError, ValueError, RecursionError):
        return "a value that JSON cannot hold"
    return value if _nests_within(value, MAX_ARGUMENT_DEPTH) else f"nested over {MAX_ARGUMENT_DEPTH} deep"


def _nests_within(value: object, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    items = value.values() if isinstance(value, dict) else value
    return depth > 0 and all(_nests_within(item, depth - 1) for item in items)
