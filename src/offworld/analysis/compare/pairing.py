"""Matches two players' episodes seed by seed, and accounts for every episode that finds no match."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import msgspec

from offworld.analysis.compare.contests import Contest
from offworld.analysis.compare.rounds import RoundTally, is_bench, levels_on_offer, tally_of
from offworld.analysis.compare.sequence import DuelTally, seeds_behind_unfinished, stopping_of
from offworld.analysis.compare.sides import Side
from offworld.analysis.compare.sorting import Apart, contests_of
from offworld.analysis.results.averages import finished, grouped
from offworld.analysis.results.rows import Row, hides_rules, in_bench
from offworld.analysis.results.summary import count_faults
from offworld.analysis.wording import counted, excerpt, seed_list
from offworld.stats.estimate import ALPHA

Reason = Literal["fault", "unfinished", "conditions", "unmatched", "waiting", "after_verdict", "outside_bench"]
Letter = Literal["a", "b"]
# The reasons of episodes that would not count even with a score.
IRRELEVANT: tuple[Reason, ...] = ("after_verdict", "outside_bench")

_DETAILS: dict[Reason, str] = {
    "unmatched": "the other side has no finished episode there",
    "waiting": "seeds count in the order planned, and this or an earlier one is not finished",
    "after_verdict": "planned after the seed that brought the verdict",
    "outside_bench": "not part of the bench",
}


class LeftOut(msgspec.Struct, frozen=True):
    """Episodes of one side that do not count. Other reasons than a fault have one `detail` for all.

    `private` says that the `detail` may quote the hidden rules of a private seed.
    """

    side: Letter
    reason: Reason
    episodes: int
    seeds: list[int]
    detail: str
    private: bool = False

    def __str__(self) -> str:
        which = f"{counted(self.episodes, 'episode')} ({seed_list(self.seeds)})"
        return f"{self.side.upper()}, {which}: {excerpt(self.detail)}"


class Matching(NamedTuple):
    """Each contest holds the episodes in scope, scored or not, and has a seed to pair. Each gets `alpha`.

    In the `scoreless` ones both sides began a seed, and none can be paired.
    """

    contests: list[Contest]
    alpha: float
    left_out: list[LeftOut]
    scoreless: list[Contest]


def pair(a: Side, b: Side) -> tuple[list[Contest], list[LeftOut]]:
    """The finished episodes that count. In each contest both sides cover the same seeds."""
    matching = match_sides(a, b)
    return [contest.scored() for contest in matching.contests], matching.left_out


def match_sides(a: Side, b: Side, strict: bool = False) -> Matching:
    """Each of k sets of conditions is judged at 5% / k (Bonferroni), so that a verdict agrees with its interval."""
    found, apart_a, apart_b = contests_of(a, b)
    if benched := is_bench(a, b):
        tally = tally_of(a.rows, b.rows)
        alpha, scoreless = ALPHA / max(len(found), levels_on_offer(a.rows)), []
        scopes = [(whole, *_in_bench(whole, tally)) for whole in found]
    else:
        scoreless = [contest for contest in found if contest.begun().a and not contest.scored().a]
        found = [contest for contest in found if contest.scored().a]
        alpha = ALPHA / max(1, len(found))
        scopes = [(whole, *_in_scope(whole, alpha, strict)) for whole in found]
    contests = []
    # Rows hold dicts and cannot be hashed, so they are known by identity.
    fates: dict[int, Reason | None] = {}
    for whole, contest, reason in scopes:
        fates |= dict.fromkeys(map(id, whole.rows), reason) | dict.fromkeys(map(id, contest.rows), "unmatched")
        if contest.scored().rows:
            contests.append(contest)
        elif contest.begun().a:
            scoreless.append(contest)
    if benched:
        fates |= {id(row): "outside_bench" for row in (*a.rows, *b.rows) if not in_bench(row)}
    # Last, since an episode that one contest leaves out may count in another.
    fates |= {id(row): None for contest in contests for row in contest.scored().rows}
    left_out = [*_left_out("a", a, fates, apart_a), *_left_out("b", b, fates, apart_b)]
    return Matching(contests, alpha, left_out, scoreless)


def _in_bench(contest: Contest, tally: RoundTally) -> tuple[Contest, Reason]:
    counted = contest._replace(stopping="bench", by_seed=True).keeping(tally.counts)
    return counted, "after_verdict" if tally.decided else "waiting"


def _in_scope(contest: Contest, alpha: float, strict: bool) -> tuple[Contest, Reason]:
    """The part of a contest that may be judged, and why the rest may not."""
    stopping = stopping_of(contest.rows)
    if stopping == "fixed":
        return contest, "waiting"
    if stopping == "extended" or contest.controls:
        behind = set(seeds_behind_unfinished(contest.groups))
        return contest._replace(stopping="extended").keeping(lambda row: row.seed not in behind), "waiting"
    contest = contest._replace(stopping=stopping)
    tally = DuelTally(contest.rule(alpha, strict))
    tally.add(contest.a, contest.b)
    seeds = set(tally.seeds)
    return contest.keeping(lambda row: row.seed in seeds), "after_verdict" if tally.decided else "waiting"


def _left_out(letter: Letter, side: Side, fates: dict[int, Reason | None], unpaired: Apart) -> Iterator[LeftOut]:
    def entry(reason: Reason, rows: Sequence[Row], detail: str) -> LeftOut:
        return LeftOut(letter, reason, len(rows), sorted({row.seed for row in rows}), detail)

    by_fate: dict[Reason | None, list[Row]] = {reason: [] for reason in (None, *_DETAILS)}
    unscored: list[Row] = []
    for row in (*side.rows, *side.control):
        fate = fates.get(id(row), "unmatched")
        (by_fate[fate] if row.status == "finished" or fate in IRRELEVANT else unscored).append(row)
    for private, rows in grouped(unscored, lambda row: hides_rules(row.key, row.arm)).items():
        for fault in count_faults(rows):
            yield LeftOut(letter, "fault", fault.episodes, fault.seeds, f"fault: {fault.message}", private)
    if unfinished := [row for row in unscored if row.status == "unfinished"]:
        yield entry("unfinished", unfinished, "unfinished")
    apart: set[int] = set()
    for own, differences in unpaired:
        if scored := finished(own):
            yield entry("conditions", scored, f"different conditions: {'; '.join(differences)}")
            apart.update(map(id, scored))
    for reason, detail in _DETAILS.items():
        if rows := [row for row in by_fate[reason] if id(row) not in apart]:
            lacks_control = side.control and reason == "unmatched"
            yield entry(reason, rows, "an arm of one side has no finished episode there" if lacks_control else detail)
