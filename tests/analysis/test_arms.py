import pytest
from scipy import stats

from offworld import worlds
from offworld.analysis.compare.sides import Pick, Source, choose_sides
from offworld.analysis.compare.verdict import compare_players, compare_sides
from offworld.core.errors import UsageError
from tests.analysis.made_rows import on_repeats, on_worlds, row

HIGH, LOW, MIDDLE = [80, 71, 90, 66], [20, 18, 25, 11], [50, 56, 47, 40]


def terms(arm, **given):
    world = worlds.load("aliencode-v1")
    return {"world_id": world.id, "arm": arm, "options": world.resolve({"arm": arm} | given), "score_range": (0, 100)}


def compared(rows, a=(), b=(), gain_over=None):
    sides = choose_sides(Source("dir", rows), None, Pick(*a), Pick(*b), control=gain_over)
    return compare_sides(*sides, gain_over=gain_over)


def test_one_player_in_two_arms_is_paired_though_rounds_and_milestones_differ():
    comparison = compared([*on_worlds("p", LOW, **terms("none")), *on_worlds("p", HIGH, **terms("explore"))])
    assert (comparison.label_a, comparison.label_b, comparison.left_out) == ("p (explore)", "p (none)", [])
    (finding,) = comparison.findings
    assert (finding.low, finding.high) == pytest.approx(stats.ttest_rel(HIGH, LOW).confidence_interval())


def test_among_several_arms_and_players_the_choice_is_the_users():
    scores = {"explore": HIGH, "none": LOW, "fixed": MIDDLE}
    own = [each for arm in scores for each in on_worlds("p", scores[arm], **terms(arm))]
    with pytest.raises(UsageError, match="Pick two with --arm-a and --arm-b"):
        compared(own)
    with pytest.raises(UsageError, match="Did you mean 'fixed'"):
        compared(own, (None, "fixd"), (None, "none"))
    rows = [*own, *on_worlds("q", LOW, **terms("fixed"))]
    assert compared(rows, ("p", "fixed"), (None, "none")).findings[0].means == (48.25, 18.5)
    assert compared(rows, (None, "fixed"), (None, "fixed")).label_b == "q"


def test_milestones_and_answers_do_not_stop_pairing_but_exam_form_and_rounds_do():
    quick = on_worlds("p", HIGH, **terms("explore"))
    assert compare_players(quick, on_worlds("q", LOW, **terms("explore", preset="paper"))).findings[0].worlds == 4
    for arm, given, reason in [
        ("none", {"exam": "final"}, "exam copies against final"),
        ("explore", {"rounds": 2}, "4 against 2"),
    ]:
        with pytest.raises(UsageError, match=reason):
            compare_players(quick, on_worlds("q", LOW, **terms(arm, **given)))


def levelled(name, scores, arm, **given):
    options = worlds.load("aliencode-v2").resolve({"arm": arm, "level": 2} | given)
    return on_worlds(name, scores, world_id="aliencode-v2", arm=arm, options=options, score_range=(0, 100))


def means_by(comparison, option):
    return {each.conditions.options[option]: each.means for each in comparison.findings}


@pytest.mark.parametrize("arm", ["fixed", "replay", "open-after"])
@pytest.mark.parametrize(("option", "usual"), [("budget", 152), ("rounds", 4), ("probes", 12)])
def test_two_arms_that_probe_pair_only_on_equal_terms(arm, option, usual):
    rows = [*levelled("p", LOW, "explore", **{"budget": 152, option: 2}), *levelled("p", MIDDLE, arm)]
    with pytest.raises(UsageError, match=f"{option} 2 against {usual}"):
        compared(rows)
    comparison = compared([*rows, *levelled("p", HIGH, "explore")])
    assert means_by(comparison, option) == {usual: (76.75, 48.25)}
    assert [each.detail for each in comparison.left_out] == [f"different conditions: {option} 2 against {usual}"]


