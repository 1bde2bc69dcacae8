"""Whether the episodes that have no score could overturn a verdict."""

import msgspec

from offworld.analysis.contests import Contest
from offworld.analysis.difference import score_sample
from offworld.runs.rows import Row
from offworld.stats.rule import Rule
from offworld.stats.verdict import Verdict, supports


def unscored_in(contest: Contest) -> int:
    """Faults and unfinished episodes on the worlds that both sides began."""
    return sum(row.score is None for row in _on_common_worlds(contest).rows)


def survives_worst_case(contest: Contest, rule: Rule, verdict: Verdict, margin: float | None) -> bool | None:
    """Gives each missing score the end of the range that harms the verdict, and judges again.

    None if there is no verdict, nothing is missing, or there is no range to trust.
    """
    if verdict == "undecided" or rule.reach is None or not unscored_in(contest):
        return None
    begun = _on_common_worlds(contest)
    for a_is_favoured in {"a": [False], "b": [True], "equivalent": [False, True]}[verdict]:
        # A high score in the control lowers a gain.
        highs = (a_is_favoured, not a_is_favoured, not a_is_favoured, a_is_favoured)
        filled = begun.regrouped(
            [_filled(row, high) for row in group] for group, high in zip(begun.groups, highs, strict=False)
        )
        sample = score_sample(filled)
        if sample is None or not supports(sample.estimate(rule), verdict, rule.alpha, margin):
            return False
    return True


def _on_common_worlds(contest: Contest) -> Contest:
    worlds = set.intersection(*({row.world_number for row in group} for group in contest.groups))
    return contest.keeping(lambda row: row.world_number in worlds)


def _filled(row: Row, high: bool) -> Row:
    if row.score is not None or row.score_range is None:
        return row
    return msgspec.structs.replace(row, score=row.score_range[high], status="finished")
