"""Raises the level as a policy gets better."""

from collections import Counter, deque
from collections.abc import Iterable
from statistics import fmean

from offworld.core.errors import UsageError


class Curriculum:
    """Moves to the next of `levels` once the last `window` episodes of this one have a mean `scaled` of `promote_at`.

    Environments of one world may share it. It never moves down.
    """

    def __init__(self, levels: Iterable[int], promote_at: float = 0.5, window: int = 64) -> None:
        self.levels = list(levels)
        if not self.levels or not isinstance(window, int) or window < 1 or not promote_at >= 0:
            raise UsageError("A curriculum needs a level, a window of 1 or more, and promote_at of 0 or more.")
        self._promote_at = promote_at
        self._stage = 0
        self._recent: deque[float] = deque(maxlen=window)
        # Rollouts of one seed are compared with each other, so a promotion must not fall between them.
        self._level_of: dict[int, int] = {}
        self._playing: Counter[int] = Counter()

    @property
    def level(self) -> int:
        return self.levels[self._stage]

    def begin(self, seed: int) -> int:
        """The level for a rollout. A seed keeps its level while it is in play, and until another seed begins."""
        level = self._level_of.get(seed, self.level)
        self._playing = +self._playing + Counter([seed])
        self._level_of = {each: self._level_of.get(each, level) for each in self._playing}
        return level

    def end(self, seed: int, scaled: float | None) -> None:
        """Follows each `begin`. `scaled` is None for a rollout that was abandoned."""
        self._playing[seed] -= 1
        if scaled is None or self._level_of[seed] != self.level:
            return
        self._recent.append(scaled)
        is_due = len(self._recent) == self._recent.maxlen and fmean(self._recent) >= self._promote_at
        if is_due and self._stage + 1 < len(self.levels):
            self._stage += 1
            self._recent.clear()
