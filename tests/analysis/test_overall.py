import random

import pytest
from msgspec.structs import replace

from offworld.analysis.compare.finding import NothingToPair
from offworld.analysis.compare.gate import gated
from offworld.analysis.compare.rounds import RoundTally
from offworld.analysis.compare.verdict import compare_players
from offworld.analysis.sheets.rows import read_sheet
from offworld.core.errors import UsageError
from offworld.planning.seed_history import Place
from offworld.reports.documents import worded_comparison
from offworld.reports.redaction import redacted_document
from offworld.reports.spreadsheet import write_csv
from tests.analysis.made_rows import WORLDS, benched, on_worlds, over_worlds, with_skill


def old(*seeds):
    return over_worlds("old", *([50] * count for count in seeds))


def without_references(rows):
    return [replace(row, skill=None, score_at_0=None, score_at_100=None) for row in rows]


def test_a_lead_in_every_world_is_one_verdict_in_skill_though_no_world_proves_it():
    found = compare_players(over_worlds("new", *[[60, 70, 80, 70]] * 3, [90] * 4), old(4, 4, 4, 4))
    assert (found.verdict, found.claim, found.wins, found.unit, found.difference) == ("a", "wins", 16, "skill", 25)
    assert {part.verdict for part in found.by_world.values()} == {"undecided"}
    assert (found.planning.worlds, found.planning.verdict) == (["castle", "aliencastle"], "a")
    assert found.discovery.worlds == ["aliencastle", "aliencode", "alienlogic"]
    assert [found.planning.confidence, found.by_world["castle"].confidence] == [0.975, 0.9875]
    assert (found.by_world["castle"].a, found.by_world["castle"].b) == (70, 50)


def test_the_sentence_names_a_world_that_goes_the_other_way():
    found = worded_comparison(compare_players(over_worlds("new", [55] * 9, *[[10] * 9] * 3), old(9, 9, 9, 9)), 0)
    assert found.sentence.startswith("old wins more often than new over castle, aliencastle, aliencode and alienlogic")
    assert found.sentence.endswith("new is proven ahead in castle.")


def test_the_sentence_says_where_a_player_mostly_broke_the_protocol():
    a = over_worlds("new", [0] * 3, [0] * 3)
    a = [replace(row, failure_rate=0.6 if row.world == "aliencastle" else 0.1) for row in a]
    sentence = worded_comparison(compare_players(a, old(3, 3)), 0).sentence
    assert "In aliencastle-v2" in sentence
    assert sentence.endswith("60% of new's actions were refused, malformed or passed.")


def test_a_world_with_more_seeds_has_no_more_weight():
    found = compare_players(over_worlds("new", [70] * 200, [40] * 10), old(200, 10))
    assert (found.verdict, found.wins, found.losses, found.difference) == ("undecided", 200, 10, 5)


def test_conditions_on_the_same_seeds_are_not_counted_as_independent():
    a, b = (
        [with_skill(player, "castle", seed, skill, level) for level in (1, 2, 3, 4) for seed in (1, 2, 3)]
        for player, skill in (("new", 60), ("old", 50))
    )
    assert (compare_players(a, b).verdict, compare_players(a, b).unit) == ("undecided", "points")


def test_a_world_in_which_the_leader_always_faulted_counts_against_it():
    found = compare_players(over_worlds("new", [60] * 6, [60] * 6, [None] * 6), old(6, 6, 6))
    assert (found.verdict, found.overall.withheld, found.overall.unscored) == ("undecided", "unscored", 6)


def test_an_extended_run_is_judged_on_equally_many_seeds_of_each_world():
    a = [replace(row, place=Place("extended", row.seed, 1)) for row in over_worlds("new", [60] * 20, [60] * 3)]
    found = compare_players(a, old(20, 3))
    assert (found.verdict, found.overall.pairs, found.by_world["castle"].verdict) == ("undecided", 6, "a")


def test_the_mean_and_the_margin_are_in_skill():
    assert compare_players(over_worlds("new", *[[190] * 5] * 4), old(5, 5, 5, 5)).claim == "mean"
    a, b = over_worlds("new", *[[49, 51] * 15] * 4), old(30, 30, 30, 30)
    assert [compare_players(a, b, margin=margin).verdict for margin in (3, 10)] == ["undecided", "equivalent"]


