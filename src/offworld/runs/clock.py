"""Thinking time, which runs from the opening of a branch's turn to its move."""

from collections.abc import Iterable
from time import monotonic

from offworld.core.episode import Branch


class ThinkingClock:
    def __init__(self) -> None:
        self._since: dict[Branch, float] = {}

    def run_for(self, waiting: Iterable[Branch]) -> None:
        """Starts the clock of each of these branches, unless it is running, and stops all others."""
        now = monotonic()
        self._since = {branch: self._since.get(branch, now) for branch in waiting}

    def stop(self, branch: Branch) -> None:
        self._since.pop(branch, None)

    def running(self, branch: Branch) -> float:
        """The seconds since the last lap."""
        return monotonic() - self._since[branch] if branch in self._since else 0.0

    def lap(self, branch: Branch) -> int:
        """Takes the whole milliseconds off the clock."""
        milliseconds = int(self.running(branch) * 1000)
        self.excuse(branch, milliseconds / 1000)
        return milliseconds

    def excuse(self, branch: Branch, seconds: float) -> None:
        if branch in self._since:
            self._since[branch] = min(self._since[branch] + seconds, monotonic())
