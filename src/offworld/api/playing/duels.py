"""Plays two players on the same seeds until there is a verdict."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from msgspec.structs import asdict, replace

from offworld.analysis.compare.finding import NothingToPair
from offworld.analysis.compare.gate import check_fail_if, gated
from offworld.analysis.compare.sequence import DuelTally
from offworld.analysis.compare.sides import Side
from offworld.analysis.compare.verdict import Comparison, compare_sides
from offworld.analysis.results.conditions import FREE, may_differ
from offworld.analysis.results.naming import told_apart
from offworld.analysis.results.reading import rows_of
from offworld.analysis.results.rows import Row
from offworld.api.playing.jobs import Job, Player, Seeds, is_experiment, name_of, read_request
from offworld.api.playing.play import Playing
from offworld.api.playing.progress import OnProgress, Progress
from offworld.api.playing.waiting import wait_for
from offworld.api.reading.loading import PathLike
from offworld.api.reading.verdicts import check_points
from offworld.core.errors import OffworldError, UsageError
from offworld.planning.inventory import Summary, take_inventory
from offworld.planning.layout import journal_paths
from offworld.planning.plan import Plan
from offworld.planning.seed_history import Place, lineup_name, lineup_of, places, read_histories
from offworld.reports.documents import worded_comparison
from offworld.reports.terminal.duel import duel_heading, duel_line
from offworld.stats.verdict import Rule

USUAL_SEEDS = 100


class DuelBlocked(OffworldError):
    """The duel cannot count its next seed, and no resume can change that."""


class Duel(Comparison, frozen=True, kw_only=True):
    """It has `ended` at a verdict or at its limit of seeds. Otherwise the same call plays on."""

    ended: bool


def duel(
    world: PathLike,
    a: Player,
    b: Player,
    *,
    seeds: Seeds | None = None,
    max_worlds: int | None = None,
    strict: bool = False,
    margin: float | None = None,
    fail_if: str | None = None,
    progress: OnProgress | None = None,
    **terms: Any,
) -> Duel:
    """Takes the arguments of `run`, and plays at most `max_worlds` seeds. The same call resumes.

    `world` may be an experiment file with one `[[runs]]` table, which names `a` and `b`. `margin` and `fail_if` are
    as in `compare`, and do not change where the duel stops.
    """
    check_points(margin=margin)
    check_fail_if(fail_if)
    job = duel_job(world, a, b, seeds, max_worlds, strict, terms)
    rule = _DuelRule(job.plan, job.out)
    playing = Playing(job, progress, rule)

    async def play() -> Duel:
        try:
            ended = not (await playing.play()).remaining
        except DuelBlocked as blocked:
            ended = False
            if progress:
                progress(Progress("episodes", 0, 0, 0, 0.0, str(blocked)))
        try:
            comparison = worded_comparison(compare_sides(*rule.sides(), margin=margin), 0)
            return Duel(**asdict(gated(comparison, fail_if)), ended=ended)
        except NothingToPair:
            raise DuelBlocked(
                "Both players have yet to finish the first seed, so there is nothing to compare."
            ) from None

    return wait_for(play(), playing.halt)


def duel_job(
    world: PathLike,
    a: Player,
    b: Player,
    seeds: Seeds | None,
    max_worlds: int | None,
    strict: bool,
    terms: dict[str, Any],
) -> Job:
    if is_experiment(world):
        request = read_request(world, None, terms | {"seeds": seeds})
    else:
        request = read_request(world, [a, b], terms | {"seeds": seeds or f"1-{max_worlds or USUAL_SEEDS}"})
    first, *others = request.experiment.runs
    if others:
        raise UsageError(f"A duel is on one world, and {world} has {len(others) + 1} [[runs]] tables. Keep one.")
    runs = [replace(first, player=[name_of(a), name_of(b)])]
    job = request._replace(experiment=replace(request.experiment, runs=runs)).job()
    (series,) = job.plan.series
    if len(series.lineups) != 2:
        raise UsageError("A duel takes two players, and one of the names is empty.")
    of_a, of_b = (lineup.conditions for lineup in series.lineups)
    for name, value in of_a.options.items():
        if value != of_b.options[name] and name not in may_differ(of_a.world_id, FREE):
            raise UsageError(
                f"The two would play with {name} {value} against {of_b.options[name]}, and could not be paired. "
                f"Give the same {name} for both."
            )
    return job._replace(
        plan=Plan([replace(series, seeds=series.seeds[:max_worlds])], "strict-duel" if strict else "duel")
    )


class _DuelRule:
    """Hands finished episodes to a `DuelTally`, and tells of each seed that it counts. Implements `play.StopRule`."""

    def __init__(self, plan: Plan, folder: Path) -> None:
        self._folder = folder
        self._players = [lineup.assignments[0].player for lineup in plan.lineups]
        self._lineups = [lineup_name(lineup.conditions, lineup.assignments) for lineup in plan.lineups]
        self._places: list[dict[int, Place]] = []
        score_range = plan.lineups[0].score_range
        reach = score_range[1] - score_range[0] if score_range else None
        self._tally = DuelTally(Rule(anytime=True, strict=plan.stopping == "strict-duel", reach=reach))
        self._seen: list[Row] = []
        # By their place in the order, the episodes whose journals are finished or damaged, and have no score.
        self._scoreless: dict[int, Row] = {}

    @property
    def decided(self) -> bool:
        return self._tally.decided

    def begin(self, say: Callable[[str], None]) -> None:
        self._say = say
        histories = read_histories(self._folder)
        self._places = [places(histories[name]) for name in self._lineups]
        a, b = self._players
        say(duel_heading(a, b, self._tally.rule.strict))
        self._take(self._held())

    def note(self, episode: Summary) -> None:
        self._take([episode])

    def sides(self) -> tuple[Side, Side]:
        """All that the folder holds of the duel."""
        a, b = map(Side, self._players, self._rows(self._held()))
        _refuse_mixtures([*a.rows, *b.rows])
        return a, b

    def _held(self) -> list[Summary]:
        return take_inventory(journal_paths(self._folder)).summaries

    def _take(self, episodes: list[Summary]) -> None:
        tally = self._tally
        shown = len(tally.seeds)
        a, b = self._rows(episodes)
        self._seen += [*a, *b]
        _refuse_mixtures(self._seen)
        tally.add(a, b)
        for seed, step in zip(tally.seeds[shown:], tally.steps[shown:], strict=True):
            self._say(duel_line(seed, step, tally.rule.alpha))
        over = {str(each.path) for each in episodes if each.result or each.damage}
        self._scoreless |= {row.place.index: row for row in (*a, *b) if row.place and row.fault and row.journal in over}
        # Passing over the seed would flatter a player whose seat is handed over when it is losing.
        if not tally.decided and (row := self._scoreless.get(len(tally.seeds))):
            raise DuelBlocked(
                f"Seed {row.seed} has no score, and a duel passes over no seed. {row.fault}\n"
                f"Move {row.journal} out of the folder, and the same command plays that episode again."
            )

    def _rows(self, episodes: Iterable[Summary]) -> list[list[Row]]:
        sides: list[list[Row]] = [[], []]
        for summary in episodes:
            if (name := lineup_of(summary.header)) in self._lineups:
                side = self._lineups.index(name)
                if place := self._places[side].get(summary.header.seed):
                    sides[side] += rows_of(summary, place)
        return [sorted(rows, key=lambda row: (row.seed, row.repeat, row.seat)) for rows in sides]


def _refuse_mixtures(rows: list[Row]) -> None:
    apart, notes = told_apart(rows)
    if apart != rows:
        raise UsageError(f"{' '.join(notes)}\nA duel is between two. Start another in a new folder.")