def test_a_seed_with_no_scale_is_taken_at_its_worst_for_the_mean():
    a, b = (
        [replace(row, score_at_100=row.score_at_0) if row.seed <= 3 else row for row in rows]
        for rows in (over_worlds("new", *[[49, 51] * 15] * 4), old(30, 30, 30, 30))
    )
    found = compare_players(a, b, margin=10)
    assert found.verdict == "undecided" and found.overall.robust_low < -20


def test_without_references_there_is_a_verdict_and_no_mean():
    a, b = map(without_references, (over_worlds("new", [90] * 9, *[[40] * 9] * 3), old(9, 9, 9, 9)))
    found = compare_players(a, b, margin=5)
    assert (found.verdict, found.claim, found.unit, found.difference) == ("b", "wins", None, None)
    for call in (lambda: compare_players(a, b, strict=True), lambda: gated(found, "worse")):
        with pytest.raises(UsageError, match="no skill"):
            call()


def test_a_bench_ends_at_its_second_round_of_wins_and_nothing_later_counts():
    a, b = (
        benched("new", [[90] * 4] * 2 + [[0] * 4] * 3, [3, 2, 2, 2, 2]),
        benched("old", [[50] * 4] * 5, [3] + [2] * 4),
    )
    found = compare_players([*a, with_skill("new", "castle", 99, 0)], [*b, with_skill("old", "castle", 99, 50)])
    assert (found.verdict, found.wins, found.losses, found.by_world["castle"].levels) == ("a", 8, 0, {2: 1, 3: 1})
    assert {(each.reason, each.episodes) for each in found.left_out} == {("after_verdict", 12), ("outside_bench", 1)}


def test_a_bench_passes_over_no_round():
    b = benched("old", [[50] * 4] * 6)
    found = compare_players(benched("new", [[90] * 4, [90, None, 90, 90], *[[90] * 4] * 4]), b)
    assert (found.verdict, found.wins) == ("undecided", 4)
    with pytest.raises(NothingToPair):
        compare_players(benched("new", [[90] * 3]), b)


@pytest.mark.parametrize("seed", range(12))
def test_compare_stops_where_the_live_tally_did(seed):
    draw = random.Random(seed)
    levels = [draw.choice([1, 2, 3]) for _ in range(25)]
    skills = [[-100 if draw.random() < 0.12 else draw.gauss(72, 10) for _ in WORLDS] for _ in levels]
    a, b = benched("new", skills, levels), benched("old", [[50] * 4] * 25, levels)
    tally = RoundTally(len(WORLDS))
    for row in draw.sample([*a, *b], 2 * len(a)):
        tally.add(*(([row], []) if row.player == "new" else ([], [row])))
    found = compare_players(a, b)
    assert (found.verdict == "a", found.worlds) == (tally.decided, 4 * tally.rounds)


def test_players_who_were_benched_alone_pair_where_their_levels_met():
    found = compare_players(benched("new", [[90] * 4] * 4, [2, 3, 2, 2]), benched("old", [[50] * 4] * 4))
    assert (found.verdict, found.wins, found.is_bench) == ("a", 12, False)


@pytest.mark.parametrize(
    ("skills", "fail_if", "margin", "reason"),
    [
        ([[50] * 8] * 4, "worse", None, None),
        ([[50] * 8] * 4, "not-better", None, "not_better"),
        ([[60] * 8] * 4, "not-better", None, None),
        ([[60] * 8] * 4, "not-better", 15, "not_better"),
        ([[50] * 8, *[[30] * 8] * 3], "worse", None, "worse"),
        ([[50] * 8, *[[30] * 8] * 3], "worse", 10, "worse"),
        ([[50] * 8, *[[30] * 8] * 3], "worse", 20, None),
        ([[190] * 8, *[[30] * 8] * 3], "worse", None, "worse"),
        ([[50] * 7 + [None], *[[50] * 8] * 3], "worse", None, None),
        ([[50] * 6 + [None] * 2] * 4, "worse", None, "incomplete"),
        ([[None] * 8, *[[50] * 8] * 3], "worse", None, "incomplete"),
        ([[50] * 8] * 3, "worse", None, "incomplete"),
        ([[0]] * 4, "worse", None, "too_few"),
    ],
)
def test_the_gate(skills, fail_if, margin, reason):
    gate = gated(compare_players(over_worlds("new", *skills), old(8, 8, 8, 8), margin=margin), fail_if).gate
    assert (gate.passed, gate.reason) == (reason is None, reason)


