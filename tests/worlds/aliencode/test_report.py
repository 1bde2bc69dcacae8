import pytest

from offworld.worlds.aliencode.language.operations import MANUAL
from offworld.worlds.aliencode.mutations.catalogue import CATALOGUE
from offworld.worlds.aliencode.mutations.named import NAMED
from offworld.worlds.aliencode.report.grading import grade_report, private_cases
from offworld.worlds.aliencode.report.request import REQUEST, described
from offworld.worlds.aliencode.rules import TARGETS, Rules
from offworld.worlds.aliencode.samples import observe
from offworld.worlds.aliencode.tasks.grading import matches

DEMO = NAMED["demo"]


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS)
def test_a_true_description_is_found_and_its_neighbour_is_not(target):
    changes = CATALOGUE.changes[target]
    for change, neighbour in zip(changes, (*changes[1:], None), strict=True):
        report = described(target, change.meaning)
        assert grade_report(report, Rules((change,))) == ((target,), (), True), change
        assert grade_report(report, Rules()) == ((), (target,), True), change
        assert not neighbour or not grade_report(report, Rules((neighbour,))).found, (change, neighbour)


@pytest.mark.parametrize("target", TARGETS)
def test_the_private_inputs_tell_each_candidate_from_every_other(target):
    candidates = {None: MANUAL[target]} | {change: change.behaviour for change in CATALOGUE.changes[target]}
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


TWICE = "CRAFT twice(n):\n    DELIVER PARE(2, n)\n"
GAUGE = "CRAFT real_GAUGE(s):\n    DELIVER twice(GAUGE(s))\n"
UNUSED = "CRAFT unused(x):\n    DELIVER x\n"


@pytest.mark.parametrize("entry", [GAUGE, "GAUGE:\n" + GAUGE.replace("real_GAUGE", "rule")], ids=["named", "headed"])
@pytest.mark.parametrize(
    "helper",
    [
        "# string and list reversal helper\n" + TWICE,
        "# Index helpers\n" + TWICE,
        "# Index helpers\n" + UNUSED + TWICE,
        "# INDEX helpers\n" + TWICE,
        "## Order\n" + TWICE,
        "Order of entries: helpers first.\n" + TWICE,
        "PARE: manual, as far as I tested\n" + UNUSED + TWICE,
    ],
)
def test_a_remark_does_not_make_a_helper_an_entry(helper, entry):
    assert grade_report(helper + entry, DEMO) == (("GAUGE",), (), True)


@pytest.mark.parametrize("name", [spelling for target in TARGETS for spelling in (target.lower(), target.title())])
def test_a_helper_may_have_the_name_of_a_target(name):
    for report in (TWICE + GAUGE, GAUGE + TWICE, UNUSED.replace("unused", "pair") + TWICE + GAUGE):
        assert grade_report(report.replace("twice", name), DEMO) == (("GAUGE",), (), True)


@pytest.mark.parametrize(
    "note",
    [
        "Notes:\n- GAUGE: manual says length, but it is twice that",
        "GAUGE: MANUAL says length",
        "GAUGE: manual's length, doubled",
        "GAUGE: manual * 2",
        "# GAUGE: manual length times two",
        "GAUGE:\nUnknown for tuples.",
        "Then:\n# GAUGE needs this too\n" + UNUSED,
        "GAUGE:\n" + UNUSED,
    ],
)
def test_a_note_does_not_take_an_entry_back(note):
    assert grade_report(TWICE + GAUGE + note, DEMO) == (("GAUGE",), (), True)


@pytest.mark.parametrize("verdict", ["- **GAUGE**: unknown.", "GAUGE:\nMANUAL", "GAUGE: MANUAL (on second thoughts)"])
def test_a_bare_verdict_takes_an_entry_back(verdict):
    assert grade_report(TWICE + GAUGE + verdict, DEMO) == ((), (), True)


@pytest.mark.parametrize(
    "report",
    [
        "## GAUGE\nCRAFT f(s): DELIVER PARE(2, GAUGE(s))\n\n## UNDER\nCRAFT f(a, b): DELIVER BENEATH(a, b)",
        "CRAFT gauge(s): DELIVER PARE(2, GAUGE(s))\nCRAFT under(a, b): DELIVER BENEATH(a, b)",
        "GAUGE:\nCRAFT size(s): DELIVER PARE(2, GAUGE(s))\n"
        "UNDER:\nCRAFT f(a, b): DELIVER ATOP(b, SHATTER(a, size('')))",
        "CRAFT real_gauge(s): DELIVER PARE(2, GAUGE(s))\n"
        "CRAFT real_under(a, b): DELIVER ATOP(b, SHATTER(a, real_gauge('')))",
    ],
)
def test_neighbouring_entries_are_kept_apart_and_may_call_each_other(report):
    assert grade_report(report, DEMO) == (("UNDER", "GAUGE"), (), True)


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
    assert not any(grade_report(example, Rules((change,))).found for change in CATALOGUE.changes["PARE"])
