"""The rule report: unrelated uses of every gated rule, of which the player lists those that would be refused."""

import re
from collections.abc import Iterable, Iterator, Sequence

from offworld.core.streams import Stream
from offworld.exploration.forms import Field, Form
from offworld.exploration.lab import ReportGrade
from offworld.exploration.reading import SEVERAL, Unreadable, undress
from offworld.exploration.texts import paged
from offworld.worlds.alienlogic.generated.conditions import Conditions, Level, Use, draw_use
from offworld.worlds.alienlogic.generated.gates import GATED

USES_OF_A_RULE = 8
FEWEST_ON_EACH_SIDE = 2

_MARGIN = 8
_LABEL = r"u?[0-9]{1,9}+\b"
_LIST = rf"(none\b|{_LABEL}(?:(?:[,;] *+\n?|[ \t]|\n[-* ]*+(?=u)|\band\b)++{_LABEL})*+)"
# The second group is the rest of the line, and a next line that begins with a label.
_STATED = re.compile(
    rf"^[^\w\n]*+refused[ *]*+:[\s*`\[-]*+{_LIST}(.*+(?:\n\W*+{_LABEL})?)", re.IGNORECASE | re.MULTILINE
)
_BARE = re.compile(rf"\W*+{_LIST}(\W*+)", re.IGNORECASE)
_FORM = "Write one line such as `REFUSED: U3, U17`, with each label in full, or `REFUSED: NONE`."


def draw_uses(stream: Stream, conditions: Conditions) -> tuple[Use, ...]:
    """A patch refuses some of its rule's uses and passes some, so no one answer to them all finds it."""
    uses: list[Use] = []
    for rule in GATED:
        while True:
            own = [draw_use(stream, rule) for _ in range(USES_OF_A_RULE)]
            refused = len(refused_among(own, conditions))
            if rule not in conditions or FEWEST_ON_EACH_SIDE <= refused <= USES_OF_A_RULE - FEWEST_ON_EACH_SIDE:
                break
        uses += own
    return tuple(uses)


def refused_among(uses: Sequence[Use], conditions: Conditions) -> set[int]:
    """Their numbers, from 1."""
    return {number for number, use in enumerate(uses, 1) if (own := conditions.get(use.gate.rule)) and own.holds(use)}


def as_shown(use: Use, level: Level) -> Use:
    """Without what the level's report leaves out."""
    return use._replace(previous=use.previous if level.has_history else None) if level.has_detours else Use(use.gate)


def pages(uses: Sequence[Use], level: Level) -> list[str]:
    opening = _opening(uses, f"List those that the checker refuses. {_FORM}")
    return ["\n".join(page) for page in paged([opening, *_rows(uses, level)], _MARGIN)]


def form(uses: Sequence[Use], level: Level) -> Form:
    boxes = [Field("box", row, f"U{number}") for number, row in enumerate(_rows(uses, level), 1)]
    opening = _opening(uses, "Tick those that the checker refuses.")
    return Form(boxes, opening, "REFUSED: ", ", ", instead=("None of them is refused", write_report(())))


def _opening(uses: Sequence[Use], asking: str) -> str:
    return (
        f"Here are {len(uses)} uses of a rule, each from a different proof, and each allowed by the manual. {asking} "
        "A patch counts as found if you are right about every use of its rule."
    )


def _rows(uses: Sequence[Use], level: Level) -> Iterator[str]:
    for number, use in enumerate(uses, 1):
        place = f"; line {use.line}, first cites {use.line - use.gap}" * level.has_detours
        history = f"; P = {use.previous.formula if use.previous else 'none'}" * level.has_history
        yield f"U{number}: {use.gate.rule}; F = {use.gate.formula}{place}{history}"


def write_report(refused: Iterable[int]) -> str:
    return f"REFUSED: {', '.join(f'U{number}' for number in sorted(refused)) or 'NONE'}"


def read_report(uses: Sequence[Use], text: str) -> frozenset[int]:
    """Raises `Unreadable`."""
    refused = undress(text).only(_listed)
    if refused is None:
        raise Unreadable(f"It holds no list of refused uses. {_FORM}")
    if strays := [number for number in refused if not 1 <= number <= len(uses)]:
        raise Unreadable(f"There is no U{min(strays)}.")
    return refused


def grade_report(uses: Sequence[Use], conditions: Conditions, text: str) -> ReportGrade:
    try:
        wrong = {uses[number - 1].gate.rule for number in read_report(uses, text) ^ refused_among(uses, conditions)}
    except Unreadable:
        return ReportGrade((), (), False)
    found = tuple(rule for rule in conditions if rule not in wrong)
    return ReportGrade(found, tuple(rule for rule in GATED if rule in wrong and rule not in conditions), True)


def _listed(text: str) -> frozenset[int] | None:
    bare = _BARE.fullmatch(text)
    stated = [bare.groups()] if bare else _STATED.findall(text)
    if any(re.search("[0-9]", rest) for _, rest in stated):
        raise Unreadable(f"The list goes on with something that is no label. {_FORM}")
    lists = {frozenset(map(int, re.findall("[0-9]+", labels))) for labels, _ in stated}
    if len(lists) > 1:
        raise Unreadable(SEVERAL)
    return lists.pop() if lists else None