def test_the_gate_fails_on_a_run_that_has_not_started_and_on_unequal_seats():
    a, b = on_worlds("new", [5] * 10), on_worlds("old", [5] * 10)
    assert gated(compare_players(a, b), "worse").gate.passed
    assert gated(worded_comparison(compare_players(a, b), 5), "worse").gate.reason == "incomplete"
    assert gated(compare_players(a, on_worlds("old", [5] * 10, seat="c2")), "worse").gate.reason == "seats"


def test_the_gate_fails_where_a_short_world_cuts_the_others_short():
    def reason(seeds):
        a = over_worlds("new", [50] * seeds, [50] * 10, [50] * 10, [0] * 10)
        a = [replace(row, place=Place("extended", row.seed, 1)) for row in a]
        return gated(compare_players(a, old(10, 10, 10, 10)), "worse").gate.reason

    assert (reason(10), reason(6)) == ("worse", "incomplete")


@pytest.mark.parametrize(("worlds", "wins"), [(1, 5), (2, 4)])
def test_faulting_where_it_loses_does_not_get_a_player_through_the_gate(worlds, wins):
    def reason(last):
        skills = [60] * wins + [40] * (18 - wins) + last
        a = over_worlds("new", *(skills[index::worlds] for index in range(worlds)))
        return gated(compare_players(a, old(*[20 // worlds] * worlds)), "worse").gate.reason

    assert (reason([40, 40]), reason([None, None]), reason([60, None])) == ("worse", "incomplete", None)


def test_a_fault_outside_a_bench_does_not_fail_its_gate():
    a = [*benched("new", [[90] * 4] * 2), with_skill("new", "castle", 50, None, fault="lost")]
    assert gated(compare_players(a, benched("old", [[50] * 4] * 2)), "not-better").gate.passed


@pytest.mark.parametrize(("key", "is_shown"), [("public", True), ("0123abcd", False)])
def test_json_withholds_a_private_fault_of_a_world_with_no_pair(key, is_shown):
    fault = with_skill("new", "aliencode", 1, None, fault="SHATTER adds", arm="explore", key=key)
    found = compare_players([*over_worlds("new", [60] * 3), fault], old(3))
    assert ("SHATTER" in str(redacted_document(found))) == is_shown


def test_the_interval_of_skill_does_not_spread_with_the_references():
    a = [replace(row, score=row.score_at_100 + row.seed, score_at_100=row.score_at_100 + row.seed) for row in old(4, 4)]
    b = [replace(row, player="floor", score=row.score_at_0) for row in a]
    overall = compare_players(a, b).overall
    assert (overall.difference, overall.sd, overall.low) == (pytest.approx(100), 0, None)


def test_repeats_of_one_seed_in_each_world_are_the_pairs():
    a, b = (
        [with_skill(player, world, 1, skill + repeat, repeat=repeat) for world in WORLDS[:2] for repeat in range(count)]
        for player, skill, count in (("new", 70, 6), ("old", 50, 5))
    )
    found = compare_players(a, b)
    assert (found.verdict, found.overall.pairs, found.difference) == ("a", 10, pytest.approx(20))


def test_a_benchs_csv_gives_the_verdict_of_its_folder(tmp_path):
    a, b = benched("new", [[90, 80, 70, 20]] * 12), benched("old", [[50] * 4] * 12)
    write_csv([*a, *b], tmp_path / "bench.csv")
    read = read_sheet(tmp_path / "bench.csv")
    found = compare_players(*([row for row in read if row.player == player] for player in ("new", "old")))
    assert (found.overall, found.unit) == (compare_players(a, b).overall, "skill")
