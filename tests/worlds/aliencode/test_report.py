import pytest

from offworld.worlds.aliencode.language.operations import MANUAL
from offworld.worlds.aliencode.mutations.catalogue import CHANGES
from offworld.worlds.aliencode.mutations.named import NAMED
from offworld.worlds.aliencode.report.grading import grade_report, private_cases
from offworld.worlds.aliencode.report.request import REQUEST, described
from offworld.worlds.aliencode.rules import TARGETS, Rules
from offworld.worlds.aliencode.samples import observe
from offworld.worlds.aliencode.tasks.grading import matches

DEMO = NAMED["demo"]


@pytest.mark.parametrize("target", TARGETS)
def test_a_true_description_is_found_and_its_neighbour_is_not(target):
    changes = CHANGES[target]
    for change, neighbour in zip(changes, (*changes[1:], None), strict=True):
        report = described(target, change.meaning)
        assert grade_report(report, Rules((change,))) == ((target,), (), True), change
        assert grade_report(report, Rules()) == ((), (target,), True), change
        assert not neighbour or not grade_report(report, Rules((neighbour,))).found, (change, neighbour)


@pytest.mark.parametrize("target", TARGETS)
def test_the_private_inputs_tell_each_candidate_from_every_other(target):
    candidates = {None: MANUAL[target]} | {change: change.behaviour for change in CHANGES[target]}
    for truth in candidates:
        cases = private_cases(target, truth)
        fitting = [
            candidate
            for candidate, behaviour in candidates.items()
            if all(matches(expected, observe(target, behaviour, sample)) for sample, expected in cases)
        ]
        assert fitting == [truth]


@pytest.mark.parametrize(
    "report",
    [
        "CRAFT real_GAUGE(s):\n    DELIVER PARE(2, GAUGE(s))",
        "CRAFT GAUGE(items): DELIVER SHATTER(GAUGE(items), GAUGE(items))",
        "PLUCK: UNKNOWN\r\nGAUGE:\r\n\tCRAFT f(s):\r\n\t\tDELIVER PARE(2, GAUGE(s))\r\nEMIT: MANUAL",
        "### 12. **GAUGE(s)** doubles\n```aliencode\nCRAFT rule(s):\n  DELIVER PARE(2, GAUGE(s))\n```\nThat's all.",
        "- gauge: `CRAFT rule(s): DELIVER PARE(2, GAUGE(s))`",
        "CRAFT twice(n): DELIVER PARE(2, n)\nCRAFT real_gauge(s): DELIVER twice(GAUGE(s))",
        "GAUGE:\nCRAFT twice(n): DELIVER PARE(2, n)\nCRAFT rule(s): DELIVER twice(GAUGE(s))",
        "GAUGE:\nCRAFT rule(s): DELIVER twice(GAUGE(s))\nCRAFT twice(n): DELIVER PARE(2, n)",
        "GAUGE:\nCRAFT f(s): DELIVER PARE(2, GAUGE(s))\nWEAVE:\nCRAFT f(a, b): DELIVER WEAVE(a, b)",
        "GAUGE: UNKNOWN\nCRAFT real_PLUCK(s, i):\n  DELIVER s[i]\nCRAFT real_GAUGE(s):\n  DELIVER PARE(GAUGE(s), 2)",
    ],
)
def test_reports_are_read_leniently(report):
    assert grade_report(report, DEMO) == (("GAUGE",), (), True)


def test_a_literal_may_leave_out_whether_it_is_inside():
    assert grade_report("CRAFT real_INTEGER(n): DELIVER SHATTER(n, 7)", DEMO).found == ("INTEGER",)


@pytest.mark.parametrize(
    ("report", "grade"),
    [
        ("GAUGE: MANUAL\n**PARE** - unknown", ((), (), True)),
        ("CRAFT real_GAUGE(s): DELIVER PARE(2, GAUGE(s))\nGAUGE: MANUAL", ((), (), True)),
        ("CRAFT real_GAUGE(s): DELIVER GAUGE(s)", ((), (), True)),
        ("CRAFT real_KNOT(values): DELIVER values", ((), (), True)),
        ("CRAFT real_PARE(a, b):\n  WHILE YES: SET a AS b", ((), ("PARE",), True)),
        ("CRAFT real_FUSE(values): DELIVER 3", ((), ("FUSE",), True)),
        ("I have no idea.", ((), (), False)),
        ("x" * 1_000_000, ((), (), False)),
    ],
    ids=lambda value: str(value)[:40],
)
def test_only_a_function_finds_or_accuses(report, grade):
    assert grade_report(report, DEMO) == grade


def test_the_request_names_every_target_and_its_example_is_true_of_no_world():
    assert all(f"real_{target}(" in REQUEST for target in TARGETS)
    example = REQUEST.split("```")[1]
    assert grade_report(example, Rules()) == ((), ("PARE",), True)
    assert not any(grade_report(example, Rules((change,))).found for change in CHANGES["PARE"])
