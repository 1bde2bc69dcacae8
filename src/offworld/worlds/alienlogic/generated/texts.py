"""What a player is told: what a patch may depend on and what the exam asks, but not the forms that patches take."""

from collections.abc import Iterable

from offworld.worlds.alienlogic.generated.conditions import Level
from offworld.worlds.alienlogic.generated.gates import GATED, MOST_ATOMS, MOST_DEPTH, MOST_NOTS
from offworld.worlds.alienlogic.generated.probing import PROBE_LINES, PROBE_PROOFS
from offworld.worlds.alienlogic.generated.routes import GOAL, Route
from offworld.worlds.alienlogic.manual import CALCULUS, LIMITS
from offworld.worlds.alienlogic.patches.rules import Rules
from offworld.worlds.alienlogic.tasks.answers import UNPROVABLE

# Each ruling on a gated rule is evidence for free, so most of the worked examples show only the form of a probe.
PLAIN_EXAMPLES = (
    "1. p [premise]\n2. IMPL(p, g) [premise]\n3. g [IMPL_E 1, 2]",
    "1. NOT(NOT(p)) [premise]\n2. p [DNE 1]\n3. p [reit 2]",
    "1. OR(p, NOT(p)) [LEM]",
    "1. IMPL(p, BOT) [premise]\n2. | p [assume]\n3. | BOT [IMPL_E 1, 2]\n4. NOT(p) [NOT_I 2-3]",
    "1. q [premise]\n2. | p [assume]\n3. | q [reit 1]\n4. IMPL(p, q) [IMPL_I 2-2]",
    "1. p [premise]\n2. AND(p, q) [AND_I 1, 3]",
    "1. IMPL(p, q) [premise]\n2. p [premise]\n3. q [IMPL_E 1, 2]\n\n1. BOT [premise]\n2. g [BOT_E 1]",
    "1. AND(p, q) [premise]\n2. q [AND_E1 1]",
)

_PLACE = (
    "\nOne or two of the patches depend on the line's place as well as on F: on its line number, or on how far that is "
    "from the first number that it cites. An idle line, such as a reit, changes the place. The other patches depend "
    "on F alone, so that no way of laying out a proof gets round them."
)
_NO_PLACE = "\nA patch depends on F alone, so no way of laying out a proof gets round it."
_HISTORY = (
    " A patch that depends on the place may also count the atoms or NOTs of P, which is the F of the nearest line "
    "above that uses any of these rules, if there is one."
)


def manual_pages(level: Level) -> tuple[str]:
    how_many = "just one" if all(form.formula == 1 for form in level.forms) else "one or more"
    return (
        f"""\
{CALCULUS}

WHERE THE MANUAL MAY BE WRONG
The checker never accepts what this manual forbids, but it refuses some lines that the manual allows. Only these \
{len(GATED)} rules can be refused: {", ".join(GATED)}. Every other rule always works.
Most or all of the {len(GATED)} have a patch of their own: a short condition, with no chance in it, under which \
the rule is refused. A patch refuses a third to a half of formulas like the exam's.
A patch looks at F, the AND, OR or IMPL formula that the line builds or takes apart. For NOT_E, which cites A and \
NOT(A), F is A. L and R are the left and right parts of F. A patch may depend in any simple way on the shape of F, L \
and R, and nearly always does so through {how_many} of these counts: how many atoms (with repeats), NOTs, ANDs or ORs \
F, L or R has, or how deep it nests. The names of atoms never matter.
For example, F = AND(NOT(p), OR(q, NOT(p))) has 3 atoms, 2 NOTs, 1 AND, 1 OR and depth 3. Its L has depth 1, and an \
atom has depth 0.{_PLACE if level.has_detours else _NO_PLACE}{_HISTORY * level.has_history}

PROBES
A probe holds up to {PROBE_PROOFS} proofs, of {PROBE_LINES} lines in all. Write just their numbered lines, with no \
header and no goal: each line numbered 1 begins a new proof, any formula may be a premise, and a proof may end anywhere.
Each proof is checked by itself, from the top, and stops at its first refusal. Its result is ACCEPTED, or REFUSED with \
the line and no reason, or ERROR with an explanation if a line breaks this manual.
Each line that uses one of the {len(GATED)} rules costs one line of your budget when it is accepted or refused. All \
other lines are free, and so are an ERROR and the lines after a proof has stopped.

THE EXAM
A task gives premises and the goal {GOAL}. Each row of its premises is a route to the goal, through two of the \
{len(GATED)} rules and IMPL_E or BOT_E. By this manual every route would work, but patches close most of them. In each \
F, the parts L and R are random formulas of NOT, AND and OR, with 1 to {MOST_ATOMS} atoms, up to {MOST_NOTS} NOTs and \
depth up to {MOST_DEPTH}.
Answer with one proof that the checker accepts. Write just its numbered lines, and state only the premises that you \
use. In about one task of five every route is closed, and no proof exists. Answer those with {UNPROVABLE}.
After the tasks, the rule report lists uses of the {len(GATED)} rules, and asks which of them are refused.
{LIMITS}""",
    )


def statement(routes: Iterable[Route]) -> str:
    rows = ",\n".join(", ".join(route.premises) for route in routes)
    return f"Prove {GOAL} from these premises under the true rules, or answer {UNPROVABLE}.\n{rows}"


def true_rules(rules: Rules, level: Level) -> str:
    legend = (
        "F, L and R are as the manual says. atoms, nots, ands and ors count those in a formula, and depth is how deep "
        "it nests. x % n is the remainder from 0 to n - 1, so -1 % 3 is 2."
    )
    if level.has_detours:
        legend += " line is the line's own number, and gap is that number minus the first number that it cites."
    if level.has_history:
        legend += " If there is no P, its counts are 0."
    patches = (f"- {patch.description}" for patch in rules.patches)
    return "\n".join(("The manual holds, with these patches and no others.", *patches, legend))
