import json
import re
from statistics import stdev

import pytest

from offworld.analysis.compare.sides import Source
from offworld.analysis.noise.pilot import detectable_gaps
from offworld.core.streams import Key
from offworld.planning.resolving import make_plan
from offworld.reports.numbers import number
from offworld.stats.power import smallest_gap
from offworld.stats.verdict import Rule
from tests.analysis.made_rows import on_repeats
from tests.support.command import offworld, rows, succeed
from tests.support.plans import run_spec

RUN = ("run", "castle", "--player", "steward", "--player", "random", "--opponents", "none", "--jobs", 1)


@pytest.fixture(scope="module")
def pilot(tmp_path_factory):
    out = tmp_path_factory.mktemp("pilot")
    succeed(*RUN, "--turns", 15, "--seeds", "1-3", "--repeats", 2, "--out", out)
    return out


@pytest.mark.slow
def test_the_gap_follows_from_as_many_of_the_pilots_repeats_as_the_plan_has(pilot, tmp_path):
    a, b = (
        [each["score"] for each in rows(pilot) if (each["player"], each["repeat"]) == (name, 1)] for name in RUN[3:6:2]
    )
    gap = smallest_gap(40, stdev(x - y for x, y in zip(a, b, strict=True)), Rule())
    ran = succeed(*RUN, "--turns", 15, "--seeds", "1-40", "--dry-run", "--pilot", pilot, "--out", tmp_path)
    assert f"40 seeds detect with 80% power is about {number(gap)} points" in " ".join(ran.out.split())


@pytest.mark.slow
@pytest.mark.parametrize(("flags", "message"), [((), "Add --dry-run"), (("--dry-run",), "turns 80")])
def test_a_pilot_that_does_not_fit_is_refused(pilot, tmp_path, flags, message):
    ran = offworld(*RUN, "--pilot", pilot, "--out", tmp_path, *flags)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err


def test_a_cost_limit_buys_worlds_at_the_pilots_price_or_else_the_forecasts():
    plan = make_plan([run_spec("castle-v1", "1-500", ["openai:seen", "openai:new"])], {}, Key())
    options = plan.lineups[0].conditions.options
    seen = Source("pilot", on_repeats("openai:seen", [165, 127, 93], dollars=1.5, options=options))
    (found,) = detectable_gaps(plan, seen, {"openai:seen": 9.0, "openai:new": 0.5}, max_cost=186)
    assert (found.basis, found.affordable, round(found.affordable_gap)) == ("repeats", 93, 19)


def test_a_strict_duel_detects_only_larger_gaps(pilot, tmp_path):
    def gap(*flags):
        ran = succeed(
            "duel",
            "castle",
            "steward",
            "random",
            *RUN[6:],
            "--turns",
            15,
            "--dry-run",
            "--pilot",
            pilot,
            "--out",
            tmp_path,
            *flags,
        )
        return float(re.search(r"about\s+([\d.]+)\s+points", ran.out)[1])

    assert gap("--strict") > 2 * gap()


def test_within_reports_each_player_of_a_folder(pilot):
    both = json.loads(succeed("compare", "--within", pilot, "--json").out)
    assert (both["sd"], [each["player"] for each in both["findings"]]) == (None, ["random", "steward"])
    text = succeed("compare", "--within", pilot, "--label-a", "random", "--gap", 2).out
    assert text.splitlines()[0] == both["findings"][0]["sentence"]
    assert "trajectory" in text
