import pytest
from scipy import stats

from offworld.analysis.compare.sides import Source
from offworld.analysis.compare.verdict import compare_players
from offworld.analysis.rank.boards import rank_players
from offworld.core.errors import UsageError
from tests.analysis.made_rows import on_repeats, on_worlds, paid, row, shared_match

A = [112, 205, 318, 409, 511]
B = [100, 200, 300, 400, 500]


def finding_of(rows_a, rows_b, **options):
    (finding,) = compare_players(rows_a, rows_b, **options).findings
    return finding


def split(rows):
    return [[each for each in rows if each.player == name] for name in "ab"]


def test_seeds_are_paired_by_seed_whatever_the_order():
    finding = finding_of(on_worlds("a", A), on_worlds("b", B)[::-1])
    assert (finding.wins, finding.worlds, finding.difference, finding.p) == (5, 5, 11, 1 / 16)
    assert (finding.low, finding.high) == pytest.approx(stats.ttest_rel(A, B).confidence_interval())


def test_swapping_the_sides_mirrors_the_result():
    forward = finding_of(on_worlds("a", A * 2), on_worlds("b", B * 2))
    back = finding_of(on_worlds("b", B * 2), on_worlds("a", A * 2))
    assert (back.verdict, back.losses, back.low, back.high) == ("b", 10, -forward.high, -forward.low)


def test_copies_of_a_world_do_not_narrow_the_interval():
    copied = [each for seed, score in enumerate(A, 1) for each in on_repeats("a", [score] * 4, seed)]
    assert finding_of(copied, on_worlds("b", B)).low == finding_of(on_worlds("a", A), on_worlds("b", B)).low


def test_one_match_each_is_undecided():
    finding = finding_of([row("a", 1, 139)], [row("b", 1, 132)])
    assert (finding.verdict, finding.difference) == ("undecided", 7)
    assert finding.low is finding.high is finding.worlds_needed is finding.method is None


def test_repeats_of_one_world_get_welchs_interval():
    a, b = [165, 127, 93], [60, 75, 70, 58]
    finding = finding_of(on_repeats("a", a), on_repeats("b", b))
    assert (finding.worlds, finding.method, finding.observations) == (1, "sign", (3, 4))
    assert (finding.wins, finding.losses) == (3, 0)
    assert (finding.low, finding.high) == pytest.approx(stats.ttest_ind(a, b, equal_var=False).confidence_interval())


def test_repeats_are_paired_in_an_order_that_ignores_their_scores():
    a, b = [n + 0.5 for n in range(30)], range(30)
    assert finding_of(on_repeats("a", a)[::-1], on_repeats("b", b)).wins == 30
    # Another tool's file, sorted by score. Row against row, A would win every time.
    finding = finding_of(on_repeats("a", a, journal=""), on_repeats("b", b, journal=""))
    assert (finding.verdict, finding.wins + finding.losses) == ("undecided", 30)


