"""Plays one player or two on the suite, round by round, until there is a verdict or a limit is reached."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, overload

from msgspec.structs import asdict, replace

from offworld.analysis.bench.course import Course
from offworld.analysis.bench.outlook import Outlook, outlook_of
from offworld.analysis.bench.prices import Prices
from offworld.analysis.bench.scores import Scores, scores_of
from offworld.analysis.compare.gate import check_fail_if
from offworld.analysis.compare.verdict import Comparison
from offworld.analysis.results.averages import grouped
from offworld.analysis.results.reading import rows_of
from offworld.api.playing.guest_rounds import guest_rounds, guests_among
from offworld.api.playing.jobs import Job, Player, name_of, read_request
from offworld.api.playing.progress import OnProgress
from offworld.api.playing.steps import PlayingInSteps
from offworld.api.playing.waiting import wait_for
from offworld.api.reading.loading import PathLike
from offworld.api.reading.verdicts import check_points, compare
from offworld.core.errors import OffworldError, UsageError, unknown
from offworld.core.keys import current_key
from offworld.journal.records import Header
from offworld.planning import suite as suites
from offworld.planning.folder import survey
from offworld.planning.inventory import Summary, take_inventory
from offworld.planning.layout import EPISODES, episode_name, journal_paths
from offworld.planning.spec import MAX_SEEDS, parse_run_spec, split_names
from offworld.reports.terminal import bench as wording
from offworld.runner.executor import kinds_in, usual_jobs

# By the number of players.
USUAL_ROUNDS = {1: 10, 2: 25}
_TERMS = ("jobs", "settings", "price", "deadline", "port", "host", "url", "join_timeout")
# Bills may be this many times the estimate, or this share of it.
_DEAREST, _CHEAPEST = 5.0, 0.5
# The outlook is said again once a round's price has moved by this share.
_NOTABLE = 0.25
# A round that the leader loses, and more than it takes to make up for it.
_ROUNDS_A_SETBACK = 4

Ending = Literal["verdict", "budget", "rounds", "guest"]


class NoRound(OffworldError):
    """The bench stopped before its first round was whole."""


class Bench(Comparison, frozen=True, kw_only=True):
    """`ended` says what ended it. It is None after a fault or an interruption, and the same call then plays on."""

    suite: str
    rounds: int
    ended: Ending | None
    spent: float
    out: str


class BenchScores(Scores, frozen=True, kw_only=True):
    """The further fields are those of a `Bench`."""

    suite: str
    rounds: int
    ended: Ending | None
    spent: float
    out: str


@overload
def bench(a: Player, b: Player, **terms: Any) -> Bench: ...
@overload
def bench(a: Player, b: None = None, **terms: Any) -> BenchScores: ...
def bench(
    a: Player,
    b: Player | None = None,
    *,
    margin: float | None = None,
    fail_if: str | None = None,
    progress: OnProgress | None = None,
    **terms: Any,
) -> Bench | BenchScores:
    """Is `a` better than `b` over all the suite's worlds? Without `b`, gives the scores of `a`. The same call resumes.

    `terms` are `out`, `max_cost`, `max_rounds`, `fixed_levels`, a mapping of `players` or an `experiment` file that
    names them, and those arguments of `run` that leave the game as it is.
    """
    check_points(margin=margin)
    check_fail_if(fail_if)
    if b is None and (margin or fail_if):
        raise UsageError("A margin or a gate needs two players. Name the second.")
    session = _Session([a] if b is None else [a, b], **terms)
    session.check_budget()
    playing = PlayingInSteps(session.job, progress)

    async def play() -> Bench | BenchScores:
        async with playing.holding_folder():
            ended = await session.play(playing)
        return session.result(ended, margin, fail_if)

    return wait_for(play(), playing.halt)


def bench_outlook(a: Player, b: Player | None = None, **terms: Any) -> Outlook:
    """What `bench` can detect within these limits, and at what price. It needs no key, and writes nothing."""
    return _Session([a] if b is None else [a, b], **terms).outlook()


class _Session:
    """One call's look at a folder. Making it changes nothing."""

    def __init__(
        self,
        chosen: list[Player],
        *,
        players: Mapping[str, Player | Mapping[str, Any]] | None = None,
        experiment: PathLike | None = None,
        out: PathLike | None = None,
        max_cost: float | None = None,
        max_rounds: int | None = None,
        fixed_levels: bool = False,
        **terms: Any,
    ) -> None:
        if strange := [name for name in terms if name not in _TERMS]:
            raise unknown("argument", strange[0], [*_TERMS, "out", "max_cost", "max_rounds", "fixed_levels", "players"])
        if max_rounds is not None and max_rounds not in range(1, MAX_SEEDS + 1):
            raise UsageError(f"The limit of rounds is a whole number from 1 to {MAX_SEEDS:,}.")
        names = list(map(name_of, chosen))
        if len(split_names(names)) != len(names):
            raise UsageError("A player's name is empty.")
        first = suites.SUITE.worlds[0].world_id
        seconds = parse_run_spec(
            {"world": first, "seeds": 1, "deadline": terms.pop("deadline", None)}, "bench"
        ).deadline
        listed = {name: name for name in names} | dict(players) if players else names
        request = read_request(
            experiment or first,
            players if experiment else listed,
            terms | {"out": out, "max_cost": max_cost},
            needs_runs=False,
        )
        folder = request.out if out or request.experiment.out else Path("runs/bench")
        guests = guests_among(names, folder)
        suite = suites.SUITE.at_fixed_levels if fixed_levels or guests else suites.SUITE
        self._course = Course(suite, names, request.experiment.players, current_key(), seconds)
        self.job = Job(self._course.plan(further=1), folder, **request.limits)
        self._max_rounds = max_rounds or USUAL_ROUNDS[len(names)]
        self._prices = Prices(self._course.players, [world.world_id for world in suite.worlds])
        self._held: list[Summary] = []
        # It refuses a folder in which these names stand for other players.
        self._spent = survey(folder, self.job.plan).spent
        self._read_folder()
        self._guests = guest_rounds(self._course, guests, self._held) if guests else None
        if self._guests:
            if not self._guests.whole:
                raise NoRound(self._guests.why)
            self._max_rounds = min(max_rounds or MAX_SEEDS, self._guests.whole)

    def outlook(self) -> Outlook:
        return outlook_of(self._course, self._prices, self._spent, self.job.max_cost, self._max_rounds)

    def check_budget(self) -> None:
        if self._ending():
            return
        outlook = self.outlook()
        if outlook.max_cost is None:
            if outlook.dollars_per_round:
                raise UsageError(
                    f"{wording.outlook_sentences(outlook)}\nGive the most that it may spend, as --max-cost USD."
                )
        elif not (outlook.bills or outlook.rounds_played) and self._lacks(outlook, _CHEAPEST):
            raise UsageError(f"{wording.outlook_sentences(outlook)}\nNothing was spent.")

    async def play(self, playing: PlayingInSteps) -> Ending | None:
        course, said = self._course, None
        self._read_folder()
        while not (ended := self._ending()):
            outlook = self.outlook()
            if said is None:
                playing.say(wording.heading(outlook))
            if said is None or _has_moved(said, outlook):
                playing.say(("Revised: " if said else "") + wording.outlook_sentences(said := outlook))
            if not (step := self._next_step(outlook)):
                if said is not outlook:
                    playing.say(wording.shortfall(outlook))
                ended = "budget"
                break
            rounds, episodes = step
            if len(episodes) < len(course.episodes()):
                playing.say(
                    f"The budget is close, so {episodes[0].conditions.world} goes first, to show the real price."
                )
            whole = await playing.play_step(course.plan(rounds), episodes, self._held)
            self._read_folder(playing)
            self._spent = playing.spent
            if not whole or self._is_blocked(episodes, playing):
                return self._ending() or ("budget" if playing.ran_out else None)
        if course.rounds:
            playing.record(course.plan(further=0))
        if ended == "rounds" and self._guests and len(course.rounds) >= self._guests.whole:
            playing.say(self._guests.why)
            return "guest"
        return ended

    def result(self, ended: Ending | None, margin: float | None, fail_if: str | None) -> Bench | BenchScores:
        course, folder = self._course, self.job.out
        if not course.rounds:
            advice = "a higher --max-cost" if ended == "budget" else "the same command"
            raise NoRound(f"No round is whole, so there is no result. What is played is kept, and {advice} resumes.")
        own: dict[str, Any] = {
            "suite": course.suite.name,
            "rounds": len(course.rounds),
            "ended": ended,
            "spent": sum(each.dollars for each in self._held),
            "out": str(folder),
        }
        if course.is_contest:
            a, b = course.players
            return Bench(**asdict(compare(folder, label_a=a, label_b=b, margin=margin, fail_if=fail_if)), **own)
        scores = scores_of(course.rows)
        return BenchScores(
            **asdict(replace(scores, sentence=wording.scores_sentence(scores, course.suite.name))), **own
        )

    def _read_folder(self, playing: PlayingInSteps | None = None) -> None:
        folder, course = self.job.out, self._course
        self._held = take_inventory(journal_paths(folder)).summaries if (folder / EPISODES).is_dir() else []
        self._prices.learn(self._held)
        course.follow(folder, self._held, lambda: playing.say(wording.round_lines(course)) if playing else None)

    def _ending(self) -> Ending | None:
        if self._course.tally.decided:
            return "verdict"
        return "rounds" if len(self._course.rounds) >= self._max_rounds else None

    def _next_step(self, outlook: Outlook) -> tuple[int, list[Header]] | None:
        """The rounds to begin, and which of their episodes to play. None if the budget cannot bring a result."""
        course, episodes = self._course, self._course.episodes()
        if outlook.dollars_per_round and not outlook.bills and self._lacks(outlook, _DEAREST):
            prices = dict(zip(map(episode_name, episodes), self._prices.of(episodes), strict=True))
            worlds = grouped(episodes, lambda header: header.conditions.world).values()
            return 1, min(worlds, key=lambda own: sum(prices[episode_name(header)] for header in own))
        if outlook.limited_by == "budget" and not outlook.can_end:
            return None
        lanes = self.job.jobs or usual_jobs(kinds_in(episodes)) or 1
        left = math.inf if outlook.max_cost is None else outlook.max_cost - outlook.spent
        # Rounds go side by side only if one by one they would all be played too, however they turned out.
        safe = (self._prices.rounds_for(left, episodes) - outlook.rounds_needed) / _ROUNDS_A_SETBACK
        most = course.rounds_at_once, safe, self._max_rounds - outlook.rounds_played, math.ceil(lanes / len(episodes))
        rounds = max(1, int(min(most)))
        return rounds, [header for ahead in range(rounds) for header in course.episodes(ahead)]

    def _lacks(self, outlook: Outlook, factor: float) -> bool:
        """Whether the budget would fall short of the first result, if bills were so many times the estimate."""
        if outlook.max_cost is None:
            return False
        rounds = min(outlook.rounds_needed, self._max_rounds - outlook.rounds_played)
        return factor * self._prices.to_buy(rounds, self._course.episodes()) > outlook.max_cost - outlook.spent

    def _is_blocked(self, episodes: list[Header], playing: PlayingInSteps) -> bool:
        """Passing over a seat that was handed to a bot would flatter a player who leaves when it is losing."""
        names = set(map(episode_name, episodes))
        rows = [row for each in self._held if episode_name(each.header) in names for row in rows_of(each)]
        for row in (scoreless := [row for row in rows if row.score is None]):
            playing.say(
                f"Seed {row.seed} of {row.world} has no score, and a bench passes over no seed. {row.fault}\n"
                f"Move {row.journal} out of the folder, and the same command plays that episode again."
            )
        return bool(scoreless)


def _has_moved(said: Outlook, now: Outlook) -> bool:
    if not said.dollars_per_round:
        return False
    return bool(now.bills and not said.bills) or abs(now.dollars_per_round / said.dollars_per_round - 1) > _NOTABLE
