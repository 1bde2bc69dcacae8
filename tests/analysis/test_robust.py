import pytest

from offworld.analysis.compare import compare_players
from offworld.core.errors import UsageError
from offworld.reports.sentences import cautions
from tests.analysis.made_rows import on_worlds, row

RANGED = {"score_range": (0, 100)}


def judged(a, b, **options):
    comparison = compare_players(a, b, **options)
    (finding,) = comparison.findings
    return finding, " ".join(cautions(comparison, finding))


def lead(points, worlds, **changes):
    a = on_worlds("a", [20 + points + seed % 3 for seed in range(worlds)], **changes)
    return a, on_worlds("b", [20 + seed % 2 for seed in range(worlds)], **changes)


def test_a_small_steady_lead_is_a_verdict_but_not_a_robust_one():
    finding, notes = judged(*lead(10, 10, **RANGED))
    assert (finding.verdict, finding.robust) == ("a", False)
    assert f"becomes robust at about {finding.worlds_needed_robust} worlds" in notes
    assert judged(*lead(10, finding.worlds_needed_robust + 1, **RANGED))[0].robust


def test_strict_gives_only_robust_verdicts():
    small, large = (judged(*lead(points, 12, **RANGED), strict=True)[0] for points in (10, 70))
    assert (small.verdict, small.method, large.verdict, large.robust) == ("undecided", "betting", "a", True)
    assert small.low < 0 < large.low


def test_equivalence_is_robust_only_if_the_betting_interval_is_within_the_margin():
    findings = [judged(*lead(0, worlds, **RANGED), margin=10)[0] for worlds in (10, 100)]
    assert [(each.verdict, each.robust) for each in findings] == [("equivalent", False), ("equivalent", True)]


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


@pytest.mark.parametrize(("points", "survives", "words"), [(60, True, "stands even"), (3, False, "would overturn")])
@pytest.mark.parametrize("swapped", [False, True])
def test_worst_case_scores_for_what_is_missing(points, survives, words, swapped):
    a, b = lead(points, 12, **RANGED)
    a[0], b[1] = row("a", 1, None, fault="503", **RANGED), row("b", 2, None, **RANGED)
    finding, notes = judged(*((b, a) if swapped else (a, b)))
    assert (finding.worlds, finding.verdict) == (10, "b" if swapped else "a")
    assert (finding.unscored, finding.survives_worst_case) == (2, survives)
    assert words in notes


def test_a_fault_on_a_world_that_the_other_never_began_cannot_matter():
    a, b = lead(3, 12, **RANGED)
    finding, _ = judged([*a, row("a", 99, None, fault="503", **RANGED)], b)
    assert (finding.unscored, finding.survives_worst_case) == (0, None)
