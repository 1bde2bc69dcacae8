import base64
import hashlib
import re

import pytest

from offworld.planning.seed_history import Place
from offworld.reports.charts.chart import picture
from offworld.reports.html.contents import report_of
from offworld.reports.html.render import page_of
from tests.analysis.made_rows import benched, on_worlds, over_worlds, paid, row
from tests.reports.html.reading import Read, read_page

MARKUP = '</title></text><script>x</script>"$a^$\u202e\x00'
SHOWN = MARKUP.replace("\u202e\x00", "\\u202e\\x00")


@pytest.fixture(scope="module")
def page():
    curves = {"turn": [0, 5], "score": [1, 2]}
    rows = on_worlds("plain", [10, 20, 30, 40], curves=curves) + on_worlds(MARKUP, [31, 39, 52], **paid(100, 0.25))
    faults = [row("plain", seed, None, fault=f"<img src=x> {seed} in /home/alice/lab/a.py") for seed in range(5, 11)]
    return read_page([*rows, *faults, row(MARKUP, 4, None)], unstarted=7)


@pytest.mark.slow
def test_the_verdict_comes_first(page):
    assert page.texts["h1"][0].startswith(
        f"Undecided between {SHOWN} and plain on castle-v1 (basic): {SHOWN} leads by 20.7"
    )
    assert page.source.index("<h1") < page.source.index("<h2")
    assert "plain 4 25.0 4.5 to 45.5 10.0 0.0% 0/4" in page.rows


@pytest.mark.slow
def test_names_and_faults_stay_text(page):
    assert page.texts.keys().isdisjoint({"script", "img"})
    assert len(page.texts["title"]) == 1
    assert any(text.startswith("</title></te") for text in page.texts["text"])
    assert not re.search("[\u202e\x00]|alice", page.source)


def test_the_page_needs_nothing_else_and_keeps_to_a_strict_policy(page):
    assert not page.values("src") + page.values("style")
    ids = page.values("id")
    assert len(ids) == len(set(ids))
    targets = page.values("href") + [value[4:-1] for value in page.values("clip-path")]
    assert set(targets) <= {f"#{each}" for each in ids}
    (styles,) = page.texts["style"]
    assert not re.search(r"url\(|@import", styles)
    assert base64.b64encode(hashlib.sha256(styles.encode()).digest()).decode() in page.values("content")[-1]


def test_every_chart_takes_its_colours_from_the_stylesheet(page):
    assert page.values("aria-label") == [
        "Summary",
        "Scores",
        "Paired differences by seed",
        "Score against cost",
        "Over the turns",
    ]
    assert all(re.fullmatch(r"none|var\(--[\w-]+\)", paint) for paint in page.values("fill") + page.values("stroke"))
    # `plain` alone has curves, and is still the second player there.
    curves = page.source[page.source.rindex("<svg") :]
    assert set(re.findall(r"var\(--player-\d", curves)) == {"var(--player-1"}


def test_all_that_does_not_count_is_listed(page):
    assert "plain castle-v1 (basic), seed 5 1 Fault: <img src=x> 5 in .../a.py" in page.rows
    assert "plain castle-v1 (basic) 3 Faults with 3 other messages" in page.rows
    assert f"{SHOWN} castle-v1 (basic) 1 Unfinished" in page.rows
    assert any(each.startswith("plain seed 4 1 Not in the verdict") for each in page.rows)
    assert "- the latest plan 7 Not started" in page.rows


def test_a_run_with_no_score_yet_says_so():
    page = read_page([row("a", 1, None), row("b", 1, None, fault="down")])
    assert page.texts["h1"] == ["No episode has finished, so there is no score yet."]
    assert "svg" not in page.texts


def test_one_player_gets_its_score_and_floor():
    assert report_of(on_worlds("a", [20, 30, 40]), []).verdict.opening.sentence == (
        "a scored 30.0 on castle-v1 (basic), against a floor of 10.0 (the mean of 3 seeds)."
    )


def test_arms_and_conditions_get_sections_of_their_own():
    rows = [
        *on_worlds("a", [50, 60], arm="explore"),
        *on_worlds("a", [55, 65], arm="explore", token_budget=9),
        *on_worlds("a", [10, 20], arm="none"),
    ]
    report = report_of(rows, [])
    assert list(report.charts()) == [
        "overall",
        "castle-v1-basic-all",
        "castle-v1-basic",
        "castle-v1-basic-2",
        "castle-v1-basic-arm-none",
    ]
    assert [section.players[0].score for section in report.sections] == [55, 60, 15]
    assert len(report.verdict.parts) == 3


def field(worlds, **changes):
    """`top` is far ahead of the other two, who cannot be told apart."""
    scores = {
        "top": lambda seed: 90 + seed % 3,
        "odd": lambda seed: 50 + seed % 2 * 3,
        "even": lambda seed: 52 - seed % 2 * 2,
    }
    return [row(player, seed, score(seed), **changes) for player, score in scores.items() for seed in range(worlds)]


