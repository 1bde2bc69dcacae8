import base64
import hashlib
import re

import pytest

from offworld.reports.html.contents import report_of
from tests.analysis.made_rows import on_worlds, paid, row
from tests.reports.html.reading import read_page

MARKUP = '</title></text><script>x</script>"$a^$\u202e\x00'
SHOWN = MARKUP.replace("\u202e\x00", "\\u202e\\x00")


@pytest.fixture(scope="module")
def page():
    curves = {"turn": [0, 5], "score": [1, 2]}
    rows = on_worlds("plain", [10, 20, 30, 40], curves=curves) + on_worlds(MARKUP, [31, 39, 52], **paid(100, 0.25))
    faults = [row("plain", seed, None, fault=f"<img src=x> {seed} in /home/alice/lab/a.py") for seed in range(5, 11)]
    return read_page([*rows, *faults, row(MARKUP, 4, None)], unstarted=7)


def test_the_verdict_comes_first(page):
    assert page.texts["h1"][0].startswith(f"{SHOWN} is better than plain on castle-v1 (basic) by 20.7 points")
    assert page.source.index("<h1") < page.source.index("<h2")
    assert "plain 4 25.0 4.5 to 45.5 10.0 0.0% 0/4" in page.rows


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
        "Scores",
        "Paired differences by world",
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
    assert report_of(on_worlds("a", [20, 30, 40]), []).verdict.headline == (
        "a scored 30.0 on castle-v1 (basic), against a floor of 10.0 (95% interval 5.2 to 54.8, 3 worlds)."
    )


def test_arms_and_conditions_get_sections_of_their_own():
    rows = [
        *on_worlds("a", [50, 60], arm="explore"),
        *on_worlds("a", [55, 65], arm="explore", token_budget=9),
        *on_worlds("a", [10, 20], arm="none"),
    ]
    report = report_of(rows, [])
    assert list(report.charts()) == [
        "castle-v1-basic",
        "castle-v1-basic-explore",
        "castle-v1-basic-explore-2",
        "castle-v1-basic-none",
    ]
    assert [section.players[0].score for section in report.sections] == [55, 60, 15]
    assert len(report.verdict.statements) == 3
