"""The Dask task: it hands a batch to a runner process on this worker, and waits for the report.

A worker outlives runs and shares one interpreter between its threads. A runner serves one run and one thread, so it
has a core and a thinking clock of its own, and imports a `py:` player as it is today. Messages pass through as bytes,
which leaves it to the runner to say that its Offworld is not the run's.
"""

import asyncio
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import NamedTuple

from distributed import get_worker


class Call(NamedTuple):
    """`build` is the run's Offworld, and `terms` tell it from every other run."""

    build: str
    terms: bytes


_idle: dict[Call, list["_Runner"]] = {}
_lock = threading.Lock()


def relay(build: str, terms: bytes, batch: bytes) -> tuple[str, bytes | None]:
    """The worker's address and the report, which is None if the runner died."""
    return get_worker().address, _ask(Call(build, terms), batch)


async def try_out(build: str, terms: bytes, batch: bytes) -> bytes | None:
    """For `Client.run`, which calls it on the worker's own event loop."""
    return await asyncio.to_thread(_ask, Call(build, terms), batch)


def _ask(call: Call, batch: bytes) -> bytes | None:
    with _lock:
        runner = _idle[call].pop() if _idle.get(call) else None
    runner = runner or _Runner(call)
    report = runner.ask(batch)
    with _lock:
        if report is not None and not runner.ended:
            _idle.setdefault(call, []).append(runner)
    return report


class _Runner:
    def __init__(self, call: Call) -> None:
        self.ended = False
        self._call = call
        command = [sys.executable, "-P", "-m", "offworld.runner.cluster.runner", call.build]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        threading.Thread(target=self._forget_at_its_end, daemon=True).start()

    def ask(self, batch: bytes) -> bytes | None:
        assert self._process.stdin and self._process.stdout
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            pickle.dump((self._call.terms, batch), self._process.stdin)
            self._process.stdin.flush()
            report: bytes = pickle.load(self._process.stdout)
            return report
        return None

    def _forget_at_its_end(self) -> None:
        self._process.wait()
        with _lock:
            self.ended = True
            if others := [runner for runner in _idle.pop(self._call, []) if runner is not self]:
                _idle[self._call] = others
