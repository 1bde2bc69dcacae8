"""A bare episode, seated as `offworld run` seats it, with each learner's rewards."""

from collections import deque
from typing import Any

import msgspec

from offworld.core.episode import Branch, scaled_score
from offworld.core.play import play_bots
from offworld.journal.state import EpisodeState
from offworld.planning.plan import Series


class Game:
    def __init__(self, series: Series, number: int, above_floor: bool) -> None:
        """With `above_floor` the one reward is the percentage of the way from the floor to a full score."""
        self._above_floor = above_floor
        header = next(msgspec.structs.replace(series, seeds=[number]).episodes())
        state = EpisodeState(header)
        self.episode, self._world, self._options = state.episode, state.world, header.conditions.options
        self.learners = {seat: Branch(seat) for seat, each in header.seats.items() if each.evaluated}
        self._bots = {
            seat: state.bot(seat, each.spec.model) for seat, each in header.seats.items() if not each.evaluated
        }
        self._paid = dict.fromkeys(self.learners, 0.0)
        self.advance()

    @property
    def is_over(self) -> bool:
        return not self.episode.waiting()

    def advance(self) -> None:
        """Follows any move. Plays the opponents until a learner is waited for, or to the end if none is left."""
        episode = self.episode
        deque(play_bots(episode, self._bots), maxlen=0)
        self.views = {seat: episode.view(branch) for seat, branch in self.learners.items()}

    def pay(self, moved: bool) -> tuple[dict[str, float], dict[str, dict[str, Any]]]:
        """Each learner's reward since the last payment, and at the end its score and floor.

        Before the end, only a view that has a `score` earns anything, so a reward reveals nothing.
        """
        results: dict[str, dict[str, Any]] = {seat: {} for seat in self.learners}
        scores = self._paid
        if moved and self.is_over:
            seats = self.episode.outcome().seats
            scores = {seat: float(seats[seat].score) for seat in self.learners}
            results = {seat: {"score": scores[seat], "floor": float(seats[seat].floor)} for seat in self.learners}
            if self._above_floor:
                scores = {seat: 100 * scaled_score(self._world, self._options, seats[seat]) for seat in self.learners}
        elif moved:
            scores = {seat: float(getattr(view, "score", self._paid[seat])) for seat, view in self.views.items()}
        rewards = {seat: scores[seat] - paid for seat, paid in self._paid.items()}
        self._paid = scores
        return rewards, results
