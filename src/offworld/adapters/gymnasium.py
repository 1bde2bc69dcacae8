"""Every world as a Gymnasium environment. Importing this registers them, as `offworld/Castle-v2` and so on."""

from functools import partial
from typing import Any

from offworld import worlds
from offworld.core.extras import needing_extra

with needing_extra("rl"):
    import gymnasium

from offworld.adapters.rl.arena import LEARNER, Arena, checked_render_mode
from offworld.adapters.rl.vector import Vector


class WorldEnv(gymnasium.Env[Any, Any]):
    """One seat against built-in opponents. `options` are those of `offworld run`."""

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012 (Gymnasium declares it so)

    def __init__(self, world: str, form: str | None = None, render_mode: str | None = None, **options: Any) -> None:
        self.arena = Arena(world, form, {"player": LEARNER}, options)
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space, self.action_space = self.arena.form.spaces()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        observations, infos = self.arena.reset(seed, self.np_random)
        (seat,) = observations
        return observations[seat], infos[seat]

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        (seat,) = self.arena.game.learners
        observations, rewards, over, infos = self.arena.step({seat: action})
        return observations[seat], rewards[seat], over, False, infos[seat]

    def render(self) -> Any:
        return self.arena.render() if self.render_mode else None


def vector(
    world: str,
    num_envs: int,
    jobs: int | None = None,
    autoreset_mode: gymnasium.vector.AutoresetMode | str = gymnasium.vector.AutoresetMode.NEXT_STEP,
    **options: Any,
) -> Vector:
    """What `gymnasium.make_vec` makes: `num_envs` copies in `jobs` processes, by default one for each core."""
    return Vector(partial(WorldEnv, world, **options), num_envs, jobs, autoreset_mode)


def _register() -> None:
    for world in (each for newest in worlds.installed()[0] for each in worlds.versions(newest.name)):
        name, version = world.name, world.id.removeprefix(world.name)
        # Two names can have one title. A plug-in then goes by its own name, and never replaces another world.
        title = name if f"offworld/{worlds.title(name)}{version}" in gymnasium.registry else worlds.title(name)
        gymnasium.register(
            f"offworld/{title}{version}",
            f"{__name__}:WorldEnv",
            vector_entry_point=f"{__name__}:vector",
            kwargs={"world": world.id},
        )


_register()
