"""Every world as an Inspect AI task, such as `offworld/castle`. Inspect imports this through an entry point."""

from typing import Any

from offworld import worlds
from offworld.core.extras import needing_extra

with needing_extra("inspect"):
    from inspect_ai import Task, task


def _register(world: str) -> None:
    @task(name=world)
    def world_task(seeds: Any = "1-10", **options: Any) -> Task:
        # Inspect loads every entry point whatever it is asked to run.
        from offworld.adapters.inspect.tasks import make_task

        return make_task(world, seeds, options)


for _world in worlds.installed()[0]:
    _register(_world.name)
