"""From what the user asks for to a plan."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from offworld import worlds
from offworld.core import plugins
from offworld.core.episode import World, facts_of
from offworld.core.errors import JournalError, UsageError, unknown
from offworld.core.streams import Key
from offworld.journal.file import read_header
from offworld.journal.records import Conditions, SeatAssignment
from offworld.planning.layout import EPISODES, journal_paths
from offworld.planning.plan import Lineup, Plan, Series
from offworld.planning.replayed_probes import best_probes
from offworld.planning.spec import DEADLINE_SECONDS, RunSpec, parse_seeds, split_names
from offworld.players.kinds import FORMS, kind_of
from offworld.players.plugged import plugged_in
from offworld.players.spec import PlayerSpec

MAX_EPISODES = 1_000_000

_log = logging.getLogger(__name__)


def make_plan(
    entries: Sequence[RunSpec], named: Mapping[str, PlayerSpec], key: Key, folder: Path | None = None
) -> Plan:
    """`named` holds the players that have a name of their own. They play every entry that lists no players."""
    for name in named:
        if "#" in name or not name.strip():
            raise UsageError(f"{name!r} cannot name a player. A name is not empty, and '#' marks a repeated player.")
    resolved = [_resolve(entry, named, key, folder) for entry in entries]
    untimed = _people_alone([lineup for series in resolved for lineup in series.lineups])
    plan = Plan(
        [
            msgspec.structs.replace(series, untimed=untimed) if entry.deadline is None else series
            for entry, series in zip(entries, resolved, strict=True)
        ]
    )
    check_size(sum(series.size for series in plan.series))
    return plan


def check_size(episodes: int) -> None:
    if episodes > MAX_EPISODES:
        raise UsageError(f"The plan has {episodes:,} episodes, and the limit is {MAX_EPISODES:,}. Use fewer seeds.")


def world_for(name: str, folder: Path | None) -> World:
    """A bare name means the newest version, unless the folder holds only older ones, which the same command resumes."""
    world = worlds.load(name)
    known = worlds.versions(world.name)
    if name != world.name or len(known) == 1 or not (folder and (folder / EPISODES).is_dir()):
        return world
    held = set()
    for path in journal_paths(folder):
        with suppress(JournalError):
            held.add(read_header(path).conditions.world_id)
        if world.id in held:
            break
    return next((each for each in reversed(known) if each.id in held), world)


def _resolve(entry: RunSpec, named: Mapping[str, PlayerSpec], key: Key, folder: Path | None) -> Series:
    world = world_for(entry.world, folder)
    given, facts = entry.options, facts_of(world)
    if (world.resolve(given).get("arm") == "replay") != (entry.source is not None):
        raise UsageError("The arm `replay` and --from DIR go together. DIR holds the player's explore trajectories.")
    seeds = parse_seeds(entry.seeds)
    tables = _lineups(entry, named, world)
    seat_names = world.seat_names(len(tables[0]))
    scale = facts.floor, facts.reference
    lineups = []
    for assignments in tables:
        options = world.resolve(given, all(assignment.kind.can_be_copied for assignment in assignments))
        budgets = entry.token_budget, entry.thinking_budget
        if any(budgets) and options.get("exam") == "copies":
            # Copies that shared a budget would race for it, and an early exam would eat the last one's share.
            raise UsageError(
                "A budget does not go with an exam by copies. Add --exam final, or limit max_tokens instead."
            )
        one_world, uneven = world.is_one_world(options), facts.informed_opponents
        conditions = Conditions(world.name, world.id, key.fingerprint, options, *budgets, one_world, uneven)
        replayed = best_probes(Path(entry.source), conditions, assignments[0].player, seeds) if entry.source else {}
        lineups.append(Lineup(conditions, assignments, replayed, world.score_range(options), scale))
    if len({lineup.conditions.options.get("exam") for lineup in lineups}) > 1:
        _log.warning(
            "Only some of these players can be copied, so their exams differ. To compare them, add --exam final."
        )
    repeats = entry.repeats or world.usual_repeats(given)
    moved = frozenset(seeds if entry.seats is not None and entry.rotate is None and len(seeds) > 1 else ())
    skill = _skill(entry, tables)
    deadline = DEADLINE_SECONDS if entry.deadline is None else entry.deadline or None
    return Series(seat_names, lineups, seeds, repeats, bool(entry.rotate), deadline, skill, moved)


def _people_alone(lineups: Sequence[Lineup]) -> frozenset[str]:
    """Those for whom nobody waits anywhere in the plan, since a name stands for one deadline."""
    tables = [[each for each in lineup.assignments if not each.kind.is_built_in] for lineup in lineups]
    people = frozenset(each.player for table in tables for each in table if each.kind.is_human)
    return people - {each.player for table in tables if len(table) > 1 for each in table}


def _skill(entry: RunSpec, tables: list[list[SeatAssignment]]) -> bool:
    """Unless asked, a run of built-in players goes without: the references would take far longer than the run."""
    outsiders = [[each for each in assignments if not each.kind.is_built_in] for assignments in tables]
    if entry.skill and any(len(own) > 1 or not own[0].evaluated for own in outsiders if own):
        _log.warning("A seat has no skill unless every other seat holds a built-in player.")
    return any(outsiders) if entry.skill is None else entry.skill


def _lineups(entry: RunSpec, named: Mapping[str, PlayerSpec], world: World) -> list[list[SeatAssignment]]:
    if entry.seats is not None:
        if entry.player or entry.opponents is not None:
            raise UsageError("--seats names everyone at the table, so it does not go with --player or --opponents.")
        return [evaluated_players(split_names(entry.seats), named, world)]
    listed = list(world.default_opponents) if entry.opponents is None else split_names(entry.opponents)
    if not listed and entry.opponents == "":
        raise UsageError("--opponents is empty. List the opponents, or write 'none' to play alone.")
    opponents = [SeatAssignment(name, _spec(name, named, world), False) for name in listed if listed != ["none"]]
    players = [entry.player] if isinstance(entry.player, str) else entry.player
    chosen_opponents = [] if entry.opponents is None else listed
    names = split_names(players) if players else [name for name in named if name not in chosen_opponents] or list(named)
    return [[assignment, *opponents] for assignment in evaluated_players(names, named, world)]


def evaluated_players(names: list[str], named: Mapping[str, PlayerSpec], world: World) -> list[SeatAssignment]:
    if not names:
        raise UsageError(f"No player is named. Add one, such as --player {world.demo_players[0]}.")
    seen: Counter[str] = Counter()
    assignments = []
    for name in names:
        seen[name] += 1
        label = name if seen[name] == 1 else f"{name}#{seen[name]}"
        assignments.append(SeatAssignment(label, _spec(name, named, world), True))
    return assignments


def _spec(name: str, named: Mapping[str, PlayerSpec], world: World) -> PlayerSpec:
    spec = named.get(name, PlayerSpec(name))
    kind = kind_of(spec)
    kind.refuse_written_keys()
    if name in world.bots and spec.model != name:
        raise UsageError(f"{name!r} is a built-in player of {world.name}. Give {spec.model!r} another name.")
    if kind.is_built_in and spec.model not in world.bots:
        if found := plugged_in(spec.model):
            return msgspec.structs.replace(spec, model=found.model)
        roles = facts_of(world).roles
        if spec.model in roles:
            return _spec(name, {name: msgspec.structs.replace(spec, model=roles[spec.model])}, world)
        others = [*(each for each in named if each != name), *plugins.declared(plugins.PLAYERS)]
        raise unknown("player", spec.model, dict.fromkeys([*world.bots, *roles, *others, *FORMS]))
    if spec.system_prompt and kind.why_no_prompt:
        raise UsageError(f"Player {name!r} takes no system_prompt. {kind.why_no_prompt}")
    if not kind.takes_settings and spec != PlayerSpec(spec.model, system_prompt=spec.system_prompt):
        raise UsageError(f"Player {name!r} is no language model or Python class, and takes no settings.")
    return spec
