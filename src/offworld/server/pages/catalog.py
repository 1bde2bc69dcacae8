"""The runs that a served folder holds: its own episodes, and those of each folder inside it."""

import os
import threading
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from offworld.core.errors import OffworldError, UsageError
from offworld.runs.layout import EPISODES, stored_plan
from offworld.runs.results import rows_of, summarize
from offworld.runs.rows import Row

# The served folder's own name in an address. No folder inside it is listed under this name.
OWN = "-"


class Listing(NamedTuple):
    name: str
    title: str
    episodes: int
    changed: datetime
    worlds: list[str]
    players: list[str]


class Contents(NamedTuple):
    """`problems` has a line for each journal that cannot be read."""

    rows: list[Row]
    problems: list[str]


class Catalog:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        # The journals of the run that was read last, by path, size and time. Reading is what a large run's page costs.
        self._read: dict[tuple[str, int, int], list[Row] | str] = {}

    def listings(self) -> list[Listing]:
        """Newest first. It opens no journal, so it is quick however many there are."""
        found = (self._listing(name, folder) for name, folder in self._folders().items())
        return sorted((each for each in found if each.episodes), key=lambda each: each.changed, reverse=True)

    def title(self, run: str) -> str:
        return self._folder.resolve().name if run == OWN else run

    def journal(self, run: str, name: str) -> Path:
        """Names are looked up in listings, and never joined to a path as they came."""
        for entry in _journals(self._run_folder(run)):
            if entry.name == f"{name}.jsonl":
                return Path(entry.path)
        raise UsageError("There is no such episode.")

    def contents(self, run: str) -> Contents:
        stats = [(entry.path, entry.stat()) for entry in _journals(self._run_folder(run))]
        keys = [(path, stat.st_size, stat.st_mtime_ns) for path, stat in stats]
        with self._lock:
            self._read = read = {key: self._read.get(key) or _rows(Path(key[0])) for key in keys}
        rows = [row for each in read.values() if not isinstance(each, str) for row in each]
        rows.sort(key=lambda row: (row.world, row.scenario, row.seed, row.repeat, row.player, row.seat))
        return Contents(rows, [each for each in read.values() if isinstance(each, str)])

    def _folders(self) -> dict[str, Path]:
        inner = {each.name: each for each in self._folder.iterdir() if os.path.isdir(each / EPISODES)}  # noqa: PTH112
        return {name: each for name, each in inner.items() if name.isprintable()} | {OWN: self._folder}

    def _run_folder(self, run: str) -> Path:
        if folder := self._folders().get(run):
            return folder
        raise UsageError("There is no such run.")

    def _listing(self, name: str, folder: Path) -> Listing:
        journals = _journals(folder)
        changed = datetime.fromtimestamp((folder / EPISODES).stat().st_mtime)
        worlds = sorted({entry.name.partition("-")[0] for entry in journals})
        return Listing(name, self.title(name), len(journals), changed, worlds, _planned_players(folder))


def _journals(folder: Path) -> list[os.DirEntry[str]]:
    with os.scandir(folder / EPISODES) as entries:
        return [entry for entry in entries if entry.name.endswith(".jsonl") and not entry.name.startswith(".")]


def _rows(path: Path) -> list[Row] | str:
    try:
        summary = summarize(path)
    except OffworldError as error:
        return str(error)
    return list(rows_of(summary)) if summary else []


def _planned_players(folder: Path) -> list[str]:
    try:
        plan = stored_plan(folder)
    except UsageError:
        return []
    sitters = (sitter for lineup in plan.lineups for sitter in lineup.sitters) if plan else ()
    return list(dict.fromkeys(sitter.player for sitter in sitters if sitter.evaluated))
