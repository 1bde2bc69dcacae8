"""All that a report's page says, before it is laid out."""

from collections.abc import Sequence
from typing import NamedTuple

from offworld.analysis.results.rows import Row
from offworld.analysis.results.summary import summarize, tables_of
from offworld.analysis.tournament.standings import Tournament
from offworld.core.collection import without_collection
from offworld.core.redaction import public_names
from offworld.journal.records import Header
from offworld.planning.plan import Plan
from offworld.reports.charts.chart import Chart
from offworld.reports.charts.palette import Looks, looks_of
from offworld.reports.html.judging import verdict_of
from offworld.reports.html.omissions import Omission, omissions_of
from offworld.reports.html.opening import Bill, bill_of, opening_chart
from offworld.reports.html.rerun import ExperimentFile, experiment_files, given_names, tournament_files
from offworld.reports.html.sections import Section, overviews_of, sections_of
from offworld.reports.html.tournament import TournamentPart, tournament_part
from offworld.reports.html.verdict import Verdict
from offworld.reports.redaction import names_in, redacted_rows
from offworld.reports.sentences import provisional


class Report(NamedTuple):
    """`chart` opens the page. `overviews` holds the other charts that span several sections, by scope."""

    episodes: int
    looks: Looks
    verdict: Verdict
    chart: Chart | None
    bill: Bill
    overviews: dict[str, Chart]
    sections: list[Section]
    left_out: list[Omission]
    files: list[ExperimentFile]
    suite: str | None
    tournament: TournamentPart | None = None

    def charts(self) -> dict[str, list[Chart]]:
        """By scope, in the order of the page."""
        overviews = {scope: [chart] for scope, chart in self.overviews.items()}
        opening = {"overall": [self.chart]} if self.chart and len(self.sections) > 1 else {}
        return opening | overviews | {section.scope: list(section.charts.values()) for section in self.sections}


@without_collection()
def report_of(
    rows: Sequence[Row],
    headers: Sequence[Header],
    unstarted: int = 0,
    order: Sequence[str] = (),
    suite: str | None = None,
    tournament: tuple[Tournament, Plan] | None = None,
) -> Report:
    """`headers` are those of the rows' journals. Of two players, A is the first in `order`. A bench has a `suite`.

    Secrets, paths and private rules are removed first, so that nothing later can show one.
    """
    names = public_names(names_in(rows) | given_names(headers))
    rows = redacted_rows(rows, names)
    looks = looks_of(row.player for row in rows)
    if tournament:
        part, verdict, summed = tournament_part(tournament[0], rows)
    else:
        summaries, tables = summarize(rows), tables_of(rows)
        verdict = verdict_of(rows, summaries, [names.get(player, player) for player in order], suite)
        opening = verdict.opening._replace(sentence=provisional(verdict.opening.sentence, unstarted))
        verdict = verdict._replace(opening=opening)
        part, summed = None, [(summary, tables[summary.conditions]) for summary in summaries]
    sections = sections_of(summed, verdict, looks)
    return Report(
        episodes=len({row.journal for row in rows}),
        looks=looks,
        verdict=verdict,
        chart=opening_chart(verdict, sections, looks),
        bill=bill_of(rows),
        overviews=overviews_of(sections, looks),
        sections=sections,
        left_out=omissions_of(sections, verdict, unstarted),
        files=tournament_files(tournament[1], names) if tournament else experiment_files(headers, names),
        suite=suite,
        tournament=part,
    )
