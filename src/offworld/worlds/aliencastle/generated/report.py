"""The rule report: a formula for each topic, graded by what it gives. Its request is the same on every seed."""

from offworld.exploration import sheets
from offworld.exploration.forms import Field, Form
from offworld.exploration.lab import ReportGrade
from offworld.exploration.reading import SEVERAL, Unreadable, gives_up, unfenced
from offworld.worlds.aliencastle.generated.formulas import Formula, read_formula
from offworld.worlds.aliencastle.generated.levels import Level
from offworld.worlds.aliencastle.generated.rules import Formulas, added
from offworld.worlds.aliencastle.generated.topics import TOPICS

_NOTATION = (
    "A formula may use + - * // %, comparisons, in, and, or, not, if and else, abs, min and max. It is graded by what "
    "it gives on private cases."
)
_RULES = {topic.id: f"{topic.id} ({', '.join(topic.names)}): {topic.what}" for topic in TOPICS.values()}

REQUEST = "\n".join(
    [
        "Report what each rule adds, on a line of its own, as a formula in Python's notation. These are made up:",
        "```\ncrafts: 2 if x > 9 and y < 4 else -3\nfood: 0\nwater: unknown\n```",
        "0 says that the rulebook is right, and unknown that you cannot tell, as does leaving a rule out. "
        f"{_NOTATION} The rules, with the names that each may use:",
        *(f"- {rule}" for rule in _RULES.values()),
    ]
)
FORM = Form(
    [Field("line", rule.replace("_", " "), f"{name}: ") for name, rule in _RULES.items()],
    "Report what each rule adds, as a formula in Python's notation on the names in its brackets, such as the made-up "
    f"2 if x > 9 and y < 4 else -3. 0 says that the rulebook is right, and a blank that you cannot tell. {_NOTATION}",
)


def write_report(formulas: Formulas) -> str:
    return "\n".join(f"{name}: {formulas[name].formula if name in formulas else 0}" for name in TOPICS)


def check_report(text: str) -> None:
    """Raises `Unreadable` if it names no topic, or if an entry is no formula."""
    entries, problems = _entries(text), []
    if not entries:
        raise Unreadable("It holds no line with the name of a rule and a formula.")
    for name, given in entries.items():
        try:
            _formula(name, given)
        except Unreadable as problem:
            problems.append(f"\n{name}: {problem}")
    if problems:
        raise Unreadable("".join(problems))


def grade_report(level: Level, formulas: Formulas, text: str) -> ReportGrade:
    found, accused, readable = [], [], False
    for name, given in _entries(text).items():
        try:
            formula = _formula(name, given)
            readable = True
            if formula is None:
                continue
            true = all(formula(case) == added(formulas, name, case) for case in level.odds[name].forms.sample)
        except (Unreadable, ZeroDivisionError):
            continue
        if true and name in formulas:
            found.append(name)
        elif not true and name not in formulas:
            accused.append(name)
    return ReportGrade(tuple(found), tuple(accused), readable)


def _entries(text: str) -> dict[str, list[str]]:
    return {name: given for name, given in sheets.split(text, TOPICS).items() if given}


def _formula(topic: str, given: list[str]) -> Formula | None:
    """From the entry's first line, since remarks may follow. None if the player cannot tell."""
    lines = {unfenced(each).strip().partition("\n")[0].strip("`*;. ") for each in given}
    if len(lines) > 1:
        raise Unreadable(SEVERAL)
    (line,) = lines
    if gives_up(line) or line.lower().startswith("unknown"):
        return None
    return read_formula(line.replace("\u2212", "-"), TOPICS[topic].names)
