"""The process that plays one run's batches for one thread of a worker. It ends with the run, or with the worker."""

import asyncio
import os
import pickle
import signal
import sys
import threading
import time
from contextlib import aclosing, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import lock_descriptor

from offworld import worlds
from offworld.core.errors import OffworldError, UsageError
from offworld.core.keys import key_for
from offworld.journal.records import Status
from offworld.planning.folder import writing
from offworld.players.cost_limit import CostLimit
from offworld.players.kinds import kind_of
from offworld.runner.cluster.batch import Batch, Report, Terms, build, spending_of
from offworld.runner.cluster.lease import batch_lock, is_held, open_lease
from offworld.runner.executor import GRACE_SECONDS, Executor
from offworld.runner.roster import Roster

_POLL_SECONDS = 0.1
# How long a stopping runner is given beyond the wait for replies. It may be stuck in a player's own code.
EXIT_SECONDS = 2.0


class Runner:
    def __init__(self, asked: BinaryIO, told: BinaryIO) -> None:
        self._asked, self._told = asked, told
        self._loop = asyncio.get_running_loop()
        self._inbox: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._executor: Executor | None = None
        self._stopping = threading.Event()

    async def serve(self, wanted_build: str) -> None:
        pickled_terms, first = pickle.load(self._asked)
        try:
            _check_build(wanted_build)
            terms: Terms = pickle.loads(pickled_terms)
            lease = open_lease(terms.lease)
            roster = _prepare(terms)
        except UsageError as error:
            self._tell(Report({}, {}, error=error))
            return
        self._inbox.put_nowait(first)
        grace = GRACE_SECONDS if any(kind_of(spec).is_billed for spec in terms.players.values()) else 0.0
        threading.Thread(target=self._listen, daemon=True).start()
        threading.Thread(target=self._watch, args=(lease, grace), daemon=True).start()
        async with aclosing(roster):
            while batch := await self._inbox.get():
                self._tell(await self._play(pickle.loads(batch), terms, roster))

    async def _play(self, batch: Batch, terms: Terms, roster: Roster) -> Report:
        statuses: dict[Path, Status] = {}
        if not batch.episodes:
            return Report({}, {})
        try:
            with writing(terms.lease.parents[1]):
                lock = batch_lock(terms.lease, batch.number).open("ab")
            with lock:
                while not self._stopping.is_set():
                    if lock_descriptor(lock.fileno(), blocking=False):
                        return await self._play_alone(batch, roster, statuses)
                    await asyncio.sleep(_POLL_SECONDS)
        except OffworldError as error:
            return Report(statuses, {}, error=error)
        return Report({}, {})

    async def _play_alone(self, batch: Batch, roster: Roster, statuses: dict[Path, Status]) -> Report:
        start = time.monotonic()
        cost_limit = CostLimit(batch.limit, sum(each.dollars for each in spending_of(batch.episodes.items()).values()))
        self._executor = Executor(roster, cost_limit, batch.jobs, statuses.__setitem__)
        await self._executor.run(batch.episodes)
        spending = spending_of(batch.episodes.items())
        return Report(statuses, spending, cost_limit.in_doubt, cost_limit.exhausted, time.monotonic() - start)

    def _tell(self, report: Report) -> None:
        with suppress(BrokenPipeError):
            pickle.dump(pickle.dumps(report), self._told)
            self._told.flush()

    def _listen(self) -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._loop.call_soon_threadsafe(self._inbox.put_nowait, pickle.load(self._asked)[1])
        self._stopping.set()

    def _watch(self, lease: BinaryIO, grace: float) -> None:
        with suppress(OSError):
            while is_held(lease) and not self._stopping.wait(_POLL_SECONDS):
                pass
        self._stopping.set()
        self._loop.call_soon_threadsafe(self._halt)
        time.sleep(EXIT_SECONDS + grace)
        os._exit(1)

    def _halt(self) -> None:
        if self._executor and not self._executor.halted:
            self._executor.halt()
        self._inbox.put_nowait(None)


def _check_build(wanted: str) -> None:
    if (own := build()) != wanted:
        raise UsageError(f"It has Offworld {own}, and this command is {wanted}.\nInstall the same on every worker.")


def _prepare(terms: Terms) -> Roster:
    """Raises `UsageError` if this worker lacks a world, a key or a player."""
    # A `py:` player is looked for there, if the worker shares it.
    with suppress(OSError):
        os.chdir(terms.directory)
    for conditions in terms.conditions:
        if conditions.world_id not in (own := [each.id for each in worlds.versions(conditions.world)]):
            raise UsageError(f"It has {own}, and the plan is for {conditions.world_id}.")
    try:
        for conditions in terms.conditions:
            key_for(conditions.key)
        for name, source in terms.sources.items():
            if kind_of(terms.players[name]).source_hash() != source:
                raise UsageError(f"Its module of {name!r} is not this command's.\nInstall the same on every worker.")
        return Roster(terms.players, terms.capped)
    except UsageError as error:
        if "\n" in str(error):
            raise
        raise UsageError(f"{error}\nA worker has only its own keys and modules: none is sent to it.") from None


async def _main() -> None:
    # Ctrl-C at a worker's terminal reaches its whole group, and the worker's end is what stops a runner.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    asked, told = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a player prints goes to the worker's log, and it reads nothing.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    await Runner(asked, told).serve(sys.argv[1])
    sys.stdout.flush()
    # The threads are still waiting, one of them inside a read that an ordinary exit would wait for.
    os._exit(0)


if __name__ == "__main__":
    asyncio.run(_main())
