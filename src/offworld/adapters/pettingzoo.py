"""A world as a PettingZoo parallel environment, with a learner in every seat."""

from typing import Any

from offworld import worlds
from offworld.core.errors import UsageError
from offworld.core.extras import needing_extra

with needing_extra("rl"):
    import pettingzoo
    from gymnasium.spaces import Space

import numpy as np

from offworld.adapters.rl.arena import LEARNER, Arena, Infos, Observations, checked_render_mode

Flags = dict[str, bool]


class ParallelWorld(pettingzoo.ParallelEnv):  # type: ignore[misc]
    """All agents stay until the episode ends, since only then is every score settled."""

    def __init__(
        self,
        world: str = "castle",
        form: str | None = None,
        seats: int | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        """`seats` is by default the size of the world's usual table. `options` are those of `offworld run`."""
        loaded = worlds.load(world)
        if seats is None:
            seats = 1 + len(loaded.default_opponents)
        if type(seats) is not int:
            raise UsageError(f"seats is the number of agents, not {seats!r}.")
        self.arena = Arena(world, form, {"seats": [LEARNER for _ in loaded.seat_names(seats)]}, options)
        self.metadata = {"name": loaded.id.replace("-", "_"), "render_modes": ["ansi"], "is_parallelizable": True}
        self.render_mode = checked_render_mode(render_mode)
        self.possible_agents = list(self.arena.seats)
        self.agents: list[str] = []
        self.observation_spaces: dict[str, Space[Any]] = {}
        self.action_spaces: dict[str, Space[Any]] = {}
        for seat in self.possible_agents:
            self.observation_spaces[seat], self.action_spaces[seat] = self.arena.form.spaces()
        self._generator = np.random.default_rng()

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observations, Infos]:
        first = self.arena.reset(seed, self._generator)
        if seed is not None:
            self._generator = np.random.default_rng(seed)
        self.agents = self.possible_agents.copy()
        return first

    def step(self, actions: dict[str, Any]) -> tuple[Observations, dict[str, float], Flags, Flags, Infos]:
        observations, rewards, over, infos = self.arena.step(actions)
        if over:
            self.agents = []
        return observations, rewards, dict.fromkeys(rewards, over), dict.fromkeys(rewards, False), infos

    def render(self) -> str | None:
        return self.arena.render() if self.render_mode else None


parallel_env = ParallelWorld
