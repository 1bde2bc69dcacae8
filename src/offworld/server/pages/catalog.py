"""The runs that a served folder holds: its own episodes, and those of each folder inside it."""

import os
import threading
import time
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from offworld.api.reading.loading import Results, load
from offworld.core.errors import UsageError
from offworld.planning.inventory import Summary, summarize
from offworld.planning.layout import EPISODES, PLAN, has_journal_name, journal_names, journal_paths, stored_plan
from offworld.planning.stamps import Stamp, Stamps, stamp_run
from offworld.server.pages.progress import Progress, progress_of

# The served folder's own name in an address. No folder inside it is listed under this name.
OWN = "-"

_JOURNALS_KEPT = 20_000
_JOURNALS_READ_AT_ONCE = 1_000
# The coarsest file systems give two changes the same time if they are this close.
_TICK_NS = 2_000_000_000


class Listing(NamedTuple):
    """`progress` is None until the journals have been read. `read_at` is in nanoseconds."""

    name: str
    title: str
    episodes: int
    changed: datetime
    worlds: list[str]
    players: list[str]
    read_at: int
    progress: Progress | None = None


class _Read(NamedTuple):
    """A run as it was last read."""

    stamp: bytes | None
    summaries: dict[Stamp | None, Summary | None]
    results: Results


class Catalog:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._reads: dict[Path, _Read] = {}
        self._listings: dict[Path, tuple[Listing, list[Path]]] = {}
        self._reading = threading.Lock()

    def listings(self, patient: bool) -> list[Listing]:
        """Newest first. Unless it is `patient` it reads only so many journals, and larger runs have no progress."""
        found, allowance = [], _JOURNALS_READ_AT_ONCE
        for name, folder in self._folders().items():
            listing = self._unchanged(folder) or self._listing(name, folder)
            if not listing.progress and (patient or listing.episodes <= allowance):
                allowance -= listing.episodes
                listing = self._counted(listing, folder)
            found.append(listing)
        return sorted((each for each in found if each.episodes), key=lambda each: each.changed, reverse=True)

    def listing(self, run: str) -> Listing:
        """With its progress."""
        folder = self.folder(run)
        return self._unchanged(folder) or self._counted(self._listing(run, folder), folder)

    def runs(self) -> list[str]:
        return list(self._folders())

    def title(self, run: str) -> str:
        return self._folder.resolve().name if run == OWN else run

    def journal(self, run: str, name: str) -> Path:
        """Names are looked up in listings, and never joined to a path as they came."""
        folder, names = journal_names(self.folder(run))
        if f"{name}.jsonl" in names:
            return folder / f"{name}.jsonl"
        raise UsageError("There is no such episode.")

    def contents(self, run: str) -> Results:
        """The same value for as long as the run's files are unchanged, so its report is made once."""
        folder = self.folder(run)
        with self._reading:
            stamps, read = stamp_run(folder), self._reads.pop(folder, None)
            if not (read and stamps.whole and read.stamp == stamps.whole):
                read = _read(folder, stamps, read)
            while self._reads and sum(len(each.summaries) for each in (*self._reads.values(), read)) > _JOURNALS_KEPT:
                del self._reads[next(iter(self._reads))]
            self._reads[folder] = read
        return read.results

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
        read_at, journals = time.time_ns(), journal_paths(folder)
        changed = datetime.fromtimestamp((folder / EPISODES).stat().st_mtime)
        worlds = sorted({path.name.partition("-")[0] for path in journals if has_journal_name(path)})
        return Listing(name, self.title(name), len(journals), changed, worlds, _planned_players(folder), read_at)

    def _counted(self, listing: Listing, folder: Path) -> Listing:
        results = self.contents(listing.name)
        listing = listing._replace(progress=progress_of(results))
        finished = {row.journal for row in results.episodes if row.status == "finished"}
        growing = [path for path in journal_paths(folder) if str(path) not in finished]
        self._listings[folder] = listing, [folder, folder / EPISODES, *folder.glob(PLAN), *growing]
        return listing

    def _unchanged(self, folder: Path) -> Listing | None:
        """Play never adds to a finished journal, so a poll looks only at the others, and at the folder itself."""
        if folder not in self._listings:
            return None
        listing, watched = self._listings[folder]
        try:
            return listing if max(path.stat().st_ctime_ns for path in watched) < listing.read_at - _TICK_NS else None
        except OSError:
            return None


def _read(folder: Path, stamps: Stamps, earlier: _Read | None) -> _Read:
    """It opens only the journals that have changed."""
    summaries: dict[Stamp | None, Summary | None] = {}

    def summary_of(path: Path) -> Summary | None:
        stamp = stamps.files.get(str(path))
        known = earlier.summaries.get(stamp) if earlier and stamp else None
        summaries[stamp] = summary = known if known and known.path == path else summarize(path)
        return summary

    try:
        results = load(folder, summarize=summary_of) if journal_names(folder)[1] else Results(folder, [])
    except UsageError as error:
        results = Results(folder, [], notes=[str(error)])
    return _Read(stamps.whole, summaries, results)


def _planned_players(folder: Path) -> list[str]:
    plan = stored_plan(folder)
    assignments = (assignment for lineup in plan.lineups for assignment in lineup.assignments) if plan else ()
    return list(dict.fromkeys(assignment.player for assignment in assignments if assignment.evaluated))
