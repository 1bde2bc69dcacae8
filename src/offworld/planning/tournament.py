"""The plan of a tournament: a series for each seed, whose line-ups are seated as the schedule says."""

from collections.abc import Mapping
from itertools import cycle, islice
from pathlib import Path

from msgspec.structs import replace

from offworld.core.episode import World
from offworld.core.errors import UsageError
from offworld.core.streams import Key
from offworld.planning.inventory import take_inventory
from offworld.planning.layout import episode_name, journal_paths, stored_plan
from offworld.planning.plan import Plan
from offworld.planning.resolving import check_size, evaluated_players, make_plan, world_for
from offworld.planning.schedule import rounds
from offworld.planning.setups import differences
from offworld.planning.spec import RunSpec, split_names
from offworld.players.spec import PlayerSpec

MAX_PLAYERS = 200


def plan_tournament(
    entry: RunSpec, named: Mapping[str, PlayerSpec], table_size: int | None, key: Key, folder: Path
) -> Plan:
    """Raises `UsageError` if the folder has results of another tournament."""
    for flag, value in (("seats", entry.seats), ("rotate", entry.rotate), ("from", entry.source)):
        if value is not None:
            raise UsageError(f"A tournament seats its players itself, so it does not go with --{flag}.")
    world = world_for(entry.world, folder)
    if not _seats(world, 2) and not world.default_opponents:
        raise UsageError(
            f"{world.name} has one seat, so its players cannot meet in a tournament.\n"
            f"Play them with `offworld run {world.name} --player A --player B`, and order them with `offworld rank`."
        )
    opponents = [name for name in split_names(entry.opponents or []) if name != "none"]
    listed = [entry.player] if isinstance(entry.player, str) else entry.player
    # In order of name, so that the order of the flags decides nothing.
    names = sorted(split_names(listed) if listed else (name for name in named if name not in opponents))
    if not 2 <= len(names) <= MAX_PLAYERS:
        raise UsageError(f"A tournament takes 2 to {MAX_PLAYERS} players, not {len(names)}. Give --player for each.")
    size = _table_size(world, len(names), len(opponents)) if table_size is None else table_size
    if not isinstance(size, int) or size < 2:
        raise UsageError(f"A table has a whole number of seats from 2 up, not {size!r}.")
    world.seat_names(size)
    fillers = _fillers(world, opponents, max(0, size - len(names)))
    players = evaluated_players(names, named, world)
    everyone = players + [replace(evaluated_players([name], named, world)[0], evaluated=False) for name in fillers]

    # If one player cannot be copied, all sit the exam that it can take, so that every table plays on the same terms.
    hardest = sorted(zip(names + fillers, everyone, strict=True), key=lambda each: each[1].kind.can_be_copied)[:size]
    one_table = replace(entry, player=None, opponents=None, seats=[name for name, _ in hardest], skill=False)
    (series,) = make_plan([one_table], named, key, folder).series
    check_size(len(series.seeds) * series.repeats * len(everyone))
    series, lineup = replace(series, moved=frozenset(), skill=bool(entry.skill), seated=True), series.lineups[0]
    plan = Plan(
        [
            replace(
                series,
                seeds=[seed],
                lineups=[replace(lineup, assignments=[everyone[each] for each in table]) for table in tables],
            )
            for seed, tables in zip(series.seeds, rounds(len(everyone), size), strict=False)
        ],
        entrants=[each.player for each in players],
    )
    _refuse_another(folder, plan)
    return plan


def _seats(world: World, count: int) -> bool:
    try:
        world.seat_names(count)
    except UsageError:
        return False
    return True


def _table_size(world: World, players: int, opponents: int) -> int:
    """The world's usual table, or a smaller one that the players fill, or the players with the opponents named."""
    usual = max(2, 1 + len(world.default_opponents))
    if players + opponents > usual:
        return players + opponents if opponents and _seats(world, players + opponents) else usual
    return players + opponents if _seats(world, players + opponents) else usual


def _fillers(world: World, opponents: list[str], empty: int) -> list[str]:
    fillers = opponents or list(islice(cycle(world.default_opponents), empty))
    if len(fillers) != empty:
        raise UsageError(
            f"--opponents names one for each seat that the players leave empty. That is {empty}, not {len(fillers)}."
        )
    return fillers


def _refuse_another(folder: Path, plan: Plan) -> None:
    """Other players would be seated afresh and paid for again, and other seeds could be chosen by their results."""
    stored = stored_plan(folder)
    if not (stored and stored.entrants):
        return
    changes = (
        differences(_terms(stored, n), _terms(plan, n)) for n in range(min(len(stored.series), len(plan.series)))
    )
    if not (change := next(filter(None, changes), None)):
        return
    held = take_inventory(journal_paths(folder)).episodes
    # Until a seed is whole there is no rating to protect, and a mistyped player can be put right.
    if all(any(each.result for each in held.get(episode_name(first), ())) for first in stored.series[0].episodes()):
        raise UsageError(
            f"{folder} holds another tournament: {change}.\nOnly further seeds can be added. Put that back, or use "
            "another --out folder."
        )


def _terms(plan: Plan, index: int) -> dict[str, object]:
    series = plan.series[index]
    lineup = series.lineups[0]
    opponents = sorted(each.player for each in lineup.assignments if not each.evaluated)
    return {
        "world": lineup.conditions.world_id,
        **lineup.conditions.options,
        "the list of players": ", ".join(plan.entrants),
        "the list of opponents": ", ".join(opponents) or None,
        "the table size": len(series.seat_names),
        "repeats": series.repeats,
        f"seed number {index + 1} in the order": series.seeds[0],
    }