@pytest.mark.parametrize("elsewhere", [{}, {"journal": ""}])
def test_a_player_does_not_beat_itself_by_playing_more_repeats(elsewhere):
    scores = [91, 0, 0]
    many = [each for seed in range(90) for each in on_repeats("a", (scores * 2)[seed % 3 :][:3], seed, **elsewhere)]
    single = [row("b", seed, scores[seed // 30] - 0.1 * (-1) ** seed, **elsewhere) for seed in range(90)]
    # The mean of three would win 60 seeds of the 90.
    finding = finding_of(many, single)
    (gap,) = rank_players([Source("", many + single)]).boards[0].pairs
    assert (finding.verdict, finding.withheld, gap.verdict, gap.withheld) == ("undecided", None) * 2
    assert 37 <= finding.wins <= 53


@pytest.mark.parametrize("swapped", [0, 2])
def test_a_seats_advantage_is_not_the_players(swapped):
    seatings = [("b", "a")] * swapped + [("a", "b")] * (30 - swapped)
    rows = [each for n, (first, last) in enumerate(seatings) for each in shared_match(n, {first: 90, last: 10})]
    finding = finding_of(*split(rows))
    assert (finding.verdict, finding.withheld, finding.wins) == ("undecided", "seats", 30 - swapped)


def test_players_who_took_turns_in_the_seats_get_a_verdict():
    rows = [
        each for n in range(6) for scores in ({"a": 90, "b": 5}, {"b": 50, "a": 10}) for each in shared_match(n, scores)
    ]
    assert finding_of(*split(rows)).verdict == "a"


def test_the_seats_of_one_world_are_not_repeats():
    a, b = ([row(name, 1, base + seat, seat=f"c{seat}") for seat in range(4)] for name, base in [("a", 90), ("b", 0)])
    assert finding_of(a, b).method is None


def test_repeats_of_one_shared_match_are_paired():
    a, b = [60, 40, 70], [40, 60, 30]
    rows = [each for n in range(3) for each in shared_match(1, {"a": a[n], "b": b[n]}, repeat=n)]
    finding = finding_of(*split(rows))
    assert (finding.low, finding.high) == pytest.approx(stats.ttest_rel(a, b).confidence_interval())


def test_players_who_shared_matches_are_paired_though_their_opponents_differ():
    rows = [each for n in range(5) for each in shared_match(n, {"a": A[n], "b": B[n], "c": 0})]
    finding = finding_of(*split(rows))
    assert (finding.worlds, finding.difference, finding.conditions.lineup) == (5, 11, ("a", "b", "c"))


def test_players_of_two_shared_matches_with_the_same_rivals_are_paired():
    rows = [
        each for n in range(5) for scores in ({"a": A[n]}, {"b": B[n]}) for each in shared_match(n, scores | {"c": 0})
    ]
    assert finding_of(*split(rows)).conditions.opponents == ("c",)


def test_every_episode_is_either_paired_or_left_out_with_its_reason():
    short = {"scenario": "basic", "turns": 40}
    a = [*on_worlds("a", [5, 9, None, 1000]), row("a", 5, None, fault="503"), row("a", 1, 1000, options=short)]
    comparison = compare_players(a, on_worlds("b", [1, 2, 3]))
    assert (comparison.findings[0].worlds, comparison.findings[0].difference) == (2, 5.5)
    assert list(map(str, comparison.left_out)) == [
        "A, 1 episode (seed 5): fault: 503",
        "A, 1 episode (seed 3): unfinished",
        "A, 1 episode (seed 1): different conditions: turns 40 against 80",
        "A, 1 episode (seed 4): the other side has no finished episode there",
        "B, 1 episode (seed 3): the other side has no finished episode there",
    ]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"world_id": "castle-v2"}, "world castle-v1 against castle-v2"),
        ({"key": "5ec2e7"}, "key public against 5ec2e7"),
        ({"opponents": ()}, "opponents raider against none"),
        ({"token_budget": 1000}, "token budget none against 1000"),
        ({"thinking_budget": 1.5}, "thinking budget none against 1.5"),
    ],
)
def test_nothing_to_pair_names_the_difference(change, reason):
    with pytest.raises(UsageError, match=reason):
        compare_players(on_worlds("a", A), on_worlds("b", B, **change))


def test_several_conditions_share_the_five_percent():
    a, b = [2, 2, 3, 4, 2, 1], [0] * 6
    assert finding_of(on_worlds("a", a), on_worlds("b", b)).verdict == "a"
    rows_a = [*on_worlds("a", a), *on_worlds("a", A * 2, scenario="harsh")]
    rows_b = [*on_worlds("b", b), *on_worlds("b", B * 2, scenario="harsh")]
    basic, harsh = compare_players(rows_a, rows_b).findings
    assert (basic.verdict, harsh.verdict) == ("undecided", "a")
    assert (basic.low, basic.high) == pytest.approx(stats.ttest_rel(a, b).confidence_interval(0.975))


@pytest.mark.parametrize(("gap", "worlds"), [(7, 664), (15, 147), (30, 40)])
def test_worlds_needed_and_their_price(gap, worlds):
    scores = [165, 127, 93]
    finding = finding_of(on_repeats("a", scores, dollars=2.0), on_repeats("b", scores, dollars=0.5), gap=gap)
    assert (finding.worlds_needed, finding.dollars_needed) == (worlds, 2.5 * worlds)


def test_a_world_costs_all_its_repeats_and_an_unknown_price_stays_unknown():
    a = [each for seed in (1, 2) for each in on_repeats("a", [seed, 9], seed, dollars=1.0)]
    assert finding_of(a, on_worlds("b", [1, 5], dollars=0.5)).dollars_per_world == 2.5
    assert finding_of(a, on_worlds("b", [1, 5], **paid(10, None))).dollars_needed is None


def test_a_lead_that_never_varies_needs_six_worlds():
    few, enough = (finding_of(on_worlds("a", range(2, n + 2)), on_worlds("b", range(n))) for n in (5, 6))
    assert (few.verdict, few.worlds_needed, enough.verdict) == ("undecided", 6, "a")
    assert few.low is few.high is enough.low is enough.high is None


def test_other_axes_get_sign_tests_and_are_holm_adjusted():
    def rows(name, **measures):
        return [row(name, n, n, axes={"x": {key: each[n] for key, each in measures.items()}}) for n in range(12)]

    zeros = [0] * 12
    a = rows("a", clear=range(1, 13), faint=[5] * 10 + [-1] * 2, collapsing=[1] * 11 + [-50], flat=zeros)
    b = rows("b", clear=zeros, faint=zeros, collapsing=zeros, flat=zeros)
    clear, faint, *_ = found = finding_of(a, b).exploratory
    assert clear.p_holm == pytest.approx(4 * stats.binomtest(12, 12).pvalue)
    assert faint.p_holm == pytest.approx(3 * stats.binomtest(10, 12).pvalue)
    assert [each.differs for each in found] == [True, False, False, False]
