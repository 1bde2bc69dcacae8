"""Verdicts between two players."""

from collections import Counter
from collections.abc import Sequence

import msgspec

from offworld.analysis.compare.contests import Contest
from offworld.analysis.compare.finding import Finding, NothingToPair
from offworld.analysis.compare.pairing import LeftOut, pair
from offworld.analysis.compare.sides import Side
from offworld.analysis.compare.verdict import Comparison, compare_sides
from offworld.analysis.rank.fields import Omitted
from offworld.analysis.results.averages import finished, grouped
from offworld.analysis.results.conditions import FREE, Conditions
from offworld.analysis.results.rows import Row
from offworld.analysis.results.summary import tables_of
from offworld.analysis.wording import listed
from offworld.planning.plan import DUELS
from offworld.reports.html.verdict import Paired, Statement, Verdict, summed_up
from offworld.reports.notes import notes_on
from offworld.reports.parts import notes_on_parts
from offworld.reports.sentences import claim_phrase, headline, verdict_sentence
from offworld.stats.estimate import Estimate


def comparison_verdict(a: Side, b: Side) -> Verdict | None:
    """None if nothing can be paired."""
    if not (comparison := _compared(a, b)):
        return None
    contests, left_out = pair(a, b)
    parts = [_statement(comparison, finding) for finding in comparison.findings]
    if overall := comparison.overall:
        notes = [note.replace("`", "") for note in notes_on_parts(comparison, overall)]
        verdict = Verdict(Statement(headline(comparison), notes), parts)
    else:
        verdict = Verdict(parts[0])
    return verdict._replace(
        comparison=comparison,
        paired=paired_in(contests, comparison),
        left_out=_finished_of(left_out, a, b),
    )


def matchups_verdict(rows: Sequence[Row]) -> Verdict | None:
    """For folders in which each set of conditions has a pair of its own. None if one has more, or is a duel.

    All first players make one side and all second ones the other, so that one correction covers every verdict.
    """
    tables: dict[Conditions, list[Row]] = {}
    for conditions, table in tables_of(rows).items():
        tables.setdefault(conditions.without(FREE), []).extend(table)
    fields = [sorted(grouped(table, lambda row: row.player).items()) for table in tables.values()]
    if max(map(len, fields)) != 2 or any(row.place and row.place.stopping in DUELS for row in rows):
        return None
    matchups = [(Side(*field[0]), Side(*field[1])) for field in fields if len(field) == 2]
    a, b = (Side("", [row for side in sides for row in side.rows]) for sides in zip(*matchups, strict=True))
    if not (comparison := _compared(a, b)):
        return None
    findings = comparison.findings
    parts = [
        _statement(msgspec.structs.replace(comparison, label_a=finding.a.player, label_b=finding.b.player), finding)
        for finding in findings
    ]
    return summed_up(_tally(findings), parts)._replace(
        paired=paired_in(pair(a, b)[0], comparison),
        left_out=[each for sides in matchups for each in _finished_of(pair(*sides)[1], *sides)],
    )


def _compared(a: Side, b: Side) -> Comparison | None:
    try:
        return compare_sides(a, b)
    except NothingToPair:
        return None


def _statement(comparison: Comparison, finding: Finding) -> Statement:
    # A bench chooses how many seeds each level gets, so advice on that is of no use.
    notes = [] if comparison.is_bench else notes_on(comparison, finding)
    return Statement(verdict_sentence(comparison, finding), notes, finding.conditions)


def paired_in(contests: Sequence[Contest], comparison: Comparison) -> list[Paired]:
    return [
        Paired(each.a, each.b, Estimate(finding.difference, low=finding.low, high=finding.high))
        for each, finding in zip(contests, comparison.findings, strict=True)
    ]


def _tally(findings: Sequence[Finding]) -> str:
    claims = Counter(claim_phrase(each, each.a.player, each.b.player) for each in findings if each.claim)
    phrases = [f"{claim} in {count}" for claim, count in claims.most_common()]
    if undecided := len(findings) - claims.total():
        phrases.append(f"{undecided} {'is' if undecided == 1 else 'are'} undecided")
    return f"Of {len(findings)} comparisons, corrected for their number, {listed(phrases)}."


def _finished_of(entries: Sequence[LeftOut], a: Side, b: Side) -> list[Omitted]:
    omitted = []
    for entry in entries:
        side = a if entry.side == "a" else b
        if entry.reason == "after_verdict":
            # What a duel began after its verdict is left out whether it finished or not.
            if seeds := [row.seed for row in finished(side.rows) if row.seed in entry.seeds]:
                omitted.append(Omitted(side.label, len(seeds), sorted(set(seeds)), entry.detail))
        elif entry.reason not in ("fault", "unfinished"):
            omitted.append(Omitted(side.label, entry.episodes, entry.seeds, entry.detail))
    return omitted
