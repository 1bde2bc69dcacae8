"""A comparison as it reads in a terminal, and on the served page."""

from collections.abc import Sequence

from offworld.analysis.compare.difference import AxisDifference
from offworld.analysis.compare.finding import Finding
from offworld.analysis.compare.verdict import Comparison
from offworld.analysis.wording import counted
from offworld.reports.notes import notes_on
from offworld.reports.numbers import number, p_value
from offworld.reports.parts import notes_on_parts, parts_table
from offworld.reports.prose import Writer
from offworld.reports.terminal.axes import measure_labels
from offworld.reports.terminal.page import Page
from offworld.reports.terminal.scores import describe, print_scores

_MOST_FAULTS = 6


def print_comparison(comparison: Comparison) -> None:
    write_comparison(Page(), comparison)


def write_comparison(page: Writer, comparison: Comparison) -> None:
    page.headline(comparison.sentence)
    if comparison.gate:
        page.headline(comparison.gate.sentence)
    if comparison.overall:
        page.blank()
        page.table(*parts_table(comparison))
        page.blank()
        for sentence in notes_on_parts(comparison, comparison.overall):
            page.say(sentence)
    # A bench scatters its pairs over levels, and each has too few to be worth a table.
    findings = [] if comparison.is_bench else comparison.findings
    for finding in findings:
        page.blank()
        if len(findings) > 1:
            page.say(finding.sentence, style="bold")
            page.blank()
        _write_finding(page, comparison, finding)
    _write_left_out(page, comparison, comparison.unstarted)
    for finding in findings:
        _write_exploratory(page, comparison, finding)


def _write_finding(page: Writer, comparison: Comparison, finding: Finding) -> None:
    page.say(describe(finding.conditions))
    page.blank()
    sides = [("A", comparison.label_a, finding.a), ("B", comparison.label_b, finding.b)]
    print_scores(
        page,
        [
            (f"{side}: {label}" if summary.player in label else f"{side}: {label} ({summary.player})", summary)
            for side, label, summary in sides
        ],
    )
    page.blank()
    for sentence in notes_on(comparison, finding):
        page.say(sentence)


def _write_left_out(page: Writer, comparison: Comparison, unstarted: int) -> None:
    # A provider can put a request id in each message, which makes every fault an entry of its own.
    hidden = [entry for entry in comparison.left_out if entry.reason == "fault"][_MOST_FAULTS:]
    lines = [str(entry) for entry in comparison.left_out if entry not in hidden]
    if hidden:
        lines.append(f"{counted(sum(entry.episodes for entry in hidden), 'more fault')}: see --json")
    if unstarted:
        lines.append(f"{counted(unstarted, 'planned episode')} not started")
    if lines:
        page.blank()
        page.say("Left out:", style="bold")
    for line in lines:
        page.say(line, bullet="- ")


def _write_exploratory(page: Writer, comparison: Comparison, finding: Finding) -> None:
    shown = _worth_showing(finding.exploratory)
    if not shown or finding.method is None:
        return
    page.blank()
    if len(comparison.findings) > 1:
        page.say(describe(finding.conditions))
    page.say(
        "The other measures are no part of the verdict. A * marks one in which the same player is higher more often "
        f"than chance explains (sign test, corrected for {counted(len(finding.exploratory), 'measure')}).",
    )
    page.blank()
    labels = measure_labels([(each.axis, each.measure) for each in shown])
    page.table(
        ["mean gain" if comparison.gain_over else "mean per episode", "A", "B", "A - B", "p", ""],
        [
            [
                label,
                number(each.a),
                number(each.b),
                number(each.difference, signed=True),
                p_value(each.p_holm),
                "*" if each.differs else "",
            ]
            for label, each in zip(labels, shown, strict=True)
        ],
    )


def _worth_showing(measures: Sequence[AxisDifference]) -> list[AxisDifference]:
    """The first measure of each axis, which is the most telling, unless it is level; and every one that differs."""
    return [
        each
        for index, each in enumerate(measures)
        if each.differs or (each.difference and (not index or each.axis != measures[index - 1].axis))
    ]
