"""A task's statement, and the grade of an answer to it."""

import re
from contextlib import suppress

from offworld.exploration.lab import Grade
from offworld.worlds.alienlogic.calculus.formulas import Sequent
from offworld.worlds.alienlogic.calculus.mistakes import Mistake
from offworld.worlds.alienlogic.calculus.names import parse_justification
from offworld.worlds.alienlogic.calculus.notation import header, show
from offworld.worlds.alienlogic.calculus.reader import Script, find_scripts, numbered_rows, tidy
from offworld.worlds.alienlogic.checker import check_script
from offworld.worlds.alienlogic.patches.rules import Rules

UNPROVABLE = "UNPROVABLE"

_WORD = re.compile(r"(?<![a-z])unprovable(?![a-z])", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[.,;:!\n]|\b(?:so|hence|therefore|thus|but|because)\b", re.IGNORECASE)
_DOUBT = re.compile(r"\b(?:not|cannot|never|whether|than|instead|unless|looked|seemed)\b|n['\u2019]t\b", re.IGNORECASE)
_ALONE = re.compile(r"[\W_]*+unprovable[\W_]*+", re.IGNORECASE)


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
    script, claims = _last_proof(text, sequent), _claims(text)
    # Beside a proof, the word is an answer if it is in capitals or stands alone. Otherwise it is just prose.
    if script and any(UNPROVABLE in claim or _ALONE.fullmatch(claim) for claim in claims):
        return Grade(False, True, f"The answer holds both a proof and {UNPROVABLE}.")
    if script:
        return _grade_proof(script, sequent, provable, rules)
    if not claims:
        return Grade(False, False, f"The answer holds neither a proof nor {UNPROVABLE}.")
    if provable:
        return Grade(False, True, f"The answer is {UNPROVABLE}, but the task has a proof.")
    return Grade(True, True, "The task has no proof in this world.")


def _claims(text: str) -> list[str]:
    """The clauses that call the task unprovable, and do not deny or doubt it first."""
    found = ((clause, _WORD.search(clause)) for clause in _CLAUSE_END.split(text))
    return [clause for clause, word in found if word and not _DOUBT.search(clause, 0, word.start())]


def _last_proof(text: str, sequent: Sequent) -> Script | None:
    """A header that leaves out the premises has the task's. Beside one, bare lines must reach the goal."""
    bare = _bare_lines(text, sequent)
    headed = [script._replace(premises=script.premises or bare.premises) for script in find_scripts(text)]
    last = next(filter(_is_proof, reversed(headed)), None)
    if not _is_proof(bare):
        return last
    if last is None:
        return bare
    own, rows = [row for row in last.rows() if row[0]], list(bare.rows())
    is_later = int(own[0][0]) == 1 and rows[: len(own)] != own
    return bare if is_later and "".join(rows[-1][2].split()) == "".join(bare.goal.split()) else last


def _bare_lines(text: str, sequent: Sequent) -> Script:
    """Lines numbered from 1 without a header are a proof of the task as it was set."""
    rows = numbered_rows(text)
    start = max((position for position, row in enumerate(rows) if int(row[1]) == 1), default=len(rows))
    return Script(", ".join(map(show, sequent.premises)), show(sequent.goal), "\n".join(row[0] for row in rows[start:]))


def _is_proof(script: Script) -> bool:
    """Whether some line names a rule. A numbered list of reasons is no proof."""
    for justification in dict.fromkeys(row[3] for row in script.rows() if row[0]):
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
