"""Resets and steps for any number of learners. Each library's environment is a thin shell around it."""

from collections.abc import Mapping
from typing import Any, Literal

import msgspec
import numpy as np

from offworld import worlds
from offworld.adapters.rl.forms import ArrayForm, Form, TextForm
from offworld.adapters.rl.game import Game
from offworld.adapters.settings import read_entry, read_options, refuse_other_opponents, refuse_training_on_one_world
from offworld.core.arrays import Arrayed, Arrays
from offworld.core.episode import facts_of
from offworld.core.errors import UsageError, unknown
from offworld.core.keys import current_key
from offworld.exploration.world import AlienWorld
from offworld.planning.resolving import make_plan
from offworld.planning.spec import TRAINING_SEEDS, training_seed, whole_seed

# A learner is planned as an outside agent, which cannot be copied and so sits only a final exam.
LEARNER = "mcp"

Observations = dict[str, Any]
Infos = dict[str, dict[str, Any]]


class _Own(msgspec.Struct):
    """The options that `run` does not have."""

    training: bool
    reward: Literal["above_floor", "score"] | None = None


class Arena:
    def __init__(self, name: str, form: str | None, seating: Mapping[str, Any], options: Mapping[str, Any]) -> None:
        """`seating` is `player` or `seats`, as in `run`. The form is by default the array form, if there is one."""
        world = worlds.load(name)
        # The seeds of a first version are those of `run`, as they were when it was released.
        self._own = own = read_options({"training": not world.id.endswith("-v1"), **options}, _Own)
        options = {
            name: value for name, value in options.items() if name not in _Own.__struct_fields__ and value is not None
        }
        if own.training:
            options = {**facts_of(world).training, **options}
        # Where the score is a share of right answers, the same answer to everything would otherwise earn its floor.
        self._above_floor = isinstance(world, AlienWorld) and own.reward != "score"
        if own.reward == "above_floor" and not self._above_floor:
            raise UsageError(f"The score of {name} is no percentage, so its rewards always add up to the score.")
        forms = ("array", "text") if isinstance(world, Arrayed) else ("text",)
        if form is not None and form not in forms:
            raise unknown(f"form of {name}", str(form), forms)
        arrayed = world if isinstance(world, Arrayed) and form != "text" else None
        needed = arrayed.array_options if arrayed else {}
        for option, value in needed.items():
            if options.get(option) not in (None, value):
                raise UsageError(
                    f'The array form of {name} needs {option}={value!r}. Leave it out, or use form="text".'
                )
        entry = read_entry({"world": name, "seeds": 1, **seating}, {**options, **needed}, also=["opponents"])
        (self._series,) = make_plan([entry], {}, current_key()).series
        refuse_other_opponents(self._series)
        resolved = self._series.lineups[0].conditions.options
        if own.training:
            refuse_training_on_one_world(self._series)
        self.seats = self._series.seat_names
        self.arrays: Arrays | None = arrayed.arrays(resolved, len(self.seats)) if arrayed else None
        self.form: Form = ArrayForm(self.arrays) if self.arrays else TextForm()
        self._game: Game | None = None

    @property
    def game(self) -> Game:
        if self._game is None:
            raise UsageError("Call reset() first.")
        return self._game

    def reset(self, seed: int | None, generator: np.random.Generator) -> tuple[Observations, Infos]:
        if seed is None:
            number = int(generator.integers(TRAINING_SEEDS.start, TRAINING_SEEDS.stop))
        else:
            number = training_seed(seed) if self._own.training else whole_seed(seed)
        self._game = Game(self._series, number, self._above_floor)
        self.form.begin(self._game)
        return self._observations(), {seat: self.form.info(seat, first=True) for seat in self._game.learners}

    def step(self, actions: Mapping[str, Any]) -> tuple[Observations, dict[str, float], bool, Infos]:
        game = self.game
        if game.is_over:
            raise UsageError("The episode is over. Call reset() for the next.")
        if missing := [branch.seat for branch in game.episode.waiting() if branch.seat not in actions]:
            raise UsageError(f"There is no action for {', '.join(missing)}.")
        rewards, results = game.pay(self.form.act(actions))
        infos = {seat: self.form.info(seat, first=False) | result for seat, result in results.items()}
        return self._observations(), rewards, game.is_over, infos

    def render(self) -> str:
        return "\n\n".join(map(self.game.episode.observe, self.game.learners.values()))

    def _observations(self) -> Observations:
        return {seat: self.form.observe(seat) for seat in self.game.learners}


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "ansi"):
        raise unknown("render_mode", str(mode), ["ansi"])
    return mode
