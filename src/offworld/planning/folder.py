"""Takes a folder for a run, and works out what is left to play in it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

import msgspec
from filelock import lock_descriptor

from offworld import worlds
from offworld.core.episode import options_of
from offworld.core.errors import UsageError
from offworld.core.files import replacing
from offworld.journal.file import discard
from offworld.journal.records import Conditions, Header, SeatAssignment
from offworld.planning.inventory import Summary, take_inventory
from offworld.planning.layout import EPISODES, LOCK, PLAN, TRACKS, episode_name, journal_paths
from offworld.planning.plan import Plan
from offworld.planning.seed_history import SeedHistory, count_episodes, histories_with, keeping_seats, read_histories
from offworld.planning.setups import differences, setup_of

_FIX = "Put that back, or use another --out folder."


class Backlog(NamedTuple):
    """`spent` covers the whole folder. `blank` journals hold no work, and stand in no plan's way.

    `blocked` are the files that planned episodes would have to go on from, and cannot. They are left as they are.
    """

    plan: Plan
    to_play: dict[Path, Header]
    finished: list[Summary]
    blocked: list[Path]
    spent: float
    blank: list[Path]
    histories: list[SeedHistory]
    notes: list[str]


@contextmanager
def take_folder(folder: Path, plan: Plan) -> Iterator[Backlog]:
    """Locks the folder, adds the plan to it, and gives what is left to play."""
    with locked(folder):
        yield add_plan(folder, plan)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    with writing(folder):
        (folder / EPISODES).mkdir(parents=True, exist_ok=True)
        lock = (folder / LOCK).open("ab")
    with lock:
        if not lock_descriptor(lock.fileno(), blocking=False):
            raise UsageError(f"Another run is using {folder}. Wait for it to end, or use another --out folder.")
        yield


def add_plan(folder: Path, plan: Plan) -> Backlog:
    """For a folder that is `locked`."""
    backlog = survey(folder, plan)
    with writing(folder):
        # Shows that journals can be written, before anything is paid for.
        TemporaryFile(dir=folder / EPISODES).close()
        for path in backlog.blank:
            discard(path)
        for name, contents in ((TRACKS, backlog.histories), (PLAN, backlog.plan)):
            with replacing(folder / name) as draft:
                draft.write_bytes(msgspec.json.encode(contents))
    return backlog


def survey(folder: Path, plan: Plan) -> Backlog:
    """Changes nothing. Raises `UsageError`, naming the difference, if the plan contradicts what the folder holds."""
    episodes = folder / EPISODES
    inventory = take_inventory(journal_paths(episodes) if os.path.isdir(episodes) else [])  # noqa: PTH112
    held = [(name, each) for name, files in inventory.episodes.items() for each in files]
    worked = [(name, summary) for name, summary in held if not _is_blank(summary)]
    histories = read_histories(folder, inventory.notes)
    plan = keeping_seats(plan, histories, count_episodes(summary.header for _, summary in worked))
    # Journals are matched by their headers, so that a renamed one is not played and paid for again.
    planned = {episode_name(header): header for header in plan.episodes()}
    # A table that was opened for an agent outside this plan is still waiting for it.
    blank = [each.path for name, each in held if _is_blank(each) and (name in planned or not _is_invited(each))]
    guard = _Guard(folder, plan, planned.values())
    to_play: dict[Path, Header] = {}
    finished, blocked = [], []
    for name, summary in worked:
        guard.check(summary.header)
        if not (header := planned.pop(name, None)):
            continue
        if header.replayed != summary.header.replayed:
            raise UsageError(f"{folder} holds a replay of other probes on seed {header.seed}: --from differs.\n{_FIX}")
        if summary.result:
            finished.append(summary)
        elif summary.damage:
            blocked.append(summary.path)
        else:
            to_play[summary.path] = header
    taken = inventory.unreadable.keys() | {summary.path for _, summary in worked}
    for name, header in planned.items():
        if (path := episodes / name) in taken:
            blocked.append(path)
        else:
            to_play[path] = header
    seen = count_episodes(summary.header for _, summary in worked if summary.result)
    added = histories_with(folder, histories, plan, seen)
    return Backlog(plan, to_play, finished, blocked, inventory.spent, blank, added, inventory.notes)


def _is_invited(summary: Summary) -> bool:
    return any(kind.is_invited for kind in summary.header.kinds)


def _is_blank(summary: Summary) -> bool:
    """True of a first attempt that failed on a mistyped model or URL, say."""
    has_work = any(meter.calls or meter.requests for meter in summary.meters.values())
    return not (summary.result or summary.damage or has_work)


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"Cannot write to {folder}: {error.strerror}. Use another --out folder.") from None


class _Guard:
    """Keeps one name from meaning two players in a folder, and one scenario from quietly changing its terms."""

    def __init__(self, folder: Path, plan: Plan, planned: Iterable[Header]) -> None:
        self._folder = folder
        seated = {
            (each.player, header.conditions.world_id): (each, header)
            for header in planned
            for each in header.seats.values()
        }
        self._in_world = {key: _identity(*seat) for key, seat in seated.items()}
        self._players = {player: identity for (player, _), identity in self._in_world.items()}
        self._bots = {each.player for each, _ in seated.values() if each.kind.is_built_in}
        # A tournament has many line-ups on the same terms, and each journal is held against all that are kept.
        terms = (_terms(lineup.conditions, lineup.assignments) for lineup in plan.lineups)
        self._terms = list({repr(each): each for each in terms}.values())
        # Episodes that differ in one of these share a folder freely.
        declared = (options_of(worlds.load(lineup.conditions.world_id)) for lineup in plan.lineups)
        self._side_by_side = {"world"} | {name for own in declared for name in own if own[name].side_by_side}

    def check(self, stored: Header) -> None:
        for assignment in stored.seats.values():
            was = _identity(assignment, stored)
            # Each world has its own built-in players, so `floor` is another in each.
            is_bot = assignment.kind.is_built_in and assignment.player in self._bots
            elsewhere = was if is_bot else self._players.get(assignment.player, was)
            now = self._in_world.get((assignment.player, stored.conditions.world_id), elsewhere)
            if now != was:
                raise UsageError(
                    f"{self._folder} holds episodes of another player named {assignment.player!r}: "
                    f"{differences(was, now)}.\nPut that back, rename the player, or use another --out folder."
                )
        was = _terms(stored.conditions, list(stored.seats.values()))
        rivals = [now for now in self._terms if all(now.get(key) == was.get(key) for key in self._side_by_side)]
        changes = [_changed_terms(was, now) for now in rivals]
        if changes and all(changes):
            raise UsageError(f"{self._folder} holds {was['world']} episodes of another plan: {changes[0]}.\n{_FIX}")


def _identity(assignment: SeatAssignment, header: Header) -> dict[str, Any]:
    return setup_of(assignment, header) | {"price": msgspec.to_builtins(assignment.spec.price)}


def _terms(conditions: Conditions, lineup: list[SeatAssignment]) -> dict[str, Any]:
    terms = msgspec.structs.asdict(conditions)
    terms |= terms.pop("options")
    # In a shared match there are no opponents to hold fixed.
    if sum(assignment.evaluated for assignment in lineup) == 1:
        terms["opponents"] = (
            ",".join(sorted(assignment.player for assignment in lineup if not assignment.evaluated)) or "none"
        )
    return terms


def _changed_terms(was: dict[str, Any], now: dict[str, Any]) -> str:
    shared = "opponents" not in was or "opponents" not in now
    return differences(*(each | {"opponents": None} if shared else each for each in (was, now)))
