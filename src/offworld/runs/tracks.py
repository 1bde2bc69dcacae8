"""How the worlds of a folder came to be chosen. A verdict depends on it, and `plan.json` holds only the latest plan."""

from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path

import msgspec

from offworld.core.errors import UsageError
from offworld.runs.layout import EPISODES, TRACKS
from offworld.runs.plan import Plan
from offworld.runs.records import Conditions, Header, Sitter
from offworld.runs.rows import DUELS, Place, Stopping


class Track(msgspec.Struct, frozen=True):
    """All that one line-up was ever set to play. `seeds` are in the order planned, and each takes `episodes`.

    It is `cut_short` while the latest plan drops episodes that an earlier one has yet to finish.
    """

    conditions: Conditions
    players: list[str]
    seeds: list[int]
    episodes: int
    stopping: Stopping
    cut_short: bool = False


def track_name(conditions: Conditions, sitters: Iterable[Sitter]) -> bytes:
    return _name(conditions, _players(sitters))


def read_tracks(path: Path) -> dict[bytes, Track]:
    """`path` is a run's folder or its `episodes` folder."""
    file = (path.parent if path.name == EPISODES else path) / TRACKS
    if not file.is_file():
        return {}
    try:
        tracks = msgspec.json.decode(file.read_bytes(), type=list[Track])
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot read {file}: {error}. Restore it: it says which interval is valid.") from None
    return {_name(track.conditions, track.players): track for track in tracks}


def places(track: Track) -> dict[int, Place]:
    """Each seed's place, unless the worlds were fixed before any result was seen."""
    if track.stopping == "fixed" and not track.cut_short:
        return {}
    stopping = track.stopping if track.stopping in DUELS else "extended"
    return {seed: Place(stopping, index, track.episodes) for index, seed in enumerate(track.seeds)}


def tracks_with(folder: Path, plan: Plan, finished: Iterable[Header]) -> list[Track]:
    """The folder's tracks once the plan is added. Raises `UsageError` if a duel would reorder what has been seen."""
    seen: dict[bytes, Counter[int]] = {}
    for header in finished:
        seen.setdefault(track_name(header.conditions, header.seats.values()), Counter())[header.seed] += 1
    tracks = read_tracks(folder)
    for name, now in _tracks_of(plan).items():
        if name not in tracks or name not in seen:
            tracks[name] = now
        elif now.stopping in DUELS:
            tracks[name] = _duelled(folder, tracks[name], now, seen[name])
        else:
            tracks[name] = _changed(tracks[name], now, seen[name])
    return list(tracks.values())


def _tracks_of(plan: Plan) -> dict[bytes, Track]:
    tracks: dict[bytes, Track] = {}
    for series in plan.series:
        for lineup in series.lineups:
            name = track_name(lineup.conditions, lineup.sitters)
            track = Track(lineup.conditions, _players(lineup.sitters), series.seeds, series.per_world, plan.stopping)
            tracks[name] = _merged(tracks.get(name, track), track, plan.stopping)
    return tracks


def _changed(was: Track, now: Track, finished: Counter[int]) -> Track:
    """Ending a run early because of its results is as much a choice as adding to it."""
    added = now.episodes > was.episodes or not set(now.seeds) <= set(was.seeds)
    reduced = was.seeds if now.episodes < was.episodes else set(was.seeds) - set(now.seeds)
    track = _merged(was, now, "extended" if added or was.stopping != "fixed" else "fixed")
    return msgspec.structs.replace(track, cut_short=any(finished[seed] < was.episodes for seed in reduced))


def _duelled(folder: Path, was: Track, now: Track, seen: Collection[int]) -> Track:
    settled = was.seeds[: max((index for index, seed in enumerate(was.seeds, 1) if seed in seen), default=0)]
    if now.episodes != was.episodes or now.seeds[: len(settled)] != settled[: len(now.seeds)]:
        raise UsageError(
            f"{folder} holds results of {was.players[0]} from other --seeds, --repeats or --rotate, and a duel cannot "
            "choose its worlds after seeing them.\nPut those back, or use another --out folder."
        )
    return msgspec.structs.replace(now, seeds=max(now.seeds, settled, key=len))


def _merged(was: Track, now: Track, stopping: Stopping) -> Track:
    seeds = list(dict.fromkeys([*was.seeds, *now.seeds]))
    return Track(was.conditions, was.players, seeds, max(was.episodes, now.episodes), stopping)


def _players(sitters: Iterable[Sitter]) -> list[str]:
    """The evaluated first, and in no order of seats."""
    return [sitter.player for sitter in sorted(sitters, key=lambda sitter: (not sitter.evaluated, sitter.player))]


def _name(conditions: Conditions, players: list[str]) -> bytes:
    return msgspec.json.encode([conditions, players], order="sorted")
