"""Thinking time, which runs from the opening of a branch's turn to its move."""

from collections.abc import Iterable
from time import monotonic

from offworld.core.episode import Branch


class ThinkingClock:
    def __init__(self) -> None:
        self._opened: dict[Branch, float] = {}
        self._taken: dict[Branch, float] = {}

    def run_for(self, waiting: Iterable[Branch]) -> None:
        """Starts the clock of each of these branches, unless it is running, and stops all others."""
        now = monotonic()
        self._opened = {branch: self._opened.get(branch, now) for branch in waiting}
        self._taken = {branch: self._taken.get(branch, 0.0) for branch in self._opened}

    def stop(self, branch: Branch) -> None:
        self._opened.pop(branch, None)
        self._taken.pop(branch, None)

    def opened(self, branch: Branch) -> float | None:
        """When the branch's turn opened, on the monotonic clock. None if it is not its turn."""
        return self._opened.get(branch)

    def running(self, branch: Branch) -> float:
        """The seconds of this turn that have been neither lapped nor excused."""
        return max(0.0, monotonic() - self._opened[branch] - self._taken[branch]) if branch in self._opened else 0.0

    def lap(self, branch: Branch) -> int:
        """Takes the whole milliseconds off the clock."""
        milliseconds = int(self.running(branch) * 1000)
        self.excuse(branch, milliseconds / 1000)
        return milliseconds

    def excuse(self, branch: Branch, seconds: float) -> None:
        if branch in self._opened:
            self._taken[branch] += min(seconds, self.running(branch))
