"""Who is on the frontier, in the JSON, the terminal and the chart."""

import json
import random
from itertools import combinations

import pytest

from offworld.analysis.results.summary import summarize
from offworld.reports.charts.chart import picture
from offworld.reports.documents import report_json
from offworld.reports.terminal.report import print_report
from tests.analysis.made_rows import on_worlds, paid
from tests.reports.charts.test_charts import charts_of, drawn, points


def priced(**players):
    return [row for name, (cost, score) in players.items() for row in on_worlds(name, [score], **paid(1000, cost))]


ROWS = [
    *priced(local=(0.0, 5), cheap=(1.0, 20), twin=(1.0, 20), worse=(1.0, 19), dearer=(2.0, 20), best=(4.0, 50)),
    *priced(unpriced=(None, 90)),
    *on_worlds("bot", [99]),
]


def test_the_frontier_holds_the_unbeaten_and_no_built_in_or_unpriced_player():
    frontier = json.loads(report_json(ROWS))["summaries"][0]["frontier"]
    assert (frontier["unit"], frontier["players"]) == ("dollars", ["local", "cheap", "twin", "best"])
    assert [frontier["per_episode"][name] for name in ("best", "bot", "unpriced")] == [4, 0, None]


def test_the_terminal_describes_it_and_says_where_seeds_differ(capsys):
    def printed(rows):
        print_report(rows)
        return " ".join(capsys.readouterr().out.split())

    text = printed(ROWS)
    assert "on the frontier score dollars per episode local 5.0 $0.00 cheap 20.0 $1.00 twin" in text
    assert "is no verdict" in text
    assert "their dollars are unknown: unpriced" in text
    assert "the same seeds" not in text
    assert "not all finished the same seeds" in printed(ROWS + on_worlds("more", [1, 2], **paid(1000, 3.0)))
    assert "frontier" not in printed(priced(alone=(1.0, 5)) + on_worlds("bot", [9]))


def test_with_no_price_it_is_in_tokens():
    rows = on_worlds("a", [5], **paid(10, None)) + on_worlds("b", [4], **paid(20, None))
    frontier = summarize(rows)[0].frontier
    assert (frontier.unit, frontier.players) == ("tokens", ["a"])


def test_the_chart_draws_steps_and_bold_names():
    axes = drawn(charts_of(priced(a=(1.0, 10), b=(2.0, 5), c=(3.0, 30)))["cost"])
    assert points(axes)[0] == [[1, 10], [3, 10], [3, 30], [axes.get_xlim()[1], 30]]
    assert {text.get_text() for text in axes.texts if text.get_weight() == "bold"} == {"a", "c"}


@pytest.mark.parametrize("spread", [0, 0.05, 1])
def test_a_dozen_labels_cover_no_other_and_no_marker(spread):
    chance = random.Random(1)
    players = {
        f"large-medium-coached-{n}": (1 + spread * chance.random(), 50 + 40 * spread * chance.random())
        for n in range(11)
    }
    chart, figures = charts_of(priced(**players, far=(0.1, 0)))["cost"], []
    picture(chart._replace(draw=lambda figure: (chart.draw(figure), figures.append(figure))), "png")
    (axes,) = figures[0].axes
    figures[0].draw_without_rendering()
    boxes = [text.get_window_extent() for text in axes.texts if text.get_text()]
    assert len(boxes) == 12
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert not any(box.contains(*point) for box in boxes for point in axes.transData.transform([*players.values()]))
    assert all(axes.bbox.contains(*corner) for box in boxes for corner in box.corners())
