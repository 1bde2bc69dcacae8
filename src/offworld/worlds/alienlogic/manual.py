"""The manual, which is the same in every world, and the page of true rules for the open arms."""

from offworld.worlds.alienlogic.calculus.inferences import RULES
from offworld.worlds.alienlogic.calculus.mistakes import MAX_DEPTH, MAX_FORMULA, MAX_LINES, MAX_NESTING
from offworld.worlds.alienlogic.calculus.names import CITES
from offworld.worlds.alienlogic.design import Design
from offworld.worlds.alienlogic.patches.rules import Rules
from offworld.worlds.alienlogic.probes import PROBE_LINES
from offworld.worlds.alienlogic.tasks.blankets import FEWEST_SPARE

_CITATIONS = {(0, 0): "", (1, 0): " n", (2, 0): " n, m", (0, 1): " i-j", (1, 1): " n, i-j", (1, 2): " n, i-j, k-l"}
_RULE_LIST = "\n".join(f"[{rule}{_CITATIONS[CITES[rule]]}] {pattern}." for rule, (_, pattern) in RULES.items())

CALCULUS = f"""\
AlienLogic: natural deduction for first-order logic, in Fitch style

FORMULAS
p, q, ...        atoms
P(a), R(a, x)    predicates, with names as arguments. There are no functions and no equality.
BOT              a contradiction
NOT(A)  AND(A, B)  OR(A, B)  IMPL(A, B)  FORALL(x, A)  EXISTS(x, A)
A name is a letter followed by any letters and digits. An argument is a variable where a quantifier binds it, and a \
constant elsewhere. Renaming a bound variable leaves a formula the same, and a constant is never captured.

PROOFS
PROOF
premises: IMPL(p, q), IMPL(q, r)
goal: IMPL(p, r)
1. IMPL(p, q) [premise]
2. IMPL(q, r) [premise]
3. | p [assume]
4. | q [IMPL_E 1, 3]
5. | r [IMPL_E 2, 4]
6. IMPL(p, r) [IMPL_I 3-5]
END
Lines count up from 1. Each has a formula and, in square brackets, a rule with its citations. Its depth is its number \
of bars. The last line is the goal, at depth 0. Lines that lead nowhere are allowed.

BOXES
An assume line opens a box, one bar deeper than the box around it. Nothing else opens one. A box ends before the next \
line with fewer bars, or before the next assume line with as many.
A single number cites an earlier line that is in no closed box.
A range such as 3-5 cites one whole box, from its assumption to its last line. The box must stand directly in the box \
of the citing line, and its last line may not be in a deeper box. A box of one line is cited as 3-3.

RULES
[premise] states a premise from the header, at depth 0, at most once.
[assume] opens a box with any formula.
{_RULE_LIST}
A constant is new if it is in no premise, in no assumption that is open at the FORALL_I or EXISTS_E line, not in that \
line's formula, and not in the EXISTS formula that it cites."""

_GOES_ON = """\
The checker also refuses some lines that this manual allows. Each such line gets a code like K042 for every hidden \
condition that it breaks, and checking goes on as if it had passed."""
_STOPS = """\
The checker also refuses some lines that this manual allows. Such a line gets a code like K042 for every hidden \
condition that it breaks, and checking stops there too. So every line above the refused one has passed, and you learn \
nothing of those below it. A condition is on one rule. It may depend on the line's formula, number and depth, on the \
lines and boxes that it cites, and on the lines above it."""

_FORMULA_LIMITS = f"A formula may have {MAX_FORMULA:,} characters and nest {MAX_NESTING} deep."
LIMITS = f"An answer may have {MAX_LINES:,} lines and boxes {MAX_DEPTH} deep. {_FORMULA_LIMITS}"
_GUARDED_LIMITS = f"""\
Each task says how many lines a proof may have, premise lines included, and a longer proof is sent back. If a task has \
a proof at all, it has one with at least {FEWEST_SPARE} lines to spare. The limit does not depend on the \
hidden conditions.
Boxes may be {MAX_DEPTH} deep. {_FORMULA_LIMITS}

THE RULE REPORT
It shows pairs of short proofs, and asks which of their marked lines are refused, and with which codes."""


def pages(design: Design) -> tuple[str, ...]:
    return (
        f"""\
{CALCULUS}

PROBES
A probe is one proof of at most {PROBE_LINES} lines. The reply is ACCEPTED, or REFUSED with the \
{"first refused line" if design.stops_at_refusal else "refused lines"}.
A line that breaks this manual gets a code in words and an explanation, and checking stops there.
{_STOPS if design.stops_at_refusal else _GOES_ON} A code always stands for the same condition. The checker never \
accepts what this manual forbids.

TASKS
A task gives premises and a goal. Answer with a proof that the checker accepts. You need not use every premise. Some \
tasks have no such proof, either because the goal does not follow or because the hidden conditions leave no way to it. \
Answer those with UNPROVABLE.
{_GUARDED_LIMITS if design.guarded else LIMITS}""",
    )


def true_rules(rules: Rules) -> str:
    order = list(CITES)
    patches = sorted(rules.patches, key=lambda patch: (order.index(patch.rule), rules.codes[patch.id]))
    listed = [f"{rules.codes[patch.id]}: {patch.description}" for patch in patches]
    return "\n".join(("The manual holds, with these further conditions and no others. Each has its code.", *listed))
