import random

from offworld.analysis.compare.sequence import DuelTally
from offworld.analysis.compare.verdict import compare_players
from offworld.planning.seed_history import Place
from offworld.stats.verdict import Rule
from tests.analysis.made_rows import row

ORDER = [9, 4, 7, 1, 8, 2, 6, 3, 5, 12, 11, 10]
LEADS = [30, 31, 28, 33, 29, 32, 27, -95, -80, -99, -85, -90]


def played(stopping, repeats=1):
    return [
        [
            row(name, seed, 100 + sign * lead / 2, repeat=repeat, place=Place(stopping, index, repeats))
            for index, (seed, lead) in enumerate(zip(ORDER, LEADS, strict=True))
            for repeat in range(1, repeats + 1)
        ]
        for name, sign in (("a", 1), ("b", -1))
    ]


def unscored(each, **changes):
    return row(each.player, each.seed, None, place=each.place, **changes)


def test_the_order_in_which_episodes_finish_changes_nothing():
    a, b = played("duel", repeats=2)
    for trial in range(50):
        tally = DuelTally(Rule(anytime=True))
        for each in random.Random(trial).sample([*a, *b], 48):
            tally.add(**{each.player: [each]})
        assert (tally.decided, tally.seeds) == (True, ORDER[:7])


def test_compare_stops_where_the_duel_did_whatever_was_played_beyond():
    comparison = compare_players(*played("duel"))
    (finding,) = comparison.findings
    assert (finding.verdict, finding.worlds, finding.method) == ("a", 7, "anytime")
    assert {(each.reason, *each.seeds) for each in comparison.left_out} == {("after_verdict", *sorted(ORDER[7:]))}


def test_a_duel_that_an_earlier_rule_ended_on_six_seeds_is_undecided_and_needs_one_more():
    a, b = played("duel")
    (finding,) = compare_players(a[:6], b[:6]).findings
    assert (finding.verdict, finding.wins, finding.worlds_needed_anytime) == ("undecided", 6, 7)


def test_a_duel_plays_on_while_the_one_who_wins_more_has_the_lower_mean():
    tally = DuelTally(Rule(anytime=True))
    tally.count(0, 30)
    while not tally.decided:
        tally.count(1, 0)
    assert tally.steps[-1].record == (31, 1, 0)


def test_a_stopped_run_counts_no_seed_whose_rotation_is_half_played():
    def side(name, seats):
        return [
            row(name, seed, 90 if seat == "c1" else 10, seat=seat, place=Place("extended", seed, 2))
            for seed in range(10)
            for seat in (seats if seed < 2 else seats[:1])
        ]

    (finding,) = compare_players(side("a", ["c1", "c2"]), side("b", ["c2", "c1"])).findings
    assert (finding.worlds, finding.ties, finding.unequal_seats) == (2, 2, False)


def test_a_run_whose_first_seed_is_unfinished_counts_it_as_lost():
    a, b = played("extended")
    (finding,) = compare_players([unscored(a[0]), *a[1:7]], b).findings
    assert (finding.verdict, finding.worlds, finding.unscored) == ("undecided", 6, 1)


def test_a_duel_does_not_pass_over_a_fault_or_a_missing_repeat():
    a, b = played("duel", repeats=2)
    for rest in ([], [unscored(a[7], fault="503")]):
        comparison = compare_players([*a[:7], *rest, *a[8:]], b)
        assert (comparison.findings[0].worlds, comparison.findings[0].verdict) == (3, "undecided")
        assert "waiting" in {each.reason for each in comparison.left_out}


def test_an_extended_run_counts_all_seeds_before_the_first_unfinished():
    a, b = played("extended")
    assert compare_players(a, b).findings[0].worlds == 12
    a[1], b[8] = unscored(a[1], fault="503"), unscored(b[8])
    (finding,) = compare_players(a, b).findings
    assert (finding.worlds, finding.method, finding.unscored) == (7, "anytime", 1)
