"""Each colony's score and population over the turns."""

from offworld.core.episode import TURN
from offworld.worlds.castle.score import final_scores
from offworld.worlds.castle.state import State

# Scoring every turn would slow a match and lengthen its journal, for no more than a smoother line.
_TURNS_APART = 5


class Curves:
    def __init__(self, state: State) -> None:
        self._readings: list[tuple[int, dict[str, int], dict[str, int]]] = []
        self.follow(state, 0)

    def follow(self, state: State, turns_played: int) -> None:
        if state.ending or not turns_played % _TURNS_APART:
            populations = {seat: colony.folk.population for seat, colony in state.colonies.items()}
            self._readings.append((turns_played, final_scores(state), populations))

    def of(self, seat: str) -> dict[str, list[int]]:
        return {
            TURN: [turn for turn, _, _ in self._readings],
            "score": [scores[seat] for _, scores, _ in self._readings],
            "population": [populations[seat] for _, _, populations in self._readings],
        }