def test_three_players_get_a_leaderboard_with_ties_and_no_pairwise_verdict():
    page = read_page([*field(12), row("top", 99, 0)])
    assert page.texts["h1"] == [
        "top wins more often than it loses against every other player on castle-v1 (basic) (3 players, 12 seeds)."
    ]
    assert page.rows[1] == "1 top 1 91.0 10.0"
    assert page.rows[2].startswith("2= odd 2 to 3 51.5 10.0 39.5 ")
    assert page.rows[3].startswith("2= even 2 to 3 51.0 10.0 40.0 ")
    assert [each.split()[0] for each in page.rows[5:8]] == ["top", "odd", "even"]
    assert "wins more often than odd" not in page.source
    assert "top is ahead of odd on 12 of 12 seeds" in page.source
    assert any(each.startswith("top seed 99 1 Not in the verdict") for each in page.rows)


def test_several_leaderboards_are_summed_up():
    verdict = report_of(field(12) + field(3, scenario="snow"), []).verdict
    assert verdict.opening.sentence == (
        "Of 2 leaderboards, 1 has top beating all others, and 1 has too few seeds for an order."
    )
    assert [part.board.ordered for part in verdict.parts] == [True, False]


def test_players_with_nothing_in_common_get_no_verdict():
    rows = [*on_worlds("a", [1, 2]), *on_worlds("b", [3, 4], scenario="snow")]
    for more in ([], on_worlds("c", [5], scenario="desert")):
        assert report_of(rows + more, []).verdict.opening.sentence.startswith("No verdict: no two of the")


def test_two_players_in_different_arms_are_paired_as_compare_pairs_them():
    report = report_of(on_worlds("a", [50, 60, 72] * 2, arm="explore") + on_worlds("b", [1, 9, 20] * 2, arm="none"), [])
    assert report.verdict.opening.sentence.startswith("a (explore) wins more often than b (none)")
    assert ["differences" in section.charts for section in report.sections] == [True, False]


def test_a_duel_keeps_its_own_test_and_lists_each_late_episode_once():
    def duellist(player, scores):
        return [row(player, index + 1, score, place=Place("duel", index, 1)) for index, score in enumerate(scores)]

    report = report_of(duellist("a", [90, 91, 92] * 4) + duellist("b", [10] * 11 + [None]), [])
    assert "7 wins and 0 losses in 7 seeds" in report.verdict.opening.sentence
    paired = len(report.verdict.paired[0].differences())
    assert paired < 11
    assert sum(each.episodes for each in report.left_out) == 24 - 2 * paired


def test_a_pair_for_each_world_gets_comparisons_that_are_corrected_together():
    grass = on_worlds("a", range(8)) + on_worlds("b", range(50, 57))
    snow = on_worlds("c", [5, 9, 1], scenario="snow") + on_worlds("a", [6, 2, 4], scenario="snow")
    report = report_of(grass + snow, [])
    assert report.verdict.opening.sentence == (
        "Of 2 comparisons, corrected for their number, b wins more often than a in 1, and 1 is undecided."
    )
    first, second = (part.sentence for part in report.verdict.parts)
    assert first.startswith("b wins more often than a on castle-v1 (basic): 7 wins and 0 losses")
    assert second.startswith("Undecided between a and c on castle-v1 (snow)")
    assert [(each.player, each.where) for each in report.left_out] == [("a", "seed 8")]


def test_a_bench_opens_with_its_verdict_one_chart_and_the_cost_and_folds_the_rest():
    rows = benched("new", [[90, 80]] * 4, **paid(1000, 0.25)) + benched("old", [[50, 50]] * 4, **paid(1000, 0.5))
    report = report_of([*rows, row("other", 1, 5)], [], 0, ["new", "old"], "suite-1")
    page = Read(page_of(report._replace(sections=[each._replace(charts={}) for each in report.sections])))
    assert page.texts["h1"][0].startswith("new wins more often than old over castle and aliencastle: 8 wins and 0")
    opening = " ".join(page.texts["header"][0].split())
    assert "8 : 0" in opening and "$6.00 16,000 tokens new $2.00 old $4.00" in opening
    assert page.source.count("<svg", 0, page.source.index("<details")) == 1
    assert not page.values("open") and len(page.texts["section"]) == page.values("class").count("fold")
    assert "overall8-0-085.050.0+35.0A wins more" in page.rows


def test_a_player_benched_alone_opens_with_its_skill_in_the_whole_rounds():
    report = report_of(benched("new", [[90, 70, 20, 20], [0]]), [], 0, ["new"], "suite-1")
    assert report.verdict.opening.sentence.startswith("new has skill 50.0 on suite-1 (planning 80.0, discovery 36.7)")
    assert report.chart.caption.startswith("Skill is 0")


def test_worlds_without_skill_are_never_drawn_on_one_scale():
    rows = over_worlds("new", [90, 80], [70, 60], score_at_0=None) + over_worlds("old", [5, 5], [5, 5], score_at_0=None)
    assert "percent of pairs won" in picture(report_of(rows, []).chart, "svg").decode()
