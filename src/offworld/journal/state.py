"""The state that a journal's lines add up to. Live play, resume and replay all go through it."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from offworld import worlds
from offworld.core.episode import MAIN, OPPONENT_SEATS, Bot, Branch, Effect, Examined, Reply
from offworld.core.errors import JournalError
from offworld.core.keys import key_for
from offworld.core.play import call_tool
from offworld.core.streams import PUBLIC, Stream
from offworld.journal.records import FIRST_GRADER, BotMoves, Call, Header, Meter, Record, Result, Retire, SeatLine, Skip

_RETIRED = {
    "token_budget": "your token budget is spent",
    "thinking_budget": "your thinking time is spent",
    "left": "you left the table",
}


class EpisodeState:
    def __init__(self, header: Header) -> None:
        conditions = header.conditions
        self.header = header
        known = {each.id: each for each in worlds.versions(conditions.world)}
        if conditions.world_id not in known:
            raise JournalError(f"it was played on {conditions.world_id}, and this Offworld has {', '.join(known)}")
        self.world = known[conditions.world_id]
        self.seed = key_for(conditions.key).seed(conditions.world_id, header.seed)
        options = conditions.options | ({"replayed": header.replayed} if header.replayed else {})
        if conditions.uneven:
            options[OPPONENT_SEATS] = [seat for seat, assignment in header.seats.items() if not assignment.evaluated]
        self.episode = self.world.start(self.seed, options, len(header.seats))
        self.examined = self.episode if isinstance(self.episode, Examined) else None
        self.meters = {seat: Meter() for seat in header.seats}
        self._retired: set[str] = set()
        self._branches = {(seat, MAIN): Branch(seat) for seat in header.seats}

    def branch(self, seat: str, name: str) -> Branch:
        if (seat, name) not in self._branches:
            self._branches.update(((branch.seat, branch.name), branch) for branch in self.episode.waiting())
        if (seat, name) not in self._branches:
            raise JournalError(f"the episode has no seat {seat!r} with a branch {name!r}")
        return self._branches[seat, name]

    def bot(self, seat: str, name: str) -> Bot:
        return self.world.bot(name, self.stream_of(seat))

    def stream_of(self, seat: str) -> Stream:
        """The one that a built-in player in this seat plays by, from its start."""
        return Stream(self.seed, "bot", seat, *self.header.seats[seat].draw(self.header.repeat))

    def is_done(self, branch: Branch) -> bool:
        """Whether the seat's own player has nothing more to play on this branch."""
        meter = self.meters[branch.seat]
        return bool(meter.retired or meter.handed_to) or self.episode.is_done(branch)

    def observe(self, branch: Branch) -> str:
        """The observation, or what a player is told in its place once its seat plays on without it."""
        meter = self.meters[branch.seat]
        if meter.retired:
            return f"Match over for this seat: {_RETIRED[meter.retired]}, so your remaining turns pass."
        if meter.handed_to:
            return "Match over for this seat: the operator handed it to a built-in player."
        return self.episode.observe(branch)

    def apply(self, record: Record) -> Reply | None:
        """Applies a journalled line, and gives the reply if it is a call or a skip.

        Raises `JournalError` if the episode could not have produced the line.
        """
        reply = None
        match record:
            case BotMoves():
                for seat, encoded in record.moves.items():
                    move = self.read_move(seat, encoded)
                    self.episode.submit(self._awaited(seat, record.branch), move)
                self.settle()
            case Call():
                branch = self.branch(record.seat, record.branch)
                reply = call_tool(self.episode, branch, record.tool, record.arguments, record.effect)
                if reply.effect != record.effect:
                    raise JournalError(f"{record.seat}'s call was recorded as {record.effect}, and is {reply.effect}")
            case Skip():
                self.skip(self._awaited(record.seat, record.branch))
                reply = Reply(Effect.MOVE)
        if isinstance(record, SeatLine):
            self.branch(record.seat, record.branch)
            self.count(record)
        return reply

    def read_move(self, seat: str, encoded: object) -> object:
        try:
            return self.episode.read_move(encoded)
        except msgspec.ValidationError as error:
            raise JournalError(f"{seat}'s move is not valid: {error}") from None

    def skip(self, branch: Branch) -> None:
        self._note_failure(branch)
        self.episode.skip(branch)

    def count(self, line: SeatLine) -> None:
        """Meters a line whose effect on the episode has been applied."""
        self.meters[line.seat].count(line)
        if isinstance(line, Call) and line.effect in (Effect.MALFORMED, Effect.REFUSED):
            self._note_failure(self.branch(line.seat, line.branch), _task_of(line.arguments))
        if isinstance(line, Retire):
            self._retired.add(line.seat)
        self.settle()

    def settle(self) -> None:
        """Passes for retired seats. These passes follow from the line that retired them, and have none of their own."""
        while self._retired and (owing := [each for each in self.episode.waiting() if each.seat in self._retired]):
            for branch in owing:
                self.skip(branch)
                self.meters[branch.seat].forfeited += 1

    def result(self) -> Result:
        outcome = self.episode.outcome()
        scores = {seat: each.score for seat, each in outcome.seats.items() if not self.meters[seat].handed_to}
        return Result(
            scores, self._digest(), outcome, self.meters, self.examined.grader if self.examined else FIRST_GRADER
        )

    def _note_failure(self, branch: Branch, task: str | None = None) -> None:
        if self.examined and not self.examined.is_scored(branch, task):
            meter = self.meters[branch.seat]
            meter.unscored = (meter.unscored or 0) + 1

    def _digest(self) -> str:
        """A private world's seed goes in, or a reader could try each small world against a published digest."""
        digest = self.episode.digest()
        if self.header.conditions.key == PUBLIC:
            return digest
        return hashlib.sha256(f"{self.seed} {digest}".encode()).hexdigest()

    def _awaited(self, seat: str, name: str) -> Branch:
        branch = self.branch(seat, name)
        if branch not in self.episode.waiting():
            raise JournalError(f"{seat} moves when it is not its turn")
        return branch


def _task_of(arguments: object) -> str | None:
    """The task that a call names, even if it is malformed. A model's arguments may be JSON text."""
    with suppress(ValueError, RecursionError):
        fields = msgspec.json.decode(arguments) if isinstance(arguments, str) else arguments
        if isinstance(fields, dict) and isinstance(task := fields.get("task"), str):
            return task.strip()
    return None


def begin_state(path: Path, records: list[Record]) -> EpisodeState:
    with at_line(path, 1):
        if not records or not isinstance(records[0], Header):
            raise JournalError("there is no header")
        return EpisodeState(records[0])


def rebuild_state(path: Path, records: list[Record]) -> EpisodeState:
    """The state after a journal's records."""
    state = begin_state(path, records)
    for number, record in enumerate(records, 1):
        with at_line(path, number):
            state.apply(record)
    return state


@contextmanager
def at_line(path: Path, number: int) -> Iterator[None]:
    """Names the place of a `JournalError`."""
    try:
        yield
    except JournalError as error:
        raise JournalError(f"{path}, line {number}: {error}.") from None
