"""From what the user asks for to a plan."""

import logging
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec

from offworld import worlds
from offworld.core import plugins
from offworld.core.episode import ReferencePlayers, Scaled, Uneven, World
from offworld.core.errors import UsageError, unknown
from offworld.core.streams import Key
from offworld.players.plugged import plugged_in
from offworld.players.python import PythonPlayer
from offworld.players.secrets import refuse_written_keys
from offworld.players.spec import PlayerSpec
from offworld.runs.plan import Lineup, Plan, Series
from offworld.runs.records import Conditions, Sitter
from offworld.runs.replayed import best_probes
from offworld.runs.seeds import parse_seeds

MAX_EPISODES = 1_000_000
DEADLINE_SECONDS = 300.0

_NAME = re.compile(r"""(?:[^,'"]|"[^"]*"|'[^']*'|['"])+""")
_WORLD_OPTIONS = (
    "scenario",
    "turns",
    "rules",
    "arm",
    "preset",
    "milestones",
    "tasks",
    "answers",
    "rounds",
    "probes",
    "exam",
    "split",
)

_log = logging.getLogger(__name__)

Names = str | list[str]


class Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One `run` command line, or one `[[runs]]` table, as the user gave it."""

    world: str
    seeds: str | int | list[int]
    player: Names | None = None
    seats: Names | None = None
    opponents: Names | None = None
    rotate: bool | None = None
    skill: bool | None = None
    repeats: Annotated[int, msgspec.Meta(ge=1)] | None = None
    token_budget: Annotated[int, msgspec.Meta(ge=1)] | None = None
    thinking_budget: Annotated[float, msgspec.Meta(gt=0, le=1e9)] | None = None
    deadline: Annotated[float, msgspec.Meta(ge=0, le=1e9)] = DEADLINE_SECONDS
    scenario: str | None = None
    turns: int | None = None
    # The changes themselves. An entry may come over the network, so it never names a file to read.
    rules: str | dict[str, Any] | None = None

    arm: str | None = None
    preset: str | None = None
    milestones: str | int | list[int] | None = None
    tasks: int | None = None
    answers: int | None = None
    rounds: int | None = None
    probes: int | None = None
    exam: str | None = None
    split: str | None = None
    source: str | None = msgspec.field(default=None, name="from")

    def world_options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _WORLD_OPTIONS if getattr(self, name) is not None}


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
    given = entry.world_options()
    if (world.resolve(given).get("arm") == "replay") != (entry.source is not None):
        raise UsageError("--arm replay and --from DIR go together. DIR holds the player's explore trajectories.")
    seeds = parse_seeds(",".join(map(str, entry.seeds)) if isinstance(entry.seeds, list) else str(entry.seeds))
    tables = _lineups(entry, named, world)
    seat_names = world.seat_names(len(tables[0]))
    scale = world.skill_scale if isinstance(world, Scaled) else None
    lineups = []
    for sitters in tables:
        options = world.resolve(given, all(_can_be_copied(sitter.spec) for sitter in sitters))
        budgets = entry.token_budget, entry.thinking_budget
        if any(budgets) and options.get("exam") == "copies":
            # Copies that shared a budget would race for it, and an early exam would eat the last one's share.
            raise UsageError(
                "A budget does not go with an exam by copies. Add --exam final, or limit max_tokens instead."
            )
        one_world, uneven = world.is_one_world(options), isinstance(world, Uneven) and world.favours_opponents
        conditions = Conditions(world.name, world.id, key.fingerprint, options, *budgets, one_world, uneven)
        replayed = best_probes(Path(entry.source), conditions, sitters[0].player, seeds) if entry.source else {}
        lineups.append(Lineup(conditions, sitters, replayed, world.score_range(options), scale))
    if len({lineup.conditions.options.get("exam") for lineup in lineups}) > 1:
        _log.warning(
            "Only some of these players can be copied, so their exams differ. To compare them, add --exam final."
        )
    repeats = entry.repeats or world.usual_repeats(given)
    moved = frozenset(seeds if entry.seats is not None and entry.rotate is None and len(seeds) > 1 else ())
    skill = _skill(entry, scale, tables)
    return Series(seat_names, lineups, seeds, repeats, bool(entry.rotate), entry.deadline or None, skill, moved)


def _skill(entry: Entry, scale: ReferencePlayers | None, tables: list[list[Sitter]]) -> bool:
    """Unless asked, a run of built-in players goes without: the references would take far longer than the run."""
    if entry.skill and scale is None:
        raise UsageError(f"{entry.world} has no reference players to give skill. Leave out --skill.")
    outsiders = [[sitter for sitter in sitters if sitter.spec.kind != "bot"] for sitters in tables]
    if entry.skill and any(len(own) > 1 or not own[0].evaluated for own in outsiders if own):
        _log.warning("A seat has no skill unless every other seat holds a built-in player.")
    return scale is not None and (any(outsiders) if entry.skill is None else entry.skill)


def _can_be_copied(spec: PlayerSpec) -> bool:
    return PythonPlayer(spec).can_be_copied if spec.kind == "python" else not spec.is_outside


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
    chosen_opponents = [] if entry.opponents is None else listed
    names = split_names(players) if players else [name for name in named if name not in chosen_opponents] or list(named)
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
    refuse_written_keys(spec)
    if name in world.bots and spec.model != name:
        raise UsageError(f"{name!r} is a built-in player of {world.name}. Give {spec.model!r} another name.")
    if spec.kind == "bot" and spec.model not in world.bots:
        if found := plugged_in(spec.model):
            return msgspec.structs.replace(spec, model=found.model)
        forms = ["PROVIDER:MODEL", "chat:MODEL@URL", "py:module:Class", "cmd:COMMAND", "mcp", "human"]
        others = [*(each for each in named if each != name), *plugins.declared(plugins.PLAYERS)]
        raise unknown("player", spec.model, dict.fromkeys([*world.bots, *others, *forms]))
    if (spec.kind == "bot" or spec.is_outside) and spec != PlayerSpec(spec.model):
        raise UsageError(f"Player {name!r} is no language model or Python class, and takes no settings.")
    return spec
