"""A duel's plan, and the umpire who ends it."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from offworld.analysis.conditions import FREE, may_differ
from offworld.analysis.sequence import Referee
from offworld.analysis.sides import Side
from offworld.cli.messages import say
from offworld.cli.orders import Order, is_experiment, order_of, read_wishes
from offworld.cli.play_flags import PlayFlags
from offworld.core.errors import OffworldError, UsageError
from offworld.reports.duel import duel_heading, duel_line
from offworld.runs.inventory import summarize, take_inventory
from offworld.runs.layout import journal_paths
from offworld.runs.plan import Plan
from offworld.runs.results import rows_of
from offworld.runs.rows import Place, Row
from offworld.runs.tracks import places, read_tracks, track_name
from offworld.stats.verdict import Rule

USUAL_WORLDS = 100


class DuelBlocked(OffworldError):
    """The next seed to count has an episode that ended without a score, which no resume can give it."""


def read_duel(
    target: str, play: PlayFlags, players: tuple[str, str], seeds: str | None, max_worlds: int | None, strict: bool
) -> Order:
    own_flags = {"player": list(players), "seeds": seeds or f"1-{max_worlds or USUAL_WORLDS}"}
    experiment = read_wishes(target, play, {"seeds": seeds} if is_experiment(target) else own_flags)
    if len(experiment.runs) > 1:
        raise UsageError(f"A duel is on one world, and {target} has {len(experiment.runs)} [[runs]] tables. Keep one.")
    order = order_of(target, play, replace(experiment, runs=[replace(experiment.runs[0], player=list(players))]))
    (series,) = order.plan.series
    if len(series.lineups) != 2:
        raise UsageError("A duel takes two players, and one of the names is empty.")
    terms_a, terms_b = (lineup.conditions.options for lineup in series.lineups)
    for name in terms_a:
        if terms_a[name] != terms_b[name] and name not in may_differ(series.lineups[0].conditions.world_id, FREE):
            raise UsageError(
                f"The two would play with {name} {terms_a[name]} against {terms_b[name]}, and could not be paired. "
                f"Give --{name} for both."
            )
    plan = Plan([replace(series, seeds=series.seeds[:max_worlds])], "strict-duel" if strict else "duel")
    return order._replace(plan=plan)


class DuelUmpire:
    """Hands finished episodes to a `Referee`, and shows each seed that it counts. Implements `playing.Umpire`."""

    def __init__(self, plan: Plan, folder: Path) -> None:
        self._folder = folder
        self._players = [lineup.sitters[0].player for lineup in plan.lineups]
        self._tracks = [track_name(lineup.conditions, lineup.sitters) for lineup in plan.lineups]
        self._places: list[dict[int, Place]] = []
        score_range = plan.lineups[0].score_range
        reach = score_range[1] - score_range[0] if score_range else None
        self._referee = Referee(Rule(anytime=True, strict=plan.stopping == "strict-duel", reach=reach))
        self._handed_over: dict[int, Row] = {}

    @property
    def decided(self) -> bool:
        return self._referee.decided

    def begin(self) -> None:
        tracks = read_tracks(self._folder)
        self._places = [places(tracks[name]) for name in self._tracks]
        a, b = self._players
        say(duel_heading(a, b, self._referee.rule.strict))
        self._take(journal_paths(self._folder))

    def note(self, journal: Path) -> None:
        self._take([journal])

    def sides(self) -> tuple[Side, Side]:
        """All that the folder holds of the duel."""
        a, b = map(Side, self._players, self._rows(journal_paths(self._folder)))
        return a, b

    def _take(self, journals: Iterable[Path]) -> None:
        referee = self._referee
        shown = len(referee.seeds)
        a, b = self._rows(journals)
        referee.add(a, b)
        for seed, step in zip(referee.seeds[shown:], referee.steps[shown:], strict=True):
            say(duel_line(seed, step, referee.rule.alpha))
        self._handed_over |= {row.place.index: row for row in (*a, *b) if row.place and _is_handed_over(row)}
        # Passing over the seed would flatter a player whose seat is handed over when it is losing.
        if not referee.decided and (row := self._handed_over.get(len(referee.seeds))):
            raise DuelBlocked(
                f"Seed {row.seed} has no score, and a duel passes over no seed. {row.fault}\n"
                f"Move {row.journal} out of the folder, and the same command plays that episode again."
            )

    def _rows(self, journals: Iterable[Path]) -> list[list[Row]]:
        sides: list[list[Row]] = [[], []]
        for summary in take_inventory(journals).summaries:
            header = summary.header
            if (name := track_name(header.conditions, header.seats.values())) in self._tracks:
                side = self._tracks.index(name)
                if place := self._places[side].get(header.seed):
                    sides[side] += rows_of(summary, place)
        return [sorted(rows, key=lambda row: (row.seed, row.repeat, row.seat)) for rows in sides]


def _is_handed_over(row: Row) -> bool:
    """Whether it is a fault that no resume can mend: its journal is finished, or damaged."""
    summary = summarize(Path(row.journal)) if row.status == "fault" else None
    return bool(summary and (summary.result or summary.damage))
