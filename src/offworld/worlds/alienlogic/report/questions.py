"""The rule report as the player reads it, and its grade."""

import re
from collections.abc import Iterable, Sequence

from offworld.exploration.lab import ReportGrade
from offworld.exploration.reading import MAX_TEXT, undress
from offworld.worlds.alienlogic.patches.rules import Rules
from offworld.worlds.alienlogic.report.pairs import Exhibit, Pair
from offworld.worlds.alienlogic.report.reading import ACCEPTED, predictions

_SIDES = "ab"
_PAGE_CHARACTERS = 8_500
_PAGE_LINES = 230
_NOTHING_REFUSED = re.compile(r"^[^\w\n]*+none[^\w\n]*+$", re.IGNORECASE | re.MULTILINE)

_REQUEST = """\
Predict the checker's ruling on one line of each proof in the {count} pairs on the following pages.

Every proof obeys the manual. Its premises are its premise lines, and its goal is its last line. The line in question \
is marked (?), and it does not matter what the checker says to the others. In some pairs both marked lines are \
accepted. In the rest, one of the two is refused, with one code.

For each proof whose marked line you expect to be refused, write its label and the code. For example:

7b K042
31a K057

If you expect a refusal but do not know the code, write `7b refused`. A proof that you do not list counts as \
accepted. If you expect no refusal at all, write NONE.

You are credited with a hidden condition when you give its code for the marked lines that it refuses and for no \
others, and expect their partners to be accepted. Some pairs test conditions that do not hold here, and \
expecting a refusal in those is counted too.

Below the list, say in your own words what you believe each code means. That account is kept, and not graded."""


def label(number: int, side: int) -> str:
    return f"{number}{_SIDES[side]}"


def _listing(exhibit: Exhibit) -> str:
    """Without the header and END, which the request makes up for."""
    rows = exhibit.proof.split("\n")[3:-1]
    rows[exhibit.line - 1] += "  (?)"
    return "\n".join(rows)


def pages(pairs: Sequence[Pair]) -> list[str]:
    written = [_REQUEST.format(count=len(pairs)), ""]
    for number, pair in enumerate(pairs, 1):
        entry = "".join(f"{label(number, side)}:\n{_listing(each)}\n" for side, each in enumerate(pair.exhibits)) + "\n"
        if len(written[-1] + entry) > _PAGE_CHARACTERS or (written[-1] + entry).count("\n") > _PAGE_LINES:
            written.append("")
        written[-1] += entry
    return [page.rstrip() for page in written]


def written_report(refusals: Iterable[tuple[str, str]], account: Iterable[str]) -> str:
    """A report in the requested form, from the label and code of each proof that is expected to be refused."""
    listed = [f"{name} {code}" for name, code in refusals] or ["NONE"]
    return "\n".join([*listed, "", *account]).rstrip()


def read_report(report: str) -> dict[str, str] | None:
    """The predictions by label, or None if the text makes none, and does not say so either."""
    text = undress(report[:MAX_TEXT]).text
    said = predictions(text)
    return said if said or _NOTHING_REFUSED.search(text) else None


def grade_report(pairs: Sequence[Pair], rules: Rules, report: str) -> ReportGrade:
    """A code cannot be guessed, and one that is also given to a decoy's proof is not understood."""
    said = read_report(report)
    refused = {name: fate for name, fate in (said or {}).items() if fate != ACCEPTED}
    found = []
    for patch in rules.patches:
        own = [(number, pair.breach) for number, pair in enumerate(pairs, 1) if pair.patch == patch]
        blamed = {name for name, code in refused.items() if code == rules.codes[patch.id]}
        twins = {label(number, 1 - side) for number, side in own}
        if blamed == {label(number, side) for number, side in own} and twins.isdisjoint(refused):
            found.append(patch.id)
    accused = dict.fromkeys(
        pair.patch.id
        for number, pair in enumerate(pairs, 1)
        if pair.patch not in rules.patches and label(number, pair.breach) in refused
    )
    return ReportGrade(tuple(found), tuple(accused), said is not None)
