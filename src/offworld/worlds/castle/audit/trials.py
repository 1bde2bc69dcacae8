"""Matches on the bare engine, and the means to play many."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from offworld.core.audit import Spread
from offworld.core.episode import Bot
from offworld.core.streams import Key, Stream
from offworld.stats.estimate import Estimate
from offworld.worlds.castle.audit.strategy import Strategy
from offworld.worlds.castle.audit.strategy_bot import StrategyBot
from offworld.worlds.castle.bots import BOTS
from offworld.worlds.castle.engine.map import draw_map, draw_scenario
from offworld.worlds.castle.engine.phases import begin, resolve
from offworld.worlds.castle.engine.score import final_scores
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.engine.view import view_of
from offworld.worlds.castle.rules import Rules

T = TypeVar("T")
R = TypeVar("R")

Player = Strategy | str
Opponents = tuple[str, ...]

STEWARDS: Opponents = ("steward",) * 3


class Trial(NamedTuple):
    """The players sit as they do in `run`: the number of the world, which is a public one, picks the first's seat."""

    players: tuple[Player, ...]
    scenario: str
    world: int


class Game(NamedTuple):
    rules: Rules
    id: str

    def play(self, trial: Trial, last_turn: int | None = None) -> tuple[State, list[str]]:
        """The state at the end, or after `last_turn`, and each player's seat."""
        seed, count = Key().seed(self.id, trial.world), len(trial.players)
        scenario = draw_scenario(self.rules, trial.scenario, seed, count)
        state = begin(self.rules, scenario, draw_map(self.rules, scenario, seed, count), seed)
        ids = list(state.colonies)
        seats = [ids[(index + trial.world - 1) % count] for index in range(count)]
        bots = {seat: _bot(each, Stream(seed, "bot", seat)) for seat, each in zip(seats, trial.players, strict=True)}
        while state.ending is None and state.turn <= (last_turn or scenario.turns):
            resolve(state, {colony.id: bots[colony.id].decide(view_of(state, colony)) for colony in state.living})
        return state, seats

    def scores(self, trial: Trial) -> list[int]:
        """In the order of the players."""
        state, seats = self.play(trial)
        scores = final_scores(state)
        return [scores[seat] for seat in seats]


class Lab(NamedTuple):
    """`opponents` are the usual ones, and `depth` multiplies every budget."""

    game: Game
    opponents: Opponents
    depth: int
    spread: Spread

    def run(self, work: Callable[[Game, T], R], tasks: Sequence[T]) -> list[R]:
        return self.spread(partial(work, self.game), tasks)

    def first_scores(self, trials: Sequence[Trial]) -> list[int]:
        return [scores[0] for scores in self.run(Game.scores, trials)]


def spell_table(opponents: Opponents) -> str:
    return f"against {', '.join(opponents)}" if opponents else "alone"


def spell_gain(gain: Estimate) -> str:
    return f"{gain.mean:+.1f}" + ("" if gain.low is None else f" ({gain.low:+.1f} to {gain.high:+.1f})")


def _bot(player: Player, stream: Stream) -> Bot:
    return BOTS[player][1](stream) if isinstance(player, str) else StrategyBot(player, stream)
