"""How the seeds of a folder came to be chosen. A verdict depends on it, and `plan.json` holds only the latest plan."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from offworld.core.errors import UsageError
from offworld.runs.layout import TRACKS, read_stored
from offworld.runs.plan import Plan, Series
from offworld.runs.records import Conditions, Header, Sitter
from offworld.runs.rows import DUELS, Place, Stopping


class Track(msgspec.Struct, frozen=True):
    """All that one line-up was ever set to play. `seeds` are in the order planned, and each takes `episodes`.

    `moved` is as in a `Series`.
    """

    conditions: Conditions
    players: list[str]
    seeds: list[int]
    episodes: int
    stopping: Stopping
    moved: frozenset[int] = frozenset()


Tracks = dict[bytes, Track]
# The number of episodes on each seed of each track.
Counts = defaultdict[bytes, Counter[int]]


def track_name(conditions: Conditions, sitters: Iterable[Sitter]) -> bytes:
    return _name(conditions, _players(sitters))


def track_of(header: Header) -> bytes:
    return track_name(header.conditions, header.seats.values())


def count_episodes(headers: Iterable[Header]) -> Counts:
    counts: Counts = defaultdict(Counter)
    for header in headers:
        counts[track_of(header)][header.seed] += 1
    return counts


def read_tracks(folder: Path, notes: list[str] | None = None) -> Tracks:
    consequence = "Verdicts allow for any way of stopping, and so need more seeds."
    tracks = read_stored(folder / TRACKS, list[Track], consequence, notes) or ()
    return {_name(track.conditions, track.players): track for track in tracks}


def places(track: Track) -> dict[int, Place]:
    stopping = track.stopping if track.stopping in DUELS else "extended"
    return {seed: Place(stopping, index, track.episodes) for index, seed in enumerate(track.seeds)}


def places_unless_fixed(track: Track | None, begun: Counter[int], finished: Counter[int]) -> dict[int, Place]:
    """Empty only if the seeds are known to have been fixed beforehand, and are all played.

    Whoever looks at a run that is stopped or still going may end it there, so its length depends on its results too.
    """
    planned, episodes = (places(track), track.episodes) if track else ({}, max(begun.values()))
    unplanned = enumerate(sorted(begun.keys() - planned.keys()), len(planned))
    is_whole = all(finished[seed] >= max(episodes, begun[seed]) for seed in planned)
    if track and track.stopping == "fixed" and is_whole and begun.keys() <= planned.keys():
        return {}
    return planned | {seed: Place("extended", index, episodes) for index, seed in unplanned}


def keeping_seats(plan: Plan, tracks: Tracks, begun: Counts) -> Plan:
    """A shared match that was begun as listed stays so, since moving its players would play and pay for it again."""

    def kept(series: Series) -> Series:
        name = track_name(series.lineups[0].conditions, series.lineups[0].sitters)
        as_listed = begun[name].keys() - tracks[name].moved if name in tracks else set()
        return replace(series, moved=series.moved - as_listed)

    return replace(plan, series=list(map(kept, plan.series)))


def tracks_with(folder: Path, stored: Tracks, plan: Plan, finished: Mapping[bytes, Counter[int]]) -> list[Track]:
    """The folder's tracks once the plan is added. Raises `UsageError` if a duel would reorder what has been seen."""
    tracks = dict(stored)
    for name, now in _tracks_of(plan).items():
        if not (seen := finished.get(name)):
            tracks[name] = now
            continue
        # Results that no track accounts for were chosen in a way that is not known.
        was = tracks.get(name) or replace(now, stopping="extended")
        tracks[name] = _duelled(folder, was, now, seen) if now.stopping in DUELS else _changed(was, now)
    return list(tracks.values())


def _tracks_of(plan: Plan) -> Tracks:
    tracks: Tracks = {}
    for series in plan.series:
        for lineup in series.lineups:
            name, players = track_name(lineup.conditions, lineup.sitters), _players(lineup.sitters)
            track = Track(lineup.conditions, players, series.seeds, series.per_world, plan.stopping, series.moved)
            tracks[name] = _merged(tracks.get(name, track), track, plan.stopping)
    return tracks


def _changed(was: Track, now: Track) -> Track:
    added = now.episodes > was.episodes or not set(now.seeds) <= set(was.seeds)
    return _merged(was, now, "extended" if added or was.stopping != "fixed" else "fixed")


def _duelled(folder: Path, was: Track, now: Track, seen: Collection[int]) -> Track:
    settled = was.seeds[: max((index for index, seed in enumerate(was.seeds, 1) if seed in seen), default=0)]
    if now.episodes != was.episodes or now.seeds[: len(settled)] != settled[: len(now.seeds)]:
        raise UsageError(
            f"{folder} holds results of {was.players[0]} from other --seeds, --repeats or --rotate, and a duel cannot "
            "choose its seeds after seeing them.\nPut those back, or use another --out folder."
        )
    return replace(now, seeds=max(now.seeds, settled, key=len))


def _merged(was: Track, now: Track, stopping: Stopping) -> Track:
    seeds = list(dict.fromkeys([*was.seeds, *now.seeds]))
    return Track(was.conditions, was.players, seeds, max(was.episodes, now.episodes), stopping, was.moved | now.moved)


def _players(sitters: Iterable[Sitter]) -> list[str]:
    """The evaluated first, and in no order of seats."""
    return [sitter.player for sitter in sorted(sitters, key=lambda sitter: (not sitter.evaluated, sitter.player))]


def _name(conditions: Conditions, players: list[str]) -> bytes:
    return msgspec.json.encode([conditions, players], order="sorted")
