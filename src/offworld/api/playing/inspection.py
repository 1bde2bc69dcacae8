"""What an operator can learn of a world without playing it."""

import signal
from collections.abc import Iterator
from typing import Any, NamedTuple

from offworld import worlds
from offworld.api.playing.jobs import Seeds
from offworld.core.audit import Audited, Inquiry
from offworld.core.episode import Certified, World
from offworld.core.errors import UsageError
from offworld.core.keys import current_key
from offworld.planning.spec import parse_seeds, with_files
from offworld.runner.workers import SPAWN, without_main


class Certification(NamedTuple):
    """`facts` are the counts that were checked."""

    seed: int
    problems: list[str]
    facts: dict[str, Any]

    @property
    def certified(self) -> bool:
        return not self.problems


class Audit(NamedTuple):
    world: str
    options: dict[str, Any]
    inquiries: list[Inquiry]


def show(world: str, seed: int = 1, **options: Any) -> dict[str, Any]:
    """A seed's true rules as `targets`, and its `tasks` with their reference answers. Keep it from the players."""
    loaded, certified, resolved = _with_hidden_rules(world, options)
    return {"world": world, "seed": seed} | certified.show(current_key().seed(loaded.id, seed), resolved)


def certify(world: str, seeds: Seeds = 1, **options: Any) -> Iterator[Certification]:
    """Checks, one seed after another, that each can be solved, and not by recall."""
    loaded, certified, resolved = _with_hidden_rules(world, options)
    key = current_key()
    for number in parse_seeds(seeds if isinstance(seeds, str | int) else list(seeds)):
        facts, problems = certified.certify(key.seed(loaded.id, number), resolved)
        yield Certification(number, problems, facts)


def audit(world: str, *, depth: int = 1, jobs: int | None = None, **options: Any) -> Audit:
    """Searches the rules for early wins, loops, a dominant strategy and idle mechanics."""
    loaded = worlds.load(world)
    if not isinstance(loaded, Audited):
        raise UsageError(f"{world} has no audit. For a world with hidden rules, use `offworld certify {world}`.")
    resolved = loaded.resolve(with_files(loaded, options))
    with without_main():
        # Ctrl-C reaches the whole process group, and the parent ends the workers.
        pool = SPAWN.Pool(jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    with pool:
        return Audit(loaded.id, resolved, loaded.audit(resolved, depth, pool.map))


def _with_hidden_rules(name: str, options: dict[str, Any]) -> tuple[World, Certified, dict[str, Any]]:
    world = worlds.load(name)
    if not isinstance(world, Certified):
        raise UsageError(f"{name} has no hidden rules or tasks. Every player reads its whole rulebook.")
    return world, world, world.resolve(with_files(world, options))
