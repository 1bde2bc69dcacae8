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
from offworld.worlds.castle.bots import BOTS, Cast
from offworld.worlds.castle.engine.map import draw_map, draw_scenario
from offworld.worlds.castle.engine.phases import begin, resolve
from offworld.worlds.castle.engine.score import final_scores
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.engine.view import view_of
from offworld.worlds.castle.rules import Rules
from offworld.worlds.castle.rules.variety import draw_rules

T = TypeVar("T")
R = TypeVar("R")

Player = Strategy | str | Callable[[Stream], Bot]
Opponents = tuple[str, ...]

STEWARDS: Opponents = ("steward",) * 3


class Trial(NamedTuple):
    """The players sit as they do in `run`: the number of the world, which is a public one, picks the first's seat."""

    players: tuple[Player, ...]
    scenario: str
    world: int


class Game(NamedTuple):
    """`rules` are as they are before a seed varies them, and `bots` are the players that have names."""

    rules: Rules
    id: str
    bots: Cast = BOTS

    def play(self, trial: Trial, last_turn: int | None = None, to_monument: bool = False) -> tuple[State, list[str]]:
        """The state at the end, after `last_turn` or once a monument stands, and each player's seat."""
        seed, count = Key().seed(self.id, trial.world), len(trial.players)
        rules = draw_rules(self.rules, seed)
        scenario = draw_scenario(rules, trial.scenario, seed, count)
        state = begin(rules, scenario, draw_map(rules, scenario, seed, count), seed)
        ids = list(state.colonies)
        seats = [ids[(index + trial.world - 1) % count] for index in range(count)]
        # Where the seed draws the rivals' characters, they must be those of a run's first repeat.
        draw = (1, "") if rules.rivals else ()
        bots = {
            seat: self._bot(each, Stream(seed, "bot", seat, *draw))
            for seat, each in zip(seats, trial.players, strict=True)
        }
        while state.ending is None and state.turn <= (last_turn or scenario.turns):
            asked = (colony for colony in state.living if colony.agenda.is_asked)
            resolve(state, {colony.id: bots[colony.id].decide(view_of(state, colony)) for colony in asked})
            if to_monument and state.monument_builder:
                break
        return state, seats

    def scores(self, trial: Trial) -> list[int]:
        """In the order of the players."""
        state, seats = self.play(trial)
        scores = final_scores(state)
        return [scores[seat] for seat in seats]

    def _bot(self, player: Player, stream: Stream) -> Bot:
        if isinstance(player, str):
            return self.bots[player][1](stream)
        return StrategyBot(player, stream) if isinstance(player, Strategy) else player(stream)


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
