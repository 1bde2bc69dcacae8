"""What is drawn is read back from the figure."""

from xml.etree import ElementTree

import matplotlib
import pytest
from matplotlib.figure import Figure

from offworld.core.episode import RuleFound
from offworld.reports.charts.chart import picture
from offworld.reports.html.contents import report_of
from tests.analysis.made_rows import on_worlds, paid, row


def charts_of(rows):
    (section,) = report_of(rows, []).sections
    return section.charts


def drawn(chart):
    figure = Figure(layout="constrained")
    chart.draw(figure)
    return figure.axes[0]


def points(axes):
    return [line.get_xydata().tolist() for line in axes.lines]


def test_scores_show_the_floor_the_interval_and_the_mean():
    worlds, floor, interval, mean = points(drawn(charts_of(on_worlds("a", [20, 30, 40]))["scores"]))
    assert [x for x, _ in worlds] == [20, 30, 40]
    assert (floor[0][0], mean[0][0]) == (10, 30)
    assert [x for x, _ in interval] == pytest.approx([5.16, 54.84], abs=0.01)


def test_differences_are_paired_by_world_and_read_as_the_leaders_lead():
    chart = charts_of(on_worlds("a", [10, 20, 33, 7]) + on_worlds("b", [15, 40, 30]))["differences"]
    assert [bar.get_height() for bar in drawn(chart).containers[0]] == [5, 20, -3]
    assert chart.caption.startswith("b is ahead of a on 2 of 3 seeds, and behind on 1.")


def test_many_differences_become_a_histogram_that_holds_every_world():
    rows = on_worlds("a", [seed % 7 for seed in range(700)]) + on_worlds("b", [2] * 700)
    ahead, behind = drawn(charts_of(rows)["differences"]).containers
    assert [sum(bar.get_height() for bar in bars) for bars in (ahead, behind)] == [450, 250]


def test_an_unknown_price_is_named_and_never_drawn_as_free():
    unpriced = on_worlds("unpriced", [5, 7], **paid(1000, None))
    chart = charts_of(unpriced + on_worlds("priced", [3], **paid(1000, 0.5)))["cost"]
    assert points(drawn(chart)) == [[[0.5, 3]]]
    assert "their dollars are unknown: unpriced" in chart.caption
    assert drawn(charts_of(unpriced)["cost"]).get_xlabel() == "tokens per episode"
    assert "cost" not in charts_of(on_worlds("bot", [1, 2]))


def test_in_a_curve_every_world_counts_once_and_an_early_end_keeps_its_value():
    long, short = {"turn": [0, 5, 10], "score": [0, 10, 20]}, {"turn": [0, 3], "score": [0, 50]}
    rows = [row("a", 1, 20, curves=long), row("a", 1, 20, curves=long, repeat=2), row("a", 2, 50, curves=short)]
    assert points(drawn(charts_of(rows)["curves"])) == [[[0, 0], [5, 30], [10, 35]]]


def test_a_rule_counts_only_on_the_worlds_where_it_was_altered():
    def trajectory(seed, **found):
        rules = [RuleFound(rule, 1, False, was_found, None) for rule, was_found in found.items()]
        return row("a", seed, 50, milestones={"0": 10, "4": 50}, rules=rules)

    charts = charts_of([trajectory(1, add=True, sort=True), trajectory(2, add=False)])
    whole, filled = drawn(charts["rules"]).collections
    assert list(filled.get_sizes() / whole.get_sizes()) == [0.5, 1]
    assert points(drawn(charts["milestones"]))[1] == [[0, 10], [4, 50]]


def test_a_saved_chart_keeps_names_as_text_whatever_the_users_settings():
    name = "_$\\frac{$</text><script>&"
    chart = charts_of([row(name, 1, 5, **paid(10, 1.0))])["cost"]
    with matplotlib.rc_context({"text.usetex": True}):
        svg = picture(chart, "svg")
        assert matplotlib.rcParams["text.usetex"]
    assert name in [element.text for element in ElementTree.fromstring(svg).iter()]
    assert svg == picture(chart, "svg")
