"""Thinking time, which runs from the opening of a branch's turn to its move."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from time import monotonic

from offworld.core.episode import Branch


class _House:
    """Tables share a thread, so while one generates a world or grades an answer, no seat at any of them is served."""

    spent = 0.0
    since: float | None = None


def now() -> float:
    """The time by a clock that stands still while any table in this process is at work."""
    return (monotonic() if _House.since is None else _House.since) - _House.spent


@contextmanager
def pause_clock() -> Iterator[None]:
    if _House.since is not None:
        yield
        return
    _House.since = start = monotonic()
    try:
        yield
    finally:
        _House.spent += monotonic() - start
        _House.since = None


class ThinkingClock:
    def __init__(self) -> None:
        self._opened: dict[Branch, float] = {}
        self._taken: dict[Branch, float] = {}

    def run_for(self, waiting: Iterable[Branch]) -> None:
        """Starts the clock of each of these branches, unless it is running, and stops all others."""
        start = now()
        self._opened = {branch: self._opened.get(branch, start) for branch in waiting}
        self._taken = {branch: self._taken.get(branch, 0.0) for branch in self._opened}

    def stop(self, branch: Branch) -> None:
        self._opened.pop(branch, None)
        self._taken.pop(branch, None)

    def opened(self, branch: Branch) -> float | None:
        """When the branch's turn opened, by `now`. None if it is not its turn."""
        return self._opened.get(branch)

    def running(self, branch: Branch) -> float:
        """The seconds of this turn that have been neither lapped nor excused."""
        return max(0.0, now() - self._opened[branch] - self._taken[branch]) if branch in self._opened else 0.0

    def lap(self, branch: Branch) -> int:
        """Takes the whole milliseconds off the clock."""
        milliseconds = int(self.running(branch) * 1000)
        self.excuse(branch, milliseconds / 1000)
        return milliseconds

    def excuse(self, branch: Branch, seconds: float) -> None:
        if branch in self._opened:
            self._taken[branch] += min(seconds, self.running(branch))
