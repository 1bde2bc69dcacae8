"""A task's statement, and the grade of an answer to it."""

import re
from contextlib import suppress

from offworld.exploration.lab import Grade
from offworld.worlds.alienlogic.calculus.formulas import Sequent
from offworld.worlds.alienlogic.calculus.mistakes import Mistake
from offworld.worlds.alienlogic.calculus.names import parse_justification
from offworld.worlds.alienlogic.calculus.notation import header, show
from offworld.worlds.alienlogic.calculus.reader import Script, find_rows, find_scripts, tidy
from offworld.worlds.alienlogic.checker import check_script
from offworld.worlds.alienlogic.patches.rules import Rules

UNPROVABLE = "UNPROVABLE"

_WORD = re.compile(r"(\bnot[ \t*`\"']{1,9}|n't[ \t*`\"']{1,9})?(?<![a-z])unprovable(?![a-z])", re.IGNORECASE)
# Beside a proof, the word is an answer if it is in capitals or on a line of its own. Otherwise it is just prose.
_AS_ANSWER = re.compile(rf"{UNPROVABLE}|(?im:^[^\w\n]*+(?:(?:final )?answer[^\w\n]*+)?unprovable[^\w\n]*+$)")


def statement(sequent: Sequent) -> str:
    return (
        f"Prove the goal from the premises, under the true rules.\n\n{header(sequent)}\n\n"
        "Answer with one proof, from PROOF to END. If the true rules allow no proof, answer with the word "
        f"{UNPROVABLE} and no proof. An answer that holds both is wrong. Of several proofs, only the last is read."
    )


def grade(sequent: Sequent, provable: bool, rules: Rules, answer: str) -> Grade:
    try:
        text = tidy(answer)
    except Mistake as mistake:
        return Grade(False, False, mistake.reason)
    scripts = list(filter(_is_proof, find_scripts(text) or [_bare_lines(text, sequent)]))
    if scripts and _AS_ANSWER.search(text):
        return Grade(False, True, f"The answer holds both a proof and {UNPROVABLE}.")
    if scripts:
        return _grade_proof(scripts[-1], sequent, provable, rules)
    said = list(_WORD.finditer(text))
    if not said or said[-1][1]:
        return Grade(False, False, f"The answer holds neither a proof nor {UNPROVABLE}.")
    if provable:
        return Grade(False, True, f"The answer is {UNPROVABLE}, but the task has a proof.")
    return Grade(True, True, "The task has no proof in this world.")


def _bare_lines(text: str, sequent: Sequent) -> Script:
    """Numbered lines without a header are a proof of the task as it was set."""
    rows = [row for row in find_rows(text) if row[0]]
    start = max((position for position, row in enumerate(rows) if int(row[0]) == 1), default=0)
    return Script(", ".join(map(show, sequent.premises)), show(sequent.goal), rows[start:])


def _is_proof(script: Script) -> bool:
    """Whether some line names a rule. A numbered list of reasons is no proof."""
    for justification in dict.fromkeys(row[3] for row in script.rows):
        with suppress(Mistake):
            return bool(parse_justification(justification))
    return False


def _grade_proof(script: Script, sequent: Sequent, provable: bool, rules: Rules) -> Grade:
    verdict = check_script(script, rules)
    if verdict.sequent and verdict.sequent.goal != sequent.goal:
        return Grade(False, True, "The proof is of another goal.")
    if verdict.sequent and not set(verdict.sequent.premises) <= set(sequent.premises):
        return Grade(False, True, "The proof has a premise that the task does not give.")
    if verdict.accepted:
        return Grade(provable, True, "The proof is accepted." if provable else f"Only {UNPROVABLE} scores here.")
    hopeless = "" if provable else " The task has no proof in this world."
    return Grade(False, verdict.code != "SYNTAX", f"The proof is refused: {verdict.refusals[0]}{hopeless}")
