"""The runs that a served folder holds: its own episodes, and those of each folder inside it."""

import os
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from offworld.api.reading.loading import Results, load
from offworld.core.errors import UsageError
from offworld.planning.inventory import Summary, summarize
from offworld.planning.layout import EPISODES, has_journal_name, journal_names, journal_paths, stored_plan

# The served folder's own name in an address. No folder inside it is listed under this name.
OWN = "-"

_JOURNALS_KEPT = 20_000


class Listing(NamedTuple):
    name: str
    title: str
    episodes: int
    changed: datetime
    worlds: list[str]
    players: list[str]


class Catalog:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def listings(self) -> list[Listing]:
        """Newest first. It opens no journal, so it is quick however many there are."""
        found = (self._listing(name, folder) for name, folder in self._folders().items())
        return sorted((each for each in found if each.episodes), key=lambda each: each.changed, reverse=True)

    def title(self, run: str) -> str:
        return self._folder.resolve().name if run == OWN else run

    def journal(self, run: str, name: str) -> Path:
        """Names are looked up in listings, and never joined to a path as they came."""
        folder, names = journal_names(self.folder(run))
        if f"{name}.jsonl" in names:
            return folder / f"{name}.jsonl"
        raise UsageError("There is no such episode.")

    def contents(self, run: str) -> Results:
        folder = self.folder(run)
        try:
            return load(folder, summarize=_cached_summary) if journal_paths(folder) else Results(folder, [])
        except UsageError as error:
            return Results(folder, [], notes=[str(error)])

    def planned_players(self, run: str) -> list[str]:
        return _planned_players(self.folder(run))

    def _folders(self) -> dict[str, Path]:
        """A folder that links lead to as well is one run, or its episodes would count twice."""
        names = {self._folder.resolve(): OWN}
        for each in sorted(self._folder.iterdir(), key=lambda each: (each.is_symlink(), each.name)):
            if each.name != OWN and each.name.isprintable() and os.access(each / EPISODES, os.R_OK | os.X_OK):
                names.setdefault(each.resolve(), each.name)
        return {name: self._folder if name == OWN else self._folder / name for name in names.values()}

    def folder(self, run: str) -> Path:
        if folder := self._folders().get(run):
            return folder
        raise UsageError("There is no such run.")

    def _listing(self, name: str, folder: Path) -> Listing:
        journals = journal_paths(folder)
        changed = datetime.fromtimestamp((folder / EPISODES).stat().st_mtime)
        worlds = sorted({path.name.partition("-")[0] for path in journals if has_journal_name(path)})
        return Listing(name, self.title(name), len(journals), changed, worlds, _planned_players(folder))


def _cached_summary(path: Path) -> Summary | None:
    try:
        stat = path.stat()
    except OSError:
        return summarize(path)
    return _summary(path, stat.st_size, stat.st_mtime_ns)


@lru_cache(_JOURNALS_KEPT)
def _summary(path: Path, _size: int, _changed: int) -> Summary | None:
    """Reading its journals is what a large run's page costs."""
    return summarize(path)


def _planned_players(folder: Path) -> list[str]:
    plan = stored_plan(folder)
    assignments = (assignment for lineup in plan.lineups for assignment in lineup.assignments) if plan else ()
    return list(dict.fromkeys(assignment.player for assignment in assignments if assignment.evaluated))
