"""The pages of results: runs, episodes, a report, a comparison and a leaderboard. They run in threads."""

from collections.abc import Iterable
from math import ceil

from starlette.requests import Request
from starlette.responses import Response

from offworld.analysis.compare.sides import Source, arms_in, in_arm, sides_across
from offworld.analysis.results.averages import grouped
from offworld.core.errors import UsageError
from offworld.reports.charts.differences import differences_chart
from offworld.reports.charts.palette import looks_of
from offworld.reports.html.comparisons import comparison_verdict
from offworld.reports.html.judging import leaderboard_verdict
from offworld.reports.html.verdict import Verdict
from offworld.reports.sentences import provisional
from offworld.server.pages.catalog import Catalog
from offworld.server.pages.responses import page

_ROWS_A_PAGE = 100


class ResultPages:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def runs(self, _request: Request) -> Response:
        return page("runs.html", runs=self._catalog.listings())

    def episodes(self, request: Request) -> Response:
        run, player = request.path_params["run"], request.query_params.get("player", "")
        contents = self._catalog.contents(run)
        rows = [row for row in contents.episodes if player in ("", row.player)]
        pages = max(1, ceil(len(rows) / _ROWS_A_PAGE))
        number = min(pages, max(1, whole_number(request, "page")))
        return page(
            "episodes.html",
            **self._heading(run),
            rows=rows[(number - 1) * _ROWS_A_PAGE : number * _ROWS_A_PAGE],
            players=sorted({row.player for row in contents.episodes}),
            player=player,
            number=number,
            pages=pages,
            problems=contents.notes,
        )

    def report(self, request: Request) -> Response:
        run = request.path_params["run"]
        results = self._catalog.contents(run)
        if not results.episodes:
            raise UsageError(" ".join(["This run holds no episodes that can be read.", *results.notes[:1]]))
        return page("run_report.html", **self._heading(run), report=results.report, problems=results.notes)

    def compare(self, request: Request) -> Response:
        """A side is a player of a run, in one arm if it has played several."""
        runs, sources, problems = self._chosen(request)
        whole: dict[str, Source] = {}
        in_arms: dict[str, Source] = {}
        for run, source in zip(runs, sources, strict=True):
            players = grouped(source.rows, lambda row: row.player)
            for player in dict.fromkeys([*self._catalog.planned_players(run), *players]):
                if own := players.get(player):
                    whole[f"{run}/{player}"] = side = Source(source.name, own)
                    arms = arms_in(own)
                    in_arms |= {f"{run}/{player} ({arm})": in_arm(side, arm) for arm in arms if len(arms) > 1}
        choices = whole | in_arms if len(whole) > 1 else in_arms
        if len(choices) < 2:
            raise UsageError("A comparison needs two players. Choose runs that hold them.")
        a, b = (request.query_params.get(side, default) for side, default in zip("ab", choices, strict=False))
        if a not in choices or b not in choices:
            raise UsageError("There is no such player in these runs.")
        sides = sides_across(choices[a], choices[b], None, None)
        verdict = comparison_verdict(*sides) if _episodes(choices[a]).isdisjoint(_episodes(choices[b])) else None
        verdict = self._qualified(verdict, {key.partition("/")[0] for key in (a, b)})
        looks = looks_of(side.label for side in sides)
        charts = [
            differences_chart(paired.differences(), paired.mean, *(looks[side.label] for side in sides))
            for paired in (verdict.paired if verdict else ())
        ]
        labels = {key: key.partition("/")[2] + f" in {each.name}" * (len(runs) > 1) for key, each in choices.items()}
        values = {"runs": runs, "labels": labels, "a": a, "b": b, "problems": problems}
        return page("compare.html", **values, verdict=verdict, looks=looks, charts=list(filter(None, charts)))

    def leaderboard(self, request: Request) -> Response:
        runs, sources, problems = self._chosen(request)
        verdict = self._qualified(leaderboard_verdict(sources), runs) if sources else None
        statements = [verdict.opening, *verdict.parts] if verdict else []
        looks = looks_of(each.player for statement in statements if statement.board for each in statement.board.players)
        return page(
            "leaderboard.html", names=[each.name for each in sources], verdict=verdict, looks=looks, problems=problems
        )

    def _qualified(self, verdict: Verdict | None, runs: Iterable[str]) -> Verdict | None:
        if verdict is None:
            return None
        sentence = provisional(verdict.opening.sentence, sum(self._catalog.contents(run).unstarted for run in runs))
        return verdict._replace(opening=verdict.opening._replace(sentence=sentence))

    def _heading(self, run: str) -> dict[str, str]:
        return {"run": run, "title": self._catalog.title(run)}

    def _chosen(self, request: Request) -> tuple[list[str], list[Source], list[str]]:
        """The runs that the address names, or else all of them."""
        runs = list(dict.fromkeys(request.query_params.getlist("run"))) or [
            each.name for each in self._catalog.listings()
        ]
        read = {run: self._catalog.contents(run) for run in runs}
        found = {run: contents for run, contents in read.items() if contents.episodes}
        sources = [Source(self._catalog.title(run), contents.episodes) for run, contents in found.items()]
        return list(found), sources, [problem for contents in read.values() for problem in contents.notes]


def _episodes(source: Source) -> set[tuple[str, str]]:
    return {(row.journal, row.seat) for row in source.rows}


def whole_number(request: Request, name: str, default: int = 0) -> int:
    text = request.query_params.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 else default
