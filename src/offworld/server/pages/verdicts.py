"""The Compare and Leaderboard pages. They write what `compare` and `rank` do, with the same code, in threads."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from offworld.analysis.compare.pairing import pair
from offworld.analysis.compare.sides import Side, arms_in
from offworld.analysis.compare.verdict import Comparison
from offworld.analysis.results.averages import grouped
from offworld.analysis.results.rows import Row
from offworld.analysis.results.summary import summarize
from offworld.analysis.wording import brief_names
from offworld.api.reading.loading import Results
from offworld.api.reading.verdicts import compare, rank
from offworld.core.errors import UsageError
from offworld.reports.charts.chart import Chart
from offworld.reports.charts.differences import differences_chart
from offworld.reports.charts.palette import looks_of
from offworld.reports.html.comparisons import paired_in
from offworld.reports.prose import Prose
from offworld.reports.terminal.comparison import write_comparison
from offworld.reports.terminal.leaderboard import write_leaderboard
from offworld.reports.terminal.report import write_scores
from offworld.reports.terminal.scores import describe
from offworld.server.pages.catalog import OWN, Catalog
from offworld.server.pages.responses import page


class _Choice(NamedTuple):
    """A player of a run, in one arm or in all that it has played."""

    results: Results
    player: str
    arm: str | None
    rows: list[Row]


class VerdictPages:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def leaderboard(self, request: Request) -> Response:
        runs, problems = self._chosen(request)
        prose = Prose()
        try:
            write_leaderboard(prose, rank(*runs.values()))
        except UsageError as refusal:
            _write_refusal(prose, refusal, (each.episodes for each in runs.values()))
        titles = {run: self._catalog.title(run) for run in runs}
        tournaments = [run for run, each in runs.items() if each.plan and each.plan.entrants]
        return page("leaderboard.html", runs=titles, tournaments=tournaments, prose=prose, problems=problems)

    def compare(self, request: Request) -> Response:
        runs, problems = self._chosen(request)
        choices = _choices(runs)
        defaults = [*choices, *choices, "", ""][:2]
        keys = [request.query_params.get(side, default) for side, default in zip("ab", defaults, strict=True)]
        if not choices.keys() >= set(keys):
            raise UsageError("There is no such player in these runs." if runs else "These runs hold no episodes.")
        prose, charts = Prose(), []
        a, b = (choices[key] for key in keys)
        try:
            comparison = _compared(a, b)
        except UsageError as refusal:
            _write_refusal(prose, refusal, [a.rows] if a is b else [a.rows, b.rows])
        else:
            write_comparison(prose, comparison)
            charts = _charts(a, b, comparison)
        names = brief_names(each.player for each in choices.values())
        labels = {
            key: names[each.player]
            + f" ({each.arm})" * bool(each.arm)
            + f" in {self._catalog.title(key.partition('/')[0])}" * (len(runs) > 1)
            for key, each in choices.items()
        }
        values = {"runs": list(runs), "labels": labels, "chosen": keys, "problems": problems}
        return page("compare.html", **values, prose=prose, charts=charts)

    def _chosen(self, request: Request) -> tuple[dict[str, Results], list[str]]:
        """Those with episodes of the runs that the address names, or else of all, and the notes on their files.

        Each has the path that a command would be given in the served folder, which tells players of one name apart.
        """
        runs = request.query_params.getlist("run") or self._catalog.runs()
        read = {run: self._catalog.contents(run) for run in runs}
        found = {run: replace(each, path=Path("." if run == OWN else run)) for run, each in read.items()}
        notes = [note for each in found.values() for note in each.notes]
        return {run: each for run, each in found.items() if each.episodes}, notes


def _choices(runs: dict[str, Results]) -> dict[str, _Choice]:
    whole, in_arms = {}, {}
    for run, results in runs.items():
        players = grouped(results.episodes, lambda row: row.player)
        for player in dict.fromkeys([*results.order, *sorted(players)]):
            if own := players.get(player):
                whole[f"{run}/{player}"] = _Choice(results, player, None, own)
                for arm in arms if len(arms := arms_in(own)) > 1 else ():
                    rows = [row for row in own if row.arm == arm]
                    in_arms[f"{run}/{player} ({arm})"] = _Choice(results, player, arm, rows)
    return whole | in_arms if len(whole) > 1 else in_arms or whole


def _compared(a: _Choice, b: _Choice) -> Comparison:
    if not set(map(id, a.rows)).isdisjoint(map(id, b.rows)):
        raise UsageError("A comparison needs two different players, or two arms of one.")
    return compare(a.results, b.results, label_a=a.player, label_b=b.player, arm_a=a.arm, arm_b=b.arm)


def _charts(a: _Choice, b: _Choice, comparison: Comparison) -> list[tuple[str, Chart]]:
    """Each with its conditions."""
    sides = Side(comparison.label_a, a.rows), Side(comparison.label_b, b.rows)
    looks = looks_of(side.label for side in sides)
    charts = []
    for paired, finding in zip(paired_in(pair(*sides)[0], comparison), comparison.findings, strict=True):
        if chart := differences_chart(paired.differences(), paired.mean, *(looks[side.label] for side in sides)):
            charts.append((describe(finding.conditions), chart))
    return charts


def _write_refusal(prose: Prose, refusal: UsageError, groups: Iterable[list[Row]]) -> None:
    """With no verdict to give, the page has the command's reasons, and each player's own scores as in `report`."""
    headline, *reasons = str(refusal).splitlines()
    prose.headline(headline)
    for reason in reasons:
        prose.say(reason.strip(), bullet="- ")
    for rows in groups:
        for summary in summarize(rows):
            write_scores(prose, summary)
