"""An episode with a journal. Every recorded input passes through here, so all players are measured alike."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from offworld.core.episode import Bot, Branch, Effect, Reply
from offworld.core.errors import JournalError
from offworld.core.play import call_tool
from offworld.core.seat import Answer, Message, SkipReason
from offworld.core.streams import Stream
from offworld.runs.clock import ThinkingClock
from offworld.runs.fold import Fold
from offworld.runs.journal import Journal, open_journal
from offworld.runs.records import (
    BotMoves,
    Call,
    Faulted,
    Header,
    Record,
    Result,
    Retire,
    RetireReason,
    Said,
    SeatLine,
    Skip,
)

MAX_ARGUMENT_CHARACTERS = 100_000
MAX_ARGUMENT_DEPTH = 16
_MAX_NAME_CHARACTERS = 100


class Table:
    def __init__(self, journal: Journal, records: list[Record]) -> None:
        header = records[0]
        assert isinstance(header, Header)
        self.header = header
        self.fold = Fold(header)
        self.episode = self.fold.episode
        self.clock = ThinkingClock()
        self.finished = isinstance(records[-1], Result)
        self.histories: defaultdict[Branch, list[Message]] = defaultdict(list)
        # What keyed inputs were answered before a resume. A `Reply` is an answer that is still awaited.
        self.earlier_answers: dict[tuple[Branch, str], Answer | Reply] = {}
        self._journal = journal
        self._bots = {seat: self._bot(seat) for seat, sitter in header.seats.items() if sitter.spec.kind == "bot"}
        self._resume(records)

    @property
    def is_over(self) -> bool:
        return not self.episode.waiting()

    def advance(self) -> None:
        """Plays the bots until only other players are waited for, and starts those players' clocks."""
        episode, bots = self.episode, self._bots
        while due := [branch for branch in episode.waiting() if branch.seat in bots]:
            name = due[0].name
            moves = {}
            for branch in due:
                if branch.name == name:
                    moves[branch.seat] = move = bots[branch.seat].decide(episode.view(branch))
                    episode.submit(branch, move)
            self._journal.append(BotMoves(moves, name))
            self.fold.settle()
        self.clock.run_for(episode.waiting())

    def call(self, branch: Branch, tool: str, arguments: object, key: str | None = None) -> Reply:
        ms = self.clock.lap(branch)
        tool, arguments = _storable_text(tool)[:_MAX_NAME_CHARACTERS], _storable(arguments)
        reply = call_tool(self.episode, branch, tool, arguments)
        line = Call(
            seat=branch.seat, branch=branch.name, ms=ms, tool=tool, arguments=arguments, effect=reply.effect, key=key
        )
        self._write(line)
        if reply.effect is Effect.MOVE:
            self._moved(branch)
        return reply

    def skip(self, branch: Branch, reason: SkipReason, key: str | None = None) -> None:
        ms = self.clock.lap(branch)
        self.episode.skip(branch)
        self._write(Skip(seat=branch.seat, branch=branch.name, ms=ms, reason=reason, key=key))
        self._moved(branch)

    def retire(self, seat: str, reason: RetireReason) -> None:
        self._write(Retire(seat=seat, ms=self.clock.lap(Branch(seat)), reason=reason))
        self.advance()

    def record(self, branch: Branch, message: Message) -> None:
        self._write(Said(seat=branch.seat, branch=branch.name, ms=self.clock.lap(branch), message=message))

    def fault(self, seat: str, message: str) -> None:
        self._journal.append(Faulted(seat, _storable_text(message)))

    def finish(self) -> None:
        if not self.finished:
            self._journal.append(self.fold.result())
            self.finished = True

    def _write(self, line: Call | Skip | Retire | Said) -> None:
        self._journal.append(line)
        self.fold.count(line)

    def _moved(self, branch: Branch) -> None:
        self.clock.stop(branch)
        self.advance()

    def _bot(self, seat: str) -> Bot:
        sitter = self.header.seats[seat]
        # Opponents draw alike in every repeat. An evaluated bot draws anew, and so does its namesake `name#2`.
        draw = (self.header.repeat, sitter.player.partition("#")[2]) if sitter.evaluated else (1, "")
        return self.fold.world.bot(sitter.spec.model, Stream(self.fold.seed, "bot", seat, *draw))

    def _resume(self, records: list[Record]) -> None:
        unanswered: dict[Branch, str] = {}
        for number, record in enumerate(records[1:], 2):
            try:
                if isinstance(record, SeatLine):
                    self._resume_seat(record, unanswered)
                    continue
                if isinstance(record, BotMoves):
                    for seat in record.moves:
                        self._bots[seat].decide(self.episode.view(self.fold.branch(seat, record.branch)))
                self.fold.apply(record)
            except JournalError as error:
                raise JournalError(f"{self._journal.path}, line {number}: {error}.") from None

    def _resume_seat(self, line: Call | Skip | Retire | Said, unanswered: dict[Branch, str]) -> None:
        branch = self.fold.branch(line.seat, line.branch)
        if branch in unanswered:
            # The branch is speaking again, so the observation that it was waiting for is the current one.
            slot = branch, unanswered.pop(branch)
            self.earlier_answers[slot] = Answer(self.earlier_answers[slot].effect, self.episode.observe(branch), True)
        reply = self.fold.apply(line)
        if isinstance(line, Said):
            self.histories[branch].append(line.message)
        elif isinstance(line, Call | Skip) and line.key and reply:
            if reply.text is None:
                unanswered[branch] = line.key
                self.earlier_answers[branch, line.key] = reply
            else:
                observed = isinstance(line, Call) and line.tool == "observe" and reply.effect is Effect.READ
                self.earlier_answers[branch, line.key] = Answer(reply.effect, reply.text, observed)


@contextmanager
def open_table(path: Path, header: Header) -> Iterator[Table]:
    """The table of a new episode, or of one that goes on from its journal."""
    with open_journal(path, header) as (journal, records):
        yield Table(journal, records)


def _storable_text(text: object) -> str:
    return str(text).encode(errors="replace").decode()


def _storable(arguments: object) -> Any:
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
