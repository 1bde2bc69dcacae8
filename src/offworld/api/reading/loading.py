"""The results at a path, as one value."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from offworld.analysis.compare.sides import Source
from offworld.analysis.results.dealings import Account, accounts_of
from offworld.analysis.results.reading import read_run
from offworld.analysis.results.rows import Row
from offworld.analysis.results.summary import Summary, summarize
from offworld.analysis.sheets.rows import read_sheet
from offworld.core.extras import needing_extra
from offworld.core.files import PathLike as PathLike
from offworld.journal.records import Header
from offworld.planning import inventory
from offworld.planning.layout import episode_name
from offworld.planning.plan import Plan
from offworld.reports import spreadsheet
from offworld.reports.documents import dealings_json, report_json
from offworld.reports.notebook import score_table
from offworld.reports.redaction import json_accounts, json_rows, redacted_document, sheet_rows

if TYPE_CHECKING:
    import pandas

    from offworld.analysis.tournament.standings import Tournament
    from offworld.reports.charts.chart import Format
    from offworld.reports.html.contents import Report

_log = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False)
class Results:
    """`episodes` has a row for each evaluated seat, and `notes` name each file that does not count, and why.

    `unstarted` counts the planned episodes that have no journal. From `run`, `remaining` counts all that it left
    unfinished.
    """

    path: Path
    episodes: list[Row]
    unstarted: int = 0
    notes: list[str] = field(default_factory=list)
    headers: dict[str, Header] = field(default_factory=dict)
    plan: Plan | None = None
    remaining: int = 0

    @cached_property
    def summaries(self) -> list[Summary]:
        """Each player's results under each set of conditions."""
        return summarize(self.episodes)

    @cached_property
    def accounts(self) -> list[Account]:
        """The dealings of each episode in a world that has them. The first use replays the journals."""
        return accounts_of(self.episodes, self.headers)

    @cached_property
    def tournament(self) -> "Tournament | None":
        """The ratings and dealings, if the folder's latest plan is a tournament's. The first use replays journals."""
        if not (self.plan and self.plan.entrants):
            return None
        from offworld.analysis.tournament.standings import tournament_of
        from offworld.reports.terminal.tournament import worded_tournament

        return worded_tournament(tournament_of(self.plan, self.episodes, self.headers))

    @property
    def source(self) -> Source:
        return Source(str(self.path), self.episodes)

    @property
    def order(self) -> list[str]:
        """The players as the latest run named them."""
        return list(self.plan.players) if self.plan else []

    @property
    def planned(self) -> list[Row]:
        """The episodes of the latest plan. The folder may hold those of earlier ones too."""
        names = set(map(episode_name, self.plan.episodes())) if self.plan else set()
        return [row for row in self.episodes if row.journal and episode_name(self.headers[row.journal]) in names]

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each of `episodes`, with the columns of the CSV."""
        with needing_extra("pandas"):
            import pandas

        columns, values = spreadsheet.tabulated(self.episodes)
        return pandas.DataFrame(values, columns=columns)

    def to_json(self, redacted: bool = True) -> str:
        tournament = self.tournament and (redacted_document(self.tournament) if redacted else self.tournament)
        return report_json(json_rows(self.episodes) if redacted else self.episodes, self.unstarted, tournament)

    def accounts_json(self, redacted: bool = True) -> str:
        return dealings_json(json_accounts(self.accounts, self.episodes) if redacted else self.accounts)

    def write_csv(self, path: PathLike, redacted: bool = True) -> None:
        spreadsheet.write_csv(sheet_rows(self.episodes) if redacted else self.episodes, Path(path))

    def write_html(self, path: PathLike) -> None:
        from offworld.reports.html.render import write_page

        write_page(self.report, Path(path))

    def write_charts(self, folder: PathLike, format: "Format" = "svg") -> list[Path]:
        from offworld.reports.charts.files import save_charts

        return save_charts(self.report.charts(), Path(folder), format)

    @cached_property
    def report(self) -> "Report":
        """What the page to share shows."""
        from offworld.reports.html.contents import report_of

        suite = self.plan.suite.name if self.plan and self.plan.suite else None
        if self.plan and self.tournament:
            headers = list(self.plan.episodes())
            return report_of(self.planned, headers, self.unstarted, tournament=(self.tournament, self.plan))
        return report_of(self.episodes, list(self.headers.values()), self.unstarted, self.order, suite)

    def __repr__(self) -> str:
        return f"<Results of {self.path}>\n{score_table(self.summaries, self.unstarted).text}"

    def _repr_html_(self) -> str:
        return score_table(self.summaries, self.unstarted).html


def load(path: PathLike, *, summarize: inventory.Summarize = inventory.summarize) -> Results:
    """Reads a run's folder, one journal, or a CSV file of scores. `summarize` reads one journal, and may cache."""
    path = Path(path).expanduser()
    if path.suffix != ".jsonl" and not path.is_dir() and (path.exists() or path.suffix.lower() == ".csv"):
        return Results(path, read_sheet(path))
    rows, headers, plan, unstarted, notes = read_run(path, summarize)
    return Results(path, rows, unstarted, notes, headers, plan)


def loaded(given: Results | PathLike) -> Results:
    """A caller who gives a path never sees the `Results`, so their notes are logged."""
    if isinstance(given, Results):
        return given
    results = load(given)
    log_notes(results.notes)
    return results


def each_once(given: Sequence[Results | PathLike]) -> list[Results]:
    """A path is read once however it is spelt, since a shared match is known by its journal's path."""
    read: dict[Path | int, Results] = {}
    keys = [id(each) if isinstance(each, Results) else Path(each).resolve() for each in given]
    for key, each in zip(keys, given, strict=True):
        read[key] = read.get(key) or loaded(each)
    return [read[key] for key in keys]


def log_notes(notes: Sequence[str]) -> None:
    for note in notes:
        _log.warning("%s", note)
