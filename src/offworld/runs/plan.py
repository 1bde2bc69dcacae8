"""What to play, and the episodes that follow from it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any

import msgspec

from offworld import worlds
from offworld.core.episode import World
from offworld.core.errors import UsageError, unknown
from offworld.core.streams import Key
from offworld.players.model import CONTEXT_POLICY
from offworld.players.spec import PlayerSpec
from offworld.runs.records import FORMAT, Conditions, Header, Sitter
from offworld.runs.seeds import parse_seeds

MAX_EPISODES = 1_000_000
DEADLINE_SECONDS = 300.0

_NAME = re.compile(r"""(?:[^,'"]|"[^"]*"|'[^']*'|['"])+""")

Names = str | list[str]


class Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One `run` command line, or one `[[runs]]` table, as the user gave it."""

    world: str
    seeds: str | int | list[int]
    player: Names | None = None
    seats: Names | None = None
    opponents: Names | None = None
    rotate: bool = False
    repeats: Annotated[int, msgspec.Meta(ge=1)] = 1
    token_budget: Annotated[int, msgspec.Meta(ge=1)] | None = None
    thinking_budget: Annotated[float, msgspec.Meta(gt=0, le=1e9)] | None = None
    deadline: Annotated[float, msgspec.Meta(ge=0, le=1e9)] = DEADLINE_SECONDS
    scenario: str | None = None
    turns: int | None = None

    def world_options(self) -> dict[str, Any]:
        given = {"scenario": self.scenario, "turns": self.turns}
        return {name: value for name, value in given.items() if value is not None}


class Series(msgspec.Struct, frozen=True):
    """An entry with every name and default resolved. Each line-up plays each seed."""

    conditions: Conditions
    seat_names: tuple[str, ...]
    lineups: list[list[Sitter]]
    seeds: list[int]
    repeats: int
    rotate: bool
    deadline: float | None

    @property
    def size(self) -> int:
        return len(self.seeds) * self.repeats * len(self.lineups) * (len(self.seat_names) if self.rotate else 1)

    def episodes(self) -> Iterator[Header]:
        """World by world, with all players side by side, so that a stopped run holds whole pairs."""
        for seed in self.seeds:
            for repeat in range(1, self.repeats + 1):
                for shift in self._shifts(seed):
                    for lineup in self.lineups:
                        seats = {name: lineup[index - shift] for index, name in enumerate(self.seat_names)}
                        policy = CONTEXT_POLICY if any(each.spec.kind == "model" for each in lineup) else None
                        deadline = self.deadline if any(each.spec.is_outside for each in lineup) else None
                        yield Header(FORMAT, self.conditions, seed, repeat, seats, policy, deadline)

    def _shifts(self, seed: int) -> Iterable[int]:
        if self.rotate:
            return range(len(self.seat_names))
        shared = all(sitter.evaluated for sitter in self.lineups[0])
        return [0 if shared else (seed - 1) % len(self.seat_names)]


class Plan(msgspec.Struct, frozen=True):
    series: list[Series]

    @property
    def players(self) -> dict[str, PlayerSpec]:
        return {each.player: each.spec for series in self.series for lineup in series.lineups for each in lineup}

    def episodes(self) -> Iterator[Header]:
        for series in self.series:
            yield from series.episodes()


def make_plan(entries: Sequence[Entry], named: Mapping[str, PlayerSpec], key: Key) -> Plan:
    """`named` holds the players that have a name of their own. They play every entry that lists no players."""
    for name in named:
        if "#" in name or not name.strip():
            raise UsageError(f"{name!r} cannot name a player. A name is not empty, and '#' marks a repeated player.")
    plan = Plan([_resolve(entry, named, key) for entry in entries])
    size = sum(series.size for series in plan.series)
    if size > MAX_EPISODES:
        raise UsageError(f"The plan has {size:,} episodes, and the limit is {MAX_EPISODES:,}. Use fewer seeds.")
    return plan


def split_names(names: Names) -> list[str]:
    """A comma inside quotes is part of a name, as in a `cmd:` player's arguments."""
    listed = _NAME.findall(names) if isinstance(names, str) else names
    return [name.strip() for name in listed if name.strip()]


def _resolve(entry: Entry, named: Mapping[str, PlayerSpec], key: Key) -> Series:
    world = worlds.load(entry.world)
    options = world.resolve(entry.world_options())
    seeds = parse_seeds(",".join(map(str, entry.seeds)) if isinstance(entry.seeds, list) else str(entry.seeds))
    lineups = _lineups(entry, named, world)
    conditions = Conditions(world.name, world.id, key.fingerprint, options, entry.token_budget, entry.thinking_budget)
    seat_names = world.seat_names(len(lineups[0]))
    return Series(conditions, seat_names, lineups, seeds, entry.repeats, entry.rotate, entry.deadline or None)


def _lineups(entry: Entry, named: Mapping[str, PlayerSpec], world: World) -> list[list[Sitter]]:
    if entry.seats is not None:
        if entry.player or entry.opponents is not None:
            raise UsageError("--seats names everyone at the table, so it does not go with --player or --opponents.")
        return [_evaluated(split_names(entry.seats), named, world)]
    listed = list(world.default_opponents) if entry.opponents is None else split_names(entry.opponents)
    if not listed and entry.opponents == "":
        raise UsageError("--opponents is empty. List the opponents, or write 'none' to play alone.")
    opponents = [Sitter(name, _spec(name, named, world), False) for name in listed if listed != ["none"]]
    players = [entry.player] if isinstance(entry.player, str) else entry.player
    names = split_names(players) if players else [name for name in named if name not in listed] or list(named)
    return [[sitter, *opponents] for sitter in _evaluated(names, named, world)]


def _evaluated(names: list[str], named: Mapping[str, PlayerSpec], world: World) -> list[Sitter]:
    if not names:
        raise UsageError(f"No player is named. Add one, such as --player {world.demo_players[0]}.")
    seen: Counter[str] = Counter()
    sitters = []
    for name in names:
        seen[name] += 1
        label = name if seen[name] == 1 else f"{name}#{seen[name]}"
        sitters.append(Sitter(label, _spec(name, named, world), True))
    return sitters


def _spec(name: str, named: Mapping[str, PlayerSpec], world: World) -> PlayerSpec:
    spec = named.get(name, PlayerSpec(name))
    if name in world.bots and spec.model != name:
        raise UsageError(f"{name!r} is a built-in player of {world.name}. Give {spec.model!r} another name.")
    if spec.kind == "bot" and spec.model not in world.bots:
        forms = ["PROVIDER:MODEL", "chat:MODEL@URL", "py:module:Class", "cmd:COMMAND", "mcp"]
        raise unknown("player", spec.model, [*world.bots, *(each for each in named if each != name), *forms])
    if (spec.kind == "bot" or spec.is_outside) and spec != PlayerSpec(spec.model):
        raise UsageError(f"Player {name!r} is no language model or Python class, and takes no settings.")
    return spec