def test_against_an_arm_with_no_probes_each_budget_has_its_own_verdict():
    rows = [*levelled("p", MIDDLE, "explore", budget=8), *levelled("p", HIGH, "explore")]
    comparison = compared([*rows, *levelled("p", LOW[:3], "none")])
    assert means_by(comparison, "budget") == {8: (51, 21), 152: (pytest.approx(241 / 3), 21)}
    assert [(each.side, each.episodes) for each in comparison.left_out] == [("a", 2)]
    (finding,) = compared([*rows[:4], *levelled("p", LOW, "think")]).findings
    assert [finding.conditions.options[f"budget in {arm}"] for arm in ("explore", "think")] == [8, 152]
    rows += [*levelled("p", LOW, "think"), *levelled("p", HIGH, "think", budget=8)]
    assert means_by(compared(rows), "budget") == {8: (48.25, 76.75), 152: (76.75, 18.5)}


@pytest.mark.parametrize("control", ["fixed", "think"])
def test_a_gain_is_over_one_control_that_is_the_same_for_both(control):
    rows = [*levelled("p", HIGH, "explore"), *levelled("q", MIDDLE, "explore"), *levelled("q", LOW, control)]
    rows += levelled("p", HIGH, control, budget=8)
    with pytest.raises(UsageError, match="budget 8 against 152"):
        compared(rows, gain_over=control)
    comparison = compared([*rows, *levelled("p", LOW, control)], gain_over=control)
    assert means_by(comparison, "budget") == {152: (58.25, 29.75)}
    assert [each.detail for each in comparison.left_out] == ["different conditions: budget 8 against 152"]


def test_a_control_that_probes_needs_the_budget_of_the_arm_that_gains():
    rows = [each for name in "pq" for each in levelled(name, HIGH, "explore", budget=8) + levelled(name, LOW, "fixed")]
    with pytest.raises(UsageError, match="budget 8 against 152"):
        compared(rows, gain_over="fixed")


def test_the_higher_scorer_can_be_the_lesser_explorer():
    played = [("p", "explore", HIGH), ("p", "none", [75, 70, 82, 64]), ("q", "explore", MIDDLE), ("q", "none", LOW)]
    rows = [each for name, arm, own in played for each in on_worlds(name, own, dollars=1.0, **terms(arm))]
    (finding,) = compared(rows, gain_over="none").findings
    expected = stats.ttest_rel([5, 1, 8, 2], [30, 38, 22, 29]).confidence_interval()
    assert (finding.losses, finding.dollars_per_world) == (4, 4)
    assert (finding.low, finding.high) == pytest.approx(expected)
    assert finding.robust_low < -100
    with pytest.raises(UsageError, match="needs q's episodes in that arm"):
        compared(rows[:-4], gain_over="none")
    comparison = compared([*rows[:-2], rows[-1], row("q", 3, None, fault="503", **terms("none"))], gain_over="none")
    assert (comparison.findings[0].worlds, comparison.findings[0].unscored) == (3, 1)
    assert [(each.side, each.reason, each.episodes) for each in comparison.left_out] == [
        ("a", "unmatched", 2),
        ("b", "fault", 1),
        ("b", "unmatched", 1),
    ]


def test_a_missing_control_score_could_turn_a_gain():
    played = [("p", "explore", 80), ("p", "none", 10), ("q", "explore", 50), ("q", "none", 40)]
    rows = [each for name, arm, score in played for each in on_worlds(name, [score] * 7, **terms(arm))]
    assert compared(rows, gain_over="none").verdict == "a"
    rows[7] = row("p", 1, None, fault="503", **terms("none"))
    assert compared(rows, gain_over="none").findings[0].withheld == "unscored"


def test_on_one_world_the_controls_noise_counts():
    played = [("p", "explore", [80] * 4), ("p", "none", LOW), ("q", "explore", [80] * 4), ("q", "none", MIDDLE)]
    rows = [each for name, arm, own in played for each in on_repeats(name, own, **terms(arm))]
    (finding,) = compared(rows, gain_over="none").findings
    expected = stats.ttest_ind(MIDDLE, LOW, equal_var=False).confidence_interval()
    assert (finding.low, finding.high) == pytest.approx(expected)


def test_where_every_seed_is_the_same_world_seeds_are_its_repeats():
    (finding,) = compare_players(on_worlds("p", HIGH, world_number=0), on_worlds("q", LOW, world_number=0)).findings
    assert (finding.worlds, finding.method, finding.observations) == (1, "sign", (4, 4))
