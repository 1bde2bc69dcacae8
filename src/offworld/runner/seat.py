"""A player's handle on a live table."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from offworld.core.episode import Branch, Effect, Reply
from offworld.core.errors import Fault, Stopped
from offworld.core.play import call_tool
from offworld.core.seat import Answer, Message, SkipReason
from offworld.core.tools import Tool
from offworld.journal.records import Claim, RetireReason
from offworld.runner.clock import now
from offworld.runner.table import Table, storable

MAX_CALLS_PER_TURN = 100

_NOT_REPEATED = (
    "On resuming, the player did not repeat its earlier calls, so it would go on without what it had learnt. "
    "Give it `async def resume(self, seat)` to read the notebook,"
)


class TableSignal:
    """Wakes the seats of one table when it changes or has to stop."""

    def __init__(self) -> None:
        self.halted = asyncio.Event()
        self.failure: tuple[str, Exception] | None = None
        self._rung = asyncio.Event()

    def ring(self) -> None:
        self._rung.set()
        self._rung = asyncio.Event()

    def halt(self) -> None:
        self.halted.set()
        self.ring()

    def fail(self, seat: str, error: Exception) -> None:
        """Halts the table. The first failure is the one that counts."""
        self.failure = self.failure or (seat, error)
        self.halt()

    def raise_if_halted(self) -> None:
        if self.halted.is_set():
            raise Stopped("The run is stopping.")

    async def wait(self) -> None:
        self.raise_if_halted()
        await self._rung.wait()


class TableSeat:
    """Implements `core.seat.RecordingSeat`."""

    # Copies that play one after another need no event loop.
    copies_side_by_side = True

    def __init__(self, table: Table, signal: TableSignal, branch: Branch, parent: "TableSeat | None" = None) -> None:
        self._main: TableSeat = parent._main if parent else self
        # The main line keeps this for its copies too. Tokens that a server's fault wasted are not the player's.
        self._discarded_tokens = 0 if parent else _discarded_tokens_in(table, branch.seat)
        self._table = table
        self._signal = signal
        self._branch = branch
        self._meter = table.state.meters[branch.seat]
        self._calls_without_move = self._calls_while_waiting = 0
        self._play_copy: Callable[[TableSeat], Awaitable[None]] | None = None
        self._copying = asyncio.Lock()
        # Deadlines missed since the seat's last call.
        self.silent_turns = 0
        # Gives the call, if any, that is to be made for the seat when a deadline comes.
        self.ready: Callable[[], tuple[str, object] | None] = lambda: None
        self.sent_at_deadline = 0
        self.name = branch.seat
        self.resumed = self._meter.calls > 0
        self.briefing = table.episode.briefing(branch.seat)
        self.rulebook: Sequence[str] = table.episode.rulebook(branch.seat)
        self.tools: Sequence[Tool] = table.episode.tools(branch.seat)
        self.observations_stand_alone = table.episode.observations_stand_alone
        self.history: Sequence[Message] = table.histories.pop(branch, [])

    @property
    def done(self) -> bool:
        return self._table.state.is_done(self._branch)

    @property
    def branch(self) -> Branch:
        return self._branch

    @property
    def is_absent(self) -> bool:
        """Whether this is an outside seat that has made no call since the table was opened or resumed."""
        return self.name in self._table.absent

    async def call(self, name: str, arguments: object = None) -> str:
        # A player that catches every error and calls again must still give way to the rest of the run.
        await asyncio.sleep(0)
        if self._table.earlier_calls.get(self._branch):
            return await self._repeat(name, arguments)
        return (await self.answer(name, arguments)).text

    def go_on_from_here(self) -> None:
        self._table.earlier_calls.pop(self._branch, None)

    async def answer(self, name: str, arguments: object) -> Answer:
        """`call`, with the call's effect. Cancelling it while it waits leaves an accepted move in place."""
        if not self.done:
            self._signal.raise_if_halted()
        self.silent_turns = 0
        if self.is_absent:
            self._table.join(self.name)
            self._signal.ring()
        self.enforce_budgets()
        return await self.deliver(None, name, arguments)

    async def until_changed(self) -> None:
        await self._signal.wait()

    async def until_done(self) -> None:
        while not self.done:
            await self._signal.wait()

    async def observe(self) -> str:
        while not (self.done or self._is_awaited):
            async with self._copying:
                if self._copies:
                    self._signal.raise_if_halted()
                    await play_copies(self._copies, self._sit_copy, self.copies_side_by_side)
                    continue
            if not (self.done or self._is_awaited):
                await self._signal.wait()
        return self._table.state.observe(self._branch)

    async def deliver(self, key: str | None, name: str, arguments: object) -> Answer:
        if earlier := await self._earlier_answer(key):
            return earlier
        if name == "observe" or (self._copies and not self._only_reads(name, arguments)):
            await self.observe()
        reply = self._call_when_done(name, arguments) if self.done else self._call(key, name, arguments)
        if reply.text is None:
            return Answer(reply.effect, await self.observe(), observation=True)
        return Answer(reply.effect, reply.text, observation=False)

    async def skip(self, key: str, reason: SkipReason) -> str:
        if earlier := await self._earlier_answer(key):
            return earlier.text
        await self.observe()
        if not self.done:
            self._pass(reason, key)
        return await self.observe()

    def when_copied(self, play_copy: "Callable[[TableSeat], Awaitable[None]]") -> None:
        self._play_copy = play_copy

    def record(self, message: Message) -> None:
        self._table.record(self._branch, message)
        self._main._discarded_tokens += _discarded_tokens(message)

    def may_request(self) -> bool:
        self.enforce_budgets()
        if self.done:
            return False
        self._signal.raise_if_halted()
        return True

    @contextmanager
    def off_clock(self) -> Iterator[None]:
        start = now()
        try:
            yield
        finally:
            self.excuse(now() - start)

    def excuse(self, seconds: float) -> None:
        self._table.clock.excuse(self._branch, seconds)

    async def pause(self, seconds: float) -> None:
        with self.off_clock(), suppress(TimeoutError):
            await asyncio.wait_for(self._signal.halted.wait(), seconds)
        self._signal.raise_if_halted()

    def thinking_left(self) -> float | None:
        budget = self._table.header.conditions.thinking_budget
        if budget is None:
            return None
        return budget - self._meter.thinking_ms / 1000 - self._table.clock.running(self._branch)

    def enforce_budgets(self) -> None:
        tokens = self._table.header.conditions.token_budget
        seconds_left = self.thinking_left()
        if tokens is not None and self._meter.usage.total - self._main._discarded_tokens >= tokens:
            self.retire("token_budget")
        elif seconds_left is not None and seconds_left <= 0:
            self.retire("thinking_budget")

    def deadline_left(self) -> float | None:
        outside = self._table.header.seats[self.name].kind.is_outside
        return self._table.deadline_left(self._branch) if outside and not self.done else None

    def enforce_deadline(self) -> None:
        seconds_left = self.deadline_left()
        if seconds_left is None or seconds_left > 0:
            return
        if (ready := self.ready()) and self._table.call(self._branch, *ready).effect is Effect.MOVE:
            self.sent_at_deadline += 1
            self._after_move()
        else:
            self.silent_turns += 1
            self._pass("timeout", None)

    def claim(self, claim: Claim) -> bool:
        """False if it comes too late, since a finished journal never changes."""
        if self._table.finished or self._signal.halted.is_set():
            return False
        self._table.claim(self.name, claim)
        return True

    def fail(self, error: Exception) -> None:
        """Stops the whole table."""
        self._signal.fail(self.name, error)

    def halt(self) -> None:
        """Stops the whole table, with nobody at fault."""
        self._signal.halt()

    def hand_over(self, bot: str) -> None:
        self._table.hand_over(self.name, bot)
        self._signal.ring()

    def retire(self, reason: RetireReason) -> None:
        if not self.done:
            self._table.retire(self._branch, reason)
            self._signal.ring()

    @property
    def _is_awaited(self) -> bool:
        return self._branch in self._table.episode.waiting()

    @property
    def _copies(self) -> list[Branch]:
        if self._play_copy is None:
            return []
        seat, name = self._branch.seat, self._branch.name
        return [branch for branch in self._table.episode.waiting() if (branch.seat, branch.parent) == (seat, name)]

    def _only_reads(self, name: str, arguments: object) -> bool:
        """For a branch that is not waited for, whose calls can change nothing."""
        return call_tool(self._table.episode, self._branch, name, storable(arguments)).effect is Effect.READ

    async def _repeat(self, name: str, arguments: object) -> str:
        self._signal.raise_if_halted()
        key, made = self._table.earlier_calls[self._branch].popleft()
        if (made.tool, made.arguments) != (name, storable(arguments)):
            self.fail(Fault(f"{_NOT_REPEATED} or delete {self._table.path} to start the episode again."))
            self._signal.raise_if_halted()
        return (await self.deliver(key, name, arguments)).text

    async def _sit_copy(self, branch: Branch) -> None:
        """It raises nothing, so that one copy's fault lets the others' paid replies reach the journal."""
        assert self._play_copy
        if self._signal.halted.is_set() or self._table.state.is_done(branch):
            return
        copy = TableSeat(self._table, self._signal, branch, self)
        # Its wait in the queue is not thinking.
        copy.excuse(math.inf)
        try:
            await self._play_copy(copy)
            if not (copy.done or self._signal.halted.is_set()):
                copy._pass("stalled", None)
        except Stopped:
            self._signal.halt()
        except Exception as error:
            self.fail(error)

    async def _earlier_answer(self, key: str | None) -> Answer | None:
        earlier = self._table.earlier_answers.pop((self._branch, key), None) if key else None
        if isinstance(earlier, Reply):
            return Answer(earlier.effect, await self.observe(), observation=True)
        return earlier

    def _call(self, key: str | None, name: str, arguments: object) -> Reply:
        if not self._is_awaited and key is None:
            self._calls_while_waiting += 1
            # Such calls change nothing, and no turn passes that would keep them from filling the disk.
            if self._calls_while_waiting > MAX_CALLS_PER_TURN:
                return call_tool(self._table.episode, self._branch, name, storable(arguments))
        reply = self._table.call(self._branch, name, arguments, key)
        if reply.effect is Effect.MOVE:
            self._after_move()
        elif self._is_awaited and key is None:
            # A keyed caller has a lower limit of its own, which it can derive again after a resume.
            self._calls_without_move += 1
            if self._calls_without_move >= MAX_CALLS_PER_TURN:
                self._pass("stalled", None)
                return Reply(Effect.REFUSED)
        return reply

    def _call_when_done(self, name: str, arguments: object) -> Reply:
        """Nothing can change any more, so nothing is journalled or counted."""
        if self._meter.retired or self._meter.handed_to:
            return Reply(Effect.REFUSED)
        return call_tool(self._table.episode, self._branch, name, arguments)

    def _after_move(self) -> None:
        self._calls_without_move = self._calls_while_waiting = 0
        self._signal.ring()

    def _pass(self, reason: SkipReason, key: str | None) -> None:
        self._table.skip(self._branch, reason, key)
        self._after_move()


def _discarded_tokens_in(table: Table, seat: str) -> int:
    histories = (history for branch, history in table.histories.items() if branch.seat == seat)
    return sum(_discarded_tokens(message) for history in histories for message in history)


def _discarded_tokens(message: Message) -> int:
    return message.usage.total if message.discarded and message.usage else 0


COPIES_AT_ONCE = 8


async def play_copies(
    branches: Sequence[Branch], play: Callable[[Branch], Awaitable[None]], side_by_side: bool
) -> None:
    """The first goes alone, so that the others find their shared prefix in the provider's cache."""
    queue = iter(branches)

    async def lane() -> None:
        for branch in queue:
            await play(branch)

    await play(next(queue))
    await (asyncio.gather(*(lane() for _ in range(COPIES_AT_ONCE))) if side_by_side else lane())
