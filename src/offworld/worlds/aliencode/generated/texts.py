"""What a player is told: what a rule may depend on and what the exam asks, but not the forms that rules take."""

from offworld.worlds.aliencode.generated.formulas import legend
from offworld.worlds.aliencode.generated.operations import OPERATIONS, RUN
from offworld.worlds.aliencode.generated.rules import Level, Rules
from offworld.worlds.aliencode.generated.running import PROBE_CHARACTERS, PROBE_VALUES
from offworld.worlds.aliencode.language.limits import PROBE_LINES
from offworld.worlds.aliencode.manual import LANGUAGE, LIMITS

_MEMORY = (
    " It may also depend on the earlier calls of the same operation in the same program: how many there were, and "
    "the first operand of the previous one, which is 0 or empty if there was none."
)


def _signature(name: str) -> str:
    return f"{name}({', '.join(OPERATIONS[name].operands.names)})"


def manual_pages(level: Level) -> tuple[str, str]:
    calls = "\n".join(f"  {_signature(name):<15}{each.operands.meaning}" for name, each in OPERATIONS.items())
    return (
        LANGUAGE,
        f"""\
WHERE THE MANUAL MAY BE WRONG

Only these {len(OPERATIONS)} operations can differ from the manual, and only on the operands named here:
{calls}
All else is as the manual says, and so are these operations on any other operands.

Most of them have a rule of their own, by which they give another result for between a fifth and a half of those \
operands, and the manual's result for the rest. A rule is a short formula, with no chance in it. It may depend on the \
operands in any simple way, and on several things about them together: on numbers and their digits, on a list's length \
and items, and on a string's length, its letters and their places in the alphabet.{_MEMORY * bool(level.remembering)}

PROBES

A probe is a program of at most {PROBE_LINES} lines, and its result is what it prints, up to {PROBE_VALUES} values and \
{PROBE_CHARACTERS:,} characters. Each time that it runs one of the {len(OPERATIONS)} operations, on any operands, that \
costs one call from your budget. Everything else is free. A probe may make many calls, and stops with an error when \
none is left. Nothing carries over from one probe to the next.

THE EXAM

The tasks cover these operations evenly, altered or not, and most involve two of them. Their operands are drawn at \
random from the kinds above, but so that trusting the manual earns next to nothing. A task is right only if all of it \
is. Most ask what a program prints that calls two operations {RUN} times each. The others are on numbers: find the \
operands that give stated results, or fill two holes in a function so that it imitates an operation. After the tasks, \
the rule report asks for each rule as an AlienCode function.

{LIMITS}""",
    )


def true_rules(rules: Rules, level: Level) -> str:
    lines = [f"- {_signature(name)}: {rule.text}" for name, rule in rules.items()]
    names = ["r is the manual's result", *legend(lines)]
    if level.remembering:
        names += [
            "n is the number of earlier calls of the same operation in the program",
            "p is the first operand of the previous such call, or 0 or empty if there was none",
        ]
    return "\n".join(
        [
            "These rules hold on the operands that the manual names. They are written in Python, where positions count "
            f"from 0 and % never gives a negative number. {'; '.join(names)}.",
            *lines,
            "In every other case the manual is right.",
        ]
    )
