import pytest

from offworld.analysis.compare.verdict import compare_players
from offworld.core.errors import UsageError
from offworld.reports.notes import notes_on
from tests.analysis.made_rows import on_worlds, row

RANGED = {"score_range": (0, 100)}


def judged(a, b, **options):
    comparison = compare_players(a, b, **options)
    (finding,) = comparison.findings
    return finding, " ".join(notes_on(comparison, finding))


def lead(points, worlds, **changes):
    a = on_worlds("a", [20 + points + seed % 3 for seed in range(worlds)], **changes)
    return a, on_worlds("b", [20 + seed % 2 for seed in range(worlds)], **changes)


def test_a_small_steady_lead_wins_but_proves_no_higher_mean():
    finding, notes = judged(*lead(10, 10, **RANGED))
    assert (finding.verdict, finding.claim, finding.robust) == ("a", "wins", False)
    assert f"in the mean takes about {finding.worlds_needed_robust} seeds" in notes
    assert judged(*lead(10, finding.worlds_needed_robust + 1, **RANGED))[0].robust


def test_strict_gives_only_robust_verdicts():
    small, large = (judged(*lead(points, 12, **RANGED), strict=True)[0] for points in (10, 70))
    assert (small.verdict, small.method, large.verdict, large.robust) == ("undecided", "betting", "a", True)
    assert small.low < 0 < large.low


def test_strict_advises_on_the_gap_that_is_given():
    small, large = (judged(*lead(10, 12, **RANGED), strict=True, gap=gap)[0].worlds_needed for gap in (5, 40))
    assert judged(*lead(5, small, **RANGED), strict=True)[0].verdict == "a"
    assert judged(*lead(40, large, **RANGED), strict=True)[0].verdict == "a"
    assert large < 20 < 70 < small < 110


def test_equivalence_holds_only_if_the_betting_interval_is_within_the_margin():
    findings = [judged(*lead(0, worlds, **RANGED), margin=10)[0] for worlds in (10, 100)]
    assert [(each.claim, each.no_worse) for each in findings] == [(None, False), ("mean", True)]
    assert findings[1].verdict == "equivalent"


def test_a_score_outside_its_range_is_never_robust():
    a, b = lead(70, 40, **RANGED)
    a[0] = row("a", 1, 100.5, **RANGED)
    finding, notes = judged(a, b)
    assert (finding.verdict, finding.robust, finding.out_of_range) == ("a", False, True)
    assert "outside the stated range, 0 to 100" in notes
    assert judged(a, b, strict=True)[0].verdict == "undecided"


def test_without_a_range_robustness_is_unknown_and_strict_is_refused():
    assert judged(*lead(70, 40))[0].robust is None
    with pytest.raises(UsageError, match="--range"):
        judged(*lead(70, 40), strict=True)


@pytest.mark.parametrize("stated", [RANGED, {}])
@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize(("seeds", "survives"), [(12, True), (11, False)])
def test_a_verdict_has_to_stand_whatever_the_missing_scores_are(seeds, survives, swapped, stated):
    a, b = lead(3, seeds, **stated)
    a[0], b[1] = row("a", 1, None, fault="503", **stated), row("b", 2, None, **stated)
    finding, notes = judged(*((b, a) if swapped else (a, b)))
    assert (finding.worlds, finding.unscored, finding.survives_worst_case) == (seeds - 2, 2, survives)
    assert (finding.verdict, finding.withheld) == (("ab"[swapped], None) if survives else ("undecided", "unscored"))
    assert ("stands even" in notes) == survives


def test_missing_scores_weaken_claims_about_the_mean_first():
    a, b = lead(50, 16, **RANGED)
    assert judged(a[2:], b[2:])[0].claim == "mean"
    assert (
        judged([*on_worlds("a", [None] * 2, **RANGED), *a[2:]], [*on_worlds("b", [90] * 2, **RANGED), *b[2:]])[0].claim
        == "wins"
    )
    a, b = lead(0, 100, **RANGED)
    finding, _ = judged([*on_worlds("a", [None] * 20, **RANGED), *a[20:]], b, margin=10)
    assert (finding.verdict, finding.withheld, finding.robust_high > 10) == ("undecided", "unscored", True)


def test_a_fault_on_a_world_that_the_other_never_began_cannot_matter():
    a, b = lead(3, 12, **RANGED)
    finding, _ = judged([*a, row("a", 99, None, fault="503", **RANGED)], b)
    assert (finding.unscored, finding.survives_worst_case) == (0, None)
