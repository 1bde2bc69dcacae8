import pytest

from offworld.reports.numbers import dollars, interval, number, percent
from offworld.reports.terminal.report import print_report, print_summary
from tests.analysis.made_rows import on_worlds, paid, row

LONG = "chat:laboratory/checkpoint-12-instruct-long-context@http://127.0.0.1:8000/v1"
AXES = {"growth": {"population": 12, "peak_population": 14}, "cost": {"tokens": 123_456_789}}


def words_by_line(text):
    return [line.split() for line in text.splitlines()]


def test_a_score_stands_with_its_interval_floor_failure_rate_and_wins(capsys):
    print_summary(on_worlds("p", [165, 127, 93], failure_rate=0.125, won=True))
    assert ["p", "3", "128.3", "38.9", "to", "217.8", "10.0", "12.5%", "3/3"] in words_by_line(capsys.readouterr().out)


@pytest.mark.parametrize(("scores", "text"), [([5], "not enough data"), ([5, 5, 5], "no spread")])
def test_a_missing_interval_is_explained(capsys, scores, text):
    print_summary(on_worlds("p", scores))
    assert text in capsys.readouterr().out


@pytest.mark.parametrize("columns", [80, 40])
def test_long_names_and_many_players_cut_nothing_off(capsys, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    spending = paid(123_456_789, 1234.5, axes=AXES)
    print_report([each for n in range(8) for each in on_worlds(f"{LONG}#{n}", [12345, 23456], **spending)])
    out = capsys.readouterr().out
    assert max(map(len, out.splitlines())) <= 80
    # All eight tie, so the frontier gives each one's score again.
    assert out.count("17,900") == 16
    for whole in ("$1,234.50", "-52,689 to 88,490", "222,222,222", "$2,469.00", "123,456,789"):
        assert out.count(whole) == 8
    assert f"[8] {LONG}#7" in " ".join(out.split())


def test_unknown_cost_is_not_shown_as_zero(capsys):
    print_report([row("unpriced", 1, 50, **paid(1000, None)), row("unmetered", 1, 50, **paid(0, None))])
    lines = words_by_line(capsys.readouterr().out)
    assert ["unpriced", "900", "100", "unknown"] in lines
    assert ["unmetered", "unknown", "unknown", "unknown"] in lines
    assert ["unpriced", "50.0", "25.0", "62.5"] in lines


def test_only_lesser_measures_that_are_zero_for_all_are_hidden(capsys):
    measures = {"trades": 0, "offers": 0, "alliances": 0}
    print_report([row("p", 1, 1, axes={"trade": measures}), row("q", 1, 1, axes={"trade": measures | {"offers": 2}})])
    out = capsys.readouterr().out
    assert ["trade", "trades", "0.0", "0.0"] in words_by_line(out)
    assert ["offers", "0.0", "2.0"] in words_by_line(out)
    assert "alliances" not in out


def test_what_has_no_score_is_listed(capsys):
    faults = [row("p", seed, None, fault="HTTP 503") for seed in (2, 3, 4, 9)]
    print_report([row("p", 1, None), *faults], unstarted=7)
    out = capsys.readouterr().out
    assert "1 unfinished, 4 faulted" in out
    assert "4 faults (seeds 2-4,9): HTTP 503" in out
    assert "7 planned episodes" in out


def test_names_and_faults_stay_text(capsys):
    name = "[bold]:smile:\x1b[2J"
    print_report([row(name, 1, 5, axes=AXES), row(name, 2, None, fault="[/oops]\x07\u202e\r\nnext")])
    out = capsys.readouterr().out
    assert r"[bold]:smile:\x1b[2J" in out
    assert r"[/oops]\x07\u202e  next" in out
    assert out.replace("\n", "").isprintable()


def test_rounding_keeps_small_things_visible():
    assert interval(0.004, 12.0) == "0.0040 to 12.0000"
    assert interval(5.001, 5.004) == "5.001 to 5.004"
    assert (number(0.0), number(-0.031), percent(0.0002), dollars(0.00042)) == ("0.0", "-0.031", "<0.1%", "$0.00042")
