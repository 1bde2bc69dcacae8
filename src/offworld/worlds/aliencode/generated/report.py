"""The rule report: a function for each operation, graded by what it does."""

from textwrap import indent

from offworld.core.streams import Stream
from offworld.exploration.forms import Field, Form
from offworld.exploration.lab import ReportGrade
from offworld.worlds.aliencode.generated.formulas import HELPER_CODE, in_aliencode
from offworld.worlds.aliencode.generated.operations import OPERATIONS, Call, draw_run
from offworld.worlds.aliencode.generated.rules import Rule, Rules, result_of
from offworld.worlds.aliencode.language import tree
from offworld.worlds.aliencode.language.errors import AlienError
from offworld.worlds.aliencode.language.expressions import Code
from offworld.worlds.aliencode.language.machine import Machine
from offworld.worlds.aliencode.report.grading import STEPS, grade_entries
from offworld.worlds.aliencode.report.request import PREFIX
from offworld.worlds.aliencode.tasks.grading import fresh, matches

_PRIVATE_RUNS = 15


def _heading(name: str, remembers: bool) -> str:
    return f"{PREFIX}{name}({', '.join(OPERATIONS[name].operands.names)}{', n, p' * remembers})"


# The request stays whole, since it tells how to write a function.
FORM = Form([*(Field("box", f"{name}: MANUAL", f"{name}: MANUAL") for name in OPERATIONS), Field("code", "Functions")])


def request(remembers: bool) -> str:
    memory = (
        " n is the number of earlier calls of that operation in the program, and p is the first operand of the "
        "previous one, or else 0, an empty list or an empty string."
    )
    headings = "\n".join(_heading(name, remembers) for name in OPERATIONS)
    return f"""\
Report what each of the {len(OPERATIONS)} operations really does. Give an entry for each, in one of three forms:

```
ORDER: MANUAL
GAUGE: UNKNOWN
CRAFT {_heading("WEAVE", remembers)}:
    UPON OVER(a, 90):
        DELIVER 0
    DELIVER WEAVE(a, b)
```

MANUAL says that it does what the manual says. UNKNOWN says that you cannot tell, as does leaving a name out. A \
function, like the made-up one above, says what it does instead. It runs under THE MANUAL'S rules, may call helper \
functions that you define, and is graded on private operands that the rules cover.{memory * remembers}

The functions, with their parameters:
{headings}"""


def write_report(rules: Rules) -> str:
    entries = [_entry(name, rules[name]) if name in rules else f"{name}: MANUAL" for name in OPERATIONS]
    used = [name for name in HELPER_CODE if any(f"{name}(" in entry for entry in entries)]
    return "\n".join([*(f"CRAFT {name}(s):\n{indent(HELPER_CODE[name], '    ')}" for name in used), *entries])


def _entry(name: str, rule: Rule) -> str:
    return (
        f"CRAFT {_heading(name, True)}:\n    SET r AS {name}({', '.join(OPERATIONS[name].operands.names)})\n"
        f"    UPON {in_aliencode(rule.condition.text)}:\n{indent(rule.change.code(), ' ' * 8)}\n    DELIVER r"
    )


def grade_report(text: str, rules: Rules, seed: int) -> ReportGrade:
    def is_true(machine: Machine, code: list[Code], function: tree.Craft, name: str) -> bool:
        stream = Stream(seed, "report", name)
        calls = (call for _ in range(_PRIVATE_RUNS) for call in draw_run(stream, name))
        return all(_agrees(machine, code, function, call, rules) for call in calls)

    return grade_entries(text, OPERATIONS, rules, is_true)


def _agrees(machine: Machine, code: list[Code], function: tree.Craft, call: Call, rules: Rules) -> bool:
    """A function may leave out the parameters about earlier calls."""
    arguments = fresh(list(call.values[: max(len(call.operands), len(function.parameters))]))
    try:
        return matches(result_of(rules, call), machine.call(code, function.name, arguments, STEPS))
    except AlienError:
        return False
