"""Takes a folder for a run, and works out what is left to play in it."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from filelock import lock_descriptor

from offworld.core.errors import UsageError
from offworld.runs.journal import discard
from offworld.runs.layout import EPISODES, LOCK, PLAN, TRACKS, episode_path, journal_paths
from offworld.runs.plan import Plan
from offworld.runs.records import Conditions, Header, Sitter
from offworld.runs.results import Summary, summarize
from offworld.runs.tracks import Track, tracks_with

# Episodes that differ in one of these share a folder freely.
_SIDE_BY_SIDE = ("world", "scenario", "arm", "exam")
_FIX = "Put that back, or use another --out folder."


class Backlog(NamedTuple):
    """`spent` covers the whole folder. `blank` journals hold no work, and stand in no plan's way."""

    to_play: dict[Path, Header]
    finished: list[Path]
    spent: float
    blank: list[Path]
    tracks: list[Track]


@contextmanager
def take_folder(folder: Path, plan: Plan) -> Iterator[Backlog]:
    """Locks the folder, adds the plan to it, and gives what is left to play."""
    with writing(folder):
        (folder / EPISODES).mkdir(parents=True, exist_ok=True)
        lock = (folder / LOCK).open("ab")
    with lock:
        if not lock_descriptor(lock.fileno(), blocking=False):
            raise UsageError(f"Another run is using {folder}. Wait for it to end, or use another --out folder.")
        backlog = survey(folder, plan)
        with writing(folder):
            for path in backlog.blank:
                discard(path)
            for name, contents in ((TRACKS, backlog.tracks), (PLAN, plan)):
                # Written beside the journals, which also shows that they can be written.
                draft = folder / EPISODES / f".{name}"
                draft.write_bytes(msgspec.json.encode(contents))
                draft.replace(folder / name)
        yield backlog


def survey(folder: Path, plan: Plan) -> Backlog:
    """Changes nothing. Raises `UsageError`, naming the difference, if the plan contradicts what the folder holds."""
    planned = {episode_path(folder, header): header for header in plan.episodes()}
    guard = _Guard(folder, plan, planned.values())
    finished, blank, spent = [], [], 0.0
    begun: dict[Path, Header] = {}
    scored: list[Header] = []
    for path in journal_paths(folder / EPISODES) if os.path.isdir(folder / EPISODES) else []:  # noqa: PTH112
        summary = summarize(path)
        if summary is None or _is_blank(summary):
            # A table that was opened for an agent outside this plan is still waiting for it.
            if (
                not summary
                or path in planned
                or all(each.spec.kind != "invited" for each in summary.header.seats.values())
            ):
                blank.append(path)
            continue
        guard.check(summary.header)
        spent += summary.dollars
        if summary.result:
            scored.append(summary.header)
        # Matched by its header, so that a renamed journal is not played and paid for again.
        if header := planned.pop(episode_path(folder, summary.header), None):
            if header.replayed != summary.header.replayed:
                raise UsageError(
                    f"{folder} holds a replay of other probes on seed {header.seed}: --from differs.\n{_FIX}"
                )
            if summary.result:
                finished.append(path)
            else:
                begun[path] = header
    return Backlog(begun | planned, finished, spent, blank, tracks_with(folder, plan, scored))


def _is_blank(summary: Summary) -> bool:
    """True of a first attempt that failed on a mistyped model or URL, say."""
    return not summary.result and not any(meter.calls or meter.requests for meter in summary.meters.values())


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
        self._players = {
            sitter.player: _identity(sitter, header) for header in planned for sitter in header.seats.values()
        }
        self._terms = [_terms(lineup.conditions, lineup.sitters) for lineup in plan.lineups]

    def check(self, stored: Header) -> None:
        for sitter in stored.seats.values():
            was = _identity(sitter, stored)
            now = self._players.get(sitter.player, was)
            if now != was:
                raise UsageError(
                    f"{self._folder} holds episodes of another player named {sitter.player!r}: "
                    f"{_differences(was, now)}.\nPut that back, rename the player, or use another --out folder."
                )
        was = _terms(stored.conditions, list(stored.seats.values()))
        rivals = [now for now in self._terms if all(now.get(key) == was.get(key) for key in _SIDE_BY_SIDE)]
        changes = [_differences(was, now) for now in rivals]
        if changes and all(changes):
            raise UsageError(f"{self._folder} holds {was['world']} episodes of another plan: {changes[0]}.\n{_FIX}")


def _identity(sitter: Sitter, header: Header) -> dict[str, Any]:
    spec = sitter.spec
    return {
        "model": spec.model,
        "base_url": spec.base_url,
        "context_turns": spec.context_turns,
        "context policy": header.context_policy if spec.kind == "model" else None,
        "deadline": header.deadline if spec.is_outside else None,
        "price": msgspec.to_builtins(spec.price),
    } | {f"settings.{name}": value for name, value in msgspec.json.decode(msgspec.json.encode(spec.settings)).items()}


def _terms(conditions: Conditions, lineup: list[Sitter]) -> dict[str, Any]:
    terms = msgspec.structs.asdict(conditions)
    terms |= terms.pop("options")
    # In a shared match there are no opponents to hold fixed.
    if sum(sitter.evaluated for sitter in lineup) == 1:
        terms["opponents"] = ",".join(sorted(sitter.player for sitter in lineup if not sitter.evaluated)) or "none"
    return terms


def _differences(was: Mapping[str, Any], now: Mapping[str, Any]) -> str:
    def show(value: object) -> str:
        return "not set" if value is None else str(value)

    names = [name for name in {**was, **now} if name != "opponents" or (name in was and name in now)]
    changed = [name for name in names if was.get(name) != now.get(name)]
    return "; ".join(f"{name} was {show(was.get(name))} and is now {show(now.get(name))}" for name in changed)
