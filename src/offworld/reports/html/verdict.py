"""The sentences that open a page."""

from collections.abc import Sequence
from typing import NamedTuple

from offworld.analysis.averages import grouped
from offworld.analysis.compare import Comparison, compare_sides
from offworld.analysis.conditions import Conditions
from offworld.analysis.pairing import pair
from offworld.analysis.sides import Side
from offworld.analysis.summary import PlayerSummary, Summary
from offworld.analysis.wording import counted
from offworld.reports.numbers import interval, number
from offworld.reports.sentences import cautions, headline, need_sentence, verdict_sentence
from offworld.runs.rows import Row


class Statement(NamedTuple):
    """What holds under one set of conditions."""

    conditions: Conditions
    sentence: str
    notes: Sequence[str] = ()


class Verdict(NamedTuple):
    """There are `statements` only where there are several sets of conditions for the headline to sum up."""

    headline: str
    notes: Sequence[str] = ()
    statements: Sequence[Statement] = ()
    comparison: Comparison | None = None


def verdict_of(rows: Sequence[Row], summaries: Sequence[Summary]) -> Verdict:
    sides = [Side(*player) for player in sorted(grouped(rows, lambda row: row.player).items())]
    if len(sides) == 2 and pair(*sides)[0]:
        return comparison_verdict(compare_sides(*sides))
    return _scores_verdict(summaries)


def comparison_verdict(comparison: Comparison) -> Verdict:
    statements = [
        Statement(
            finding.conditions,
            verdict_sentence(comparison, finding),
            [*cautions(comparison, finding), need_sentence(comparison, finding)],
        )
        for finding in comparison.findings
    ]
    return _summed_up(headline(comparison), statements)._replace(comparison=comparison)


def _scores_verdict(summaries: Sequence[Summary]) -> Verdict:
    """With nobody to compare, each score stands beside its floor."""
    statements = [
        Statement(summary.conditions, _score_sentence(player, summary.conditions))
        for summary in summaries
        for player in summary.players
        if player.score is not None
    ]
    if not statements:
        return Verdict("No episode has finished, so there is no score yet.")
    players = {player.player for summary in summaries for player in summary.players}
    if len(players) > 1:
        notes = ["No two players have finished a world under the same conditions, so none can be compared."]
        verdict = _summed_up(f"{len(players)} players, and no verdict between them.", statements)
        return verdict._replace(notes=notes)
    return _summed_up(f"{players.pop()} was scored under {len(statements)} sets of conditions.", statements)


def _summed_up(summary: str, statements: Sequence[Statement]) -> Verdict:
    if len(statements) == 1:
        return Verdict(statements[0].sentence, statements[0].notes)
    return Verdict(summary, statements=statements)


def _score_sentence(player: PlayerSummary, conditions: Conditions) -> str:
    evidence = counted(player.worlds, "world")
    if player.low is not None and player.high is not None:
        evidence = f"95% interval {interval(player.low, player.high)}, {evidence}"
    else:
        evidence += ", too few for an interval" if player.worlds < 2 else ", the same on each"
    return (
        f"{player.player} scored {number(player.score)} on {where(conditions)}, against a floor of "
        f"{number(player.floor)} ({evidence})."
    )


def where(conditions: Conditions) -> str:
    return f"{conditions.world_id} ({', '.join(filter(None, (conditions.scenario, conditions.arm)))})"
