"""The rounds of a bench, derived from the journals alone: their levels, their episodes, and how many of them count."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from offworld.analysis.compare.rounds import RoundTally
from offworld.analysis.results.naming import told_apart
from offworld.analysis.results.reading import rows_with_skill
from offworld.analysis.results.rows import Row
from offworld.analysis.results.skill import skill_over_worlds
from offworld.core.errors import UsageError
from offworld.core.streams import Key
from offworld.journal.records import Header
from offworld.planning.inventory import Summary
from offworld.planning.layout import episode_name
from offworld.planning.plan import Plan, Series
from offworld.planning.resolving import make_plan
from offworld.planning.seed_history import Place
from offworld.planning.suite import Suite, SuiteWorld, rounds_at_same_levels
from offworld.players.spec import PlayerSpec
from offworld.stats.estimate import ALPHA
from offworld.stats.signs import sign_p

# A level for each world of the suite, by the world's name.
Levels = dict[str, int]


class Course:
    """`rounds` holds the rows of each round that counts, and `levels` are those of the next."""

    def __init__(
        self, suite: Suite, names: Sequence[str], named: Mapping[str, PlayerSpec], key: Key, deadline: float | None
    ) -> None:
        """Raises `UsageError` unless the players can play every world."""
        self.suite = suite
        self._series: dict[tuple[str, int], Series] = {}
        self._worlds: dict[str, SuiteWorld] = {}
        for world in suite.worlds:
            runs = [replace(world.run(level, [1], names), deadline=deadline) for level in world.levels]
            try:
                plan = make_plan(runs, named, key)
            except UsageError as error:
                raise UsageError(f"In {world.world_id}: {error}") from None
            name = plan.lineups[0].conditions.world
            self._worlds[name] = world
            self._series |= {(name, level): series for level, series in zip(world.levels, plan.series, strict=True)}
        self.players = [lineup.assignments[0].player for lineup in plan.series[0].lineups]
        self.levels: Levels = {name: world.first_level for name, world in self._worlds.items()}
        self.rounds: list[list[Row]] = []
        self.tally = RoundTally(len(suite.worlds))

    @property
    def is_contest(self) -> bool:
        return len(self.players) == 2

    @property
    def rows(self) -> list[Row]:
        return [row for rows in self.rounds for row in rows]

    @property
    def rounds_needed(self) -> int:
        """The fewest further rounds that could end in a result: a verdict, or one player's first scores."""
        if not self.is_contest:
            return 1
        behind, ahead = sorted(self.tally.record[:2])
        return next(n for n in count(1) if sign_p(ahead + n * len(self.levels), behind, anytime=True) < ALPHA)

    @property
    def rounds_at_once(self) -> int:
        """How many of the next rounds will count whatever their results, and have their levels already."""
        same_levels = rounds_at_same_levels(len(self.rounds))
        return min(same_levels, self.rounds_needed) if self.is_contest else same_levels

    def plan(self, further: int) -> Plan:
        """The rounds that count, and so many more at the present levels."""
        seeds: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
        for seed, levels in enumerate([*map(levels_of, self.rounds), *[self.levels] * further], 1):
            for setting in levels.items():
                seeds[setting].append(seed)
        return Plan([replace(self._series[setting], seeds=own) for setting, own in seeds.items()], "bench", self.suite)

    def episodes(self, ahead: int = 0) -> list[Header]:
        """Of the next round, or of the one so many after it."""
        series = (
            replace(self._series[setting], seeds=[len(self.rounds) + ahead + 1]) for setting in self.levels.items()
        )
        return [header for each in series for header in each.episodes()]

    def follow(self, folder: Path, held: Sequence[Summary], on_round: Callable[[], None] = lambda: None) -> None:
        """Counts each further round whose episodes all have their score and references, up to the first verdict."""
        while not self.tally.decided:
            index, names = len(self.rounds), set(map(episode_name, self.episodes()))
            # Other episodes on the seed may be the references of these.
            on_seed = [each for each in held if each.header.seed == index + 1]
            journals = {str(each.path) for each in on_seed if each.result and episode_name(each.header) in names}
            if len(journals) < len(names):
                return
            place = Place("bench", index, 1)
            rows = [replace(row, place=place) for row in rows_with_skill(folder, on_seed) if row.journal in journals]
            rows.sort(key=lambda row: list(self.levels).index(row.world))
            if any(None in (row.score, row.score_at_0, row.score_at_100) for row in rows):
                return
            self._count(rows)
            on_round()

    def _count(self, rows: list[Row]) -> None:
        self.rounds.append(rows)
        apart, notes = told_apart(self.rows)
        if apart != self.rows:
            raise UsageError(f"{' '.join(notes)}\nA bench's players must stay the same. Start another in a new folder.")
        if self.is_contest:
            self.tally.add(*([row for row in rows if row.player == player] for player in self.players))
        if rounds_at_same_levels(len(self.rounds) - 1) == 1:
            self.levels = {name: self._next_level(name, level) for name, level in self.levels.items()}

    def _next_level(self, name: str, level: int) -> int:
        rows = [row for row in self.rows if (row.world, row.level) == (name, level)]
        skills = [skill_over_worlds([row for row in rows if row.player == player]).mean for player in self.players]
        known = [skill for skill in skills if skill is not None]
        return self._worlds[name].next_level(level, known) if known == skills else level


def levels_of(rows: Iterable[Row]) -> Levels:
    """Of one round."""
    return {row.world: row.level for row in rows if row.level is not None}
