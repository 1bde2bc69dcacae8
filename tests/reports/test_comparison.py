import json

import pytest

from offworld.analysis.compare import compare_players
from offworld.reports.comparison import print_comparison
from offworld.reports.documents import comparison_json
from offworld.reports.sentences import headline
from tests.analysis.made_rows import on_repeats, on_worlds, row

BASE = on_worlds("old", [100, 200, 300])


def new(*scores, **changes):
    return on_worlds("new", scores, **changes)


@pytest.mark.parametrize(
    ("rows", "margin", "sentence"),
    [
        (
            new(109, 210, 311),
            None,
            "new is better than old on castle-v1 (basic) by 10.0 points (95% interval 7.5 to 12.5, 3 worlds).",
        ),
        (
            new(91, 190, 289),
            None,
            "old is better than new on castle-v1 (basic) by 10.0 points (95% interval 7.5 to 12.5, 3 worlds).",
        ),
        (
            new(100, 195, 290),
            None,
            "Undecided between new and old on castle-v1 (basic): "
            "old leads by 5.0 points (95% interval -7.4 to 17.4, 3 worlds).",
        ),
        (
            new(100, 205, 310),
            8,
            "Undecided between new and old on castle-v1 (basic): new leads by 5.0 points "
            "(95% interval -7.4 to 17.4, 3 worlds); new is at least no worse than old, to within 8 points.",
        ),
        (
            new(99, 200, 301),
            3,
            "new and old are equivalent to within 3 points on castle-v1 (basic): "
            "the difference is 0.0 points (95% interval -2.5 to 2.5, 3 worlds).",
        ),
        (
            new(104, 204, 304),
            None,
            "Undecided between new and old on castle-v1 (basic): "
            "new leads by 4.0 points (the same on all 3 worlds, p 0.250 by the sign test).",
        ),
        (
            new(100, 200, 300),
            5,
            "Undecided between new and old on castle-v1 (basic): they scored the same on all 3 worlds.",
        ),
        (
            new(139),
            None,
            "Undecided: not enough data to compare new with old, "
            "who scored 139.0 against 100.0 on one world of castle-v1 (basic).",
        ),
        (
            new(109, 210, 311, seat="c2"),
            None,
            "new in seat c2 is better than old in seat c1 on castle-v1 (basic) "
            "by 10.0 points (95% interval 7.5 to 12.5, 3 worlds).",
        ),
    ],
)
def test_the_first_line_is_the_whole_verdict(capsys, rows, margin, sentence):
    print_comparison(compare_players(rows, BASE, margin=margin))
    first, *rest = capsys.readouterr().out.splitlines()
    assert first == sentence
    assert max(map(len, rest)) <= 80


def printed(capsys, comparison):
    print_comparison(comparison)
    return " ".join(capsys.readouterr().out.split())


def test_one_world_speaks_for_itself_and_the_worlds_needed_have_a_price(capsys):
    a, b = (on_repeats(name, [165, 127, 93], dollars=1.0) for name in "ab")
    text = printed(capsys, compare_players(a, b, gap=30))
    assert "speaks of that world alone" in text
    assert "a gap of 30 points with 80% power takes at least 25 worlds" in text
    assert "At $2.00 a world that is $50.00" in text


def test_many_faults_are_cut_short_but_counted(capsys):
    faults = [row("new", seed, None, fault=f"request {seed} failed") for seed in range(10, 30)]
    text = printed(capsys, compare_players([*new(1, 2, 3), *faults], BASE))
    assert "(seed 10): fault: request 10 failed" in text
    assert "14 more faults" in text


def test_several_conditions_have_no_single_difference():
    harsh = {"scenario": "harsh"}
    a, b = [*new(109, 210, 311), *new(1, 9, **harsh)], [*BASE, *on_worlds("old", [5, 4], **harsh)]
    comparison = compare_players(a, b)
    document = json.loads(comparison_json(comparison))
    assert (document["verdict"], document["worlds"], document["difference"]) == ("undecided", 5, None)
    assert [(each["verdict"], each["confidence"]) for each in document["findings"]] == [
        ("a", 0.975),
        ("undecided", 0.975),
    ]
    assert headline(comparison).endswith("new is better in 1, and it is undecided in 1.")
    assert "97.5% interval" in document["findings"][0]["sentence"]
