import json
import re

import pytest

from offworld.analysis.compare.verdict import compare_players
from offworld.reports.documents import as_json, worded_comparison
from offworld.reports.sentences import headline
from offworld.reports.terminal.comparison import print_comparison
from tests.analysis.made_rows import on_repeats, on_worlds, row

RANGED = {"score_range": (0, 100)}
BASE = on_worlds("old", [10, 20, 30])
UNDECIDED = "Undecided between new and old on castle-v1 (basic): "


def print_worded(comparison, unstarted=0):
    print_comparison(worded_comparison(comparison, unstarted))


def new(*scores, **changes):
    return on_worlds("new", scores, **changes)


@pytest.mark.parametrize(
    ("scores", "margin", "sentence"),
    [
        (
            [25] * 6 + [20] * 2 + [26] * 2,
            None,
            "new wins more often than old on castle-v1 (basic): 8 wins, 0 losses and 2 ties in 10 seeds. "
            "It leads by 4.2 points, but a higher mean is not proven.",
        ),
        (
            [15] * 9 + [25],
            None,
            "old wins more often than new on castle-v1 (basic): 9 wins and 1 loss in 10 seeds. "
            "It leads by 4.0 points, but a higher mean is not proven.",
        ),
        (
            [100] * 10,
            None,
            "new is better on average than old on castle-v1 (basic), by 80.0 points "
            "(95% betting interval # to #): 10 wins and 0 losses in 10 seeds.",
        ),
        ([10, 15, 21], None, UNDECIDED + "old leads by 4.7 points, with 2 wins and 1 loss in 3 seeds."),
        (
            [21] * 17 + [1] * 3,
            None,
            UNDECIDED + "new wins more often (17 wins and 3 losses in 20 seeds), "
            "but it lost so heavily on 3 seeds that its mean is 2.0 points lower.",
        ),
        (
            [25] * 8 + [None] * 3,
            None,
            UNDECIDED + "new leads by 5.0 points, with 8 wins and 0 losses in 8 seeds, "
            "but 3 episodes without a score could overturn that.",
        ),
        (
            [19, 61] * 10,
            8,
            UNDECIDED + "new leads by 20.0 points, with 10 wins and 10 losses in 20 seeds. "
            "On average new is no worse than old, to within 8 points.",
        ),
        (
            [19, 21] * 30,
            10,
            "new and old are equivalent on average on castle-v1 (basic), to within 10 points "
            "(95% betting interval # to #, 60 seeds).",
        ),
        ([20] * 3, 5, UNDECIDED + "they scored the same on all 3 seeds."),
        (
            [39],
            None,
            "Undecided: not enough data to compare new with old, "
            "who scored 39.0 against 20.0 on one seed of castle-v1 (basic).",
        ),
    ],
)
def test_the_first_line_is_the_whole_verdict(capsys, scores, margin, sentence):
    old = on_worlds("old", [20] * len(scores), **RANGED)
    print_worded(compare_players(new(*scores, **RANGED), old, margin=margin))
    first, *rest = capsys.readouterr().out.splitlines()
    assert re.sub(r"interval \S+ to [\d.]+", "interval # to #", first) == sentence
    assert max(map(len, rest)) <= 80


def printed(capsys, comparison):
    print_worded(comparison)
    return " ".join(capsys.readouterr().out.split())


def test_one_world_speaks_for_itself_and_the_worlds_needed_have_a_price(capsys):
    a, b = (on_repeats(name, [165, 127, 93], dollars=1.0) for name in "ab")
    text = printed(capsys, compare_players(a, b, gap=30))
    assert "speaks of that seed alone" in text
    assert "a gap of 30 points with 80% power takes at least 40 seeds" in text
    assert "At $2.00 a seed that is $80.00" in text


def test_many_faults_are_cut_short_but_counted(capsys):
    faults = [row("new", seed, None, fault=f"request {seed} failed") for seed in range(10, 30)]
    text = printed(capsys, compare_players([*new(1, 2, 3), *faults], BASE))
    assert "(seed 10): fault: request 10 failed" in text
    assert "14 more faults" in text


def test_several_conditions_of_one_world_have_a_difference_in_points():
    harsh = {"scenario": "harsh"}
    a, b = [*new(*[5] * 7), *new(1, 9, **harsh)], [*on_worlds("old", [1] * 7), *on_worlds("old", [5, 4], **harsh)]
    comparison = compare_players(a, b)
    document = json.loads(as_json(worded_comparison(comparison, 0)))
    assert (document["verdict"], document["worlds"], document["difference"]) == ("undecided", 9, pytest.approx(29 / 9))
    assert [document[key] for key in ("claim", "wins", "losses", "ties")] == [None, 8, 1, 0]
    assert [(each["verdict"], each["confidence"]) for each in document["findings"]] == [
        ("a", 0.975),
        ("undecided", 0.975),
    ]
    assert headline(comparison).endswith(
        "over 2 sets of conditions: new leads by 3.2 points, with 8 wins and 1 loss in 9 pairs."
    )


def test_where_wins_and_mean_disagree_the_advice_is_not_more_seeds(capsys):
    text = printed(capsys, compare_players(new(21, 21, 21, 1), on_worlds("old", [20] * 4)))
    assert "more seeds bring no verdict" in text
    assert "80% power" not in text


def test_a_range_far_beyond_the_scores_gives_no_interval(capsys):
    wide = {"score_range": (-160, 125_564)}
    text = " ".join(printed(capsys, compare_players(new(200, 500, **wide), on_worlds("old", [1, 2], **wide))).split())
    assert "from -160 to 125,564" in text and "betting interval" not in text
