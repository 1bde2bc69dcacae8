"""A task's statement, and the grade of an answer to it."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from offworld.exploration.forms import Field, Form
from offworld.exploration.lab import Grade
from offworld.exploration.reading import SEVERAL, Unreadable, hedges, undress, unfenced
from offworld.worlds.alienlogic.calculus.formulas import Sequent
from offworld.worlds.alienlogic.calculus.infix import respelled, without_latex
from offworld.worlds.alienlogic.calculus.mistakes import MAX_LINES, Mistake, quoted
from offworld.worlds.alienlogic.calculus.names import parse_justification
from offworld.worlds.alienlogic.calculus.notation import header, parse_formula, parse_premises, show
from offworld.worlds.alienlogic.calculus.reader import Row, Script, find_scripts, numbered_rows
from offworld.worlds.alienlogic.checker import check_script
from offworld.worlds.alienlogic.patches.rules import Rules

UNPROVABLE = "UNPROVABLE"
FORM = Form([Field("code", "Proof")], instead=(f"{UNPROVABLE}: no proof exists", UNPROVABLE))

_BOTH = f"The answer holds both a proof and {UNPROVABLE}."
_BARS = str.maketrans("│┃", "||")
_WORD = re.compile(r"(?<![a-z])unprovable(?![a-z])", re.IGNORECASE)
_CLAUSE_END = re.compile(
    r"[.,;:!\n]|\b(?:so|hence|therefore|thus|but|because)\b"
    # A dash sets off a verdict, unless it only follows a denial.
    r"|(?<!not)(?<!n't)(?<!never)(?<![ -]) ?--? ?(?=unprovable[.!]?[ \t]*+$)",
    re.IGNORECASE | re.MULTILINE,
)
_DISMISSED = re.compile(r"unprovable\? {1,2}(?:no|nope)(?=[.,!:]| -|[ \t]*+$)", re.IGNORECASE | re.MULTILINE)
_BOTH_WORDS = re.compile(
    r"(?<![a-z])(?:provable\W{0,3}(?:\bor\b|/)[\w\s']{0,16}unprovable"
    r"|unprovable\W{0,3}(?:\bor\b|/)[\w\s']{0,16}(?<![a-z])(?<!not )provable)"
    r"|^[^\w\n]*+(?:(?:or|else|maybe|perhaps|alternatively)[^\w\n]++){0,3}+provable[^\w\n?]*+$",
    re.IGNORECASE | re.MULTILINE,
)
_ROW_NUMBER = re.compile(r"^([ \t]*+)(?:[-*] )?(?:\(([0-9]{1,9})\)|([0-9]{1,9})\.)(?=.*\[)", re.MULTILINE)
_OPENING_EMPHASIS = re.compile(r"^([ \t]*+)[*_]{1,3}+(?=\(?[0-9]{1,9}\b.*\[)", re.MULTILINE)
_FLOURISH = r"(?:[ \t.,;:!*_∎□■◻✓✔✅\ufe0f]|q\.?e\.?d\b|\\(?:qed|(?:black)?square|checkmark)\b)"
_AFTER_RULE = re.compile(rf"\]{_FLOURISH}*+(end{_FLOURISH}*+)?$", re.IGNORECASE | re.MULTILINE)
_END = re.compile(r"[\W_]*+end(?:[ _]?proof)?[\W_]*+", re.IGNORECASE)
_NUMBERED = re.compile(
    rf"[^\w#/]{{0,40}}+(?:step |line )?([0-9]{{1,9}})(?:[.):](?![0-9])|(?= .*\[))(?!{_FLOURISH}*+$)", re.IGNORECASE
)
_CODE_SPAN = re.compile(r"(?<!`)`(?!`)")
_DOUBT = re.compile(r"\b(?:not|cannot|never|whether|than|instead|unless|looked|seemed)\b|n['\u2019]t\b", re.IGNORECASE)
_ALONE = re.compile(r"[\W_]*+unprovable[\W_]*+", re.IGNORECASE)


def statement(sequent: Sequent, most_lines: int | None = None) -> str:
    limit = f", of at most {most_lines} numbered lines" if most_lines else ""
    return (
        f"Prove the goal from the premises, under the true rules.\n\n{header(sequent)}\n\n"
        f"Answer with one proof, from PROOF to END{limit}. If the true rules allow no proof, answer with the word "
        f"{UNPROVABLE} and no proof. An answer that holds both is wrong. Of several proofs, only the last is read."
    )


class _Said(NamedTuple):
    """The last proof, in the manual's spelling as far as it has one, and the clauses that call the task unprovable."""

    script: Script | None
    claims: list[str]
    as_written: bool

    @property
    def holds_both(self) -> bool:
        """Beside a proof, the word is an answer if it is in capitals or stands alone. Otherwise it is just prose."""
        return bool(self.script) and any(UNPROVABLE in claim or _ALONE.fullmatch(claim) for claim in self.claims)


def read(sequent: Sequent, answer: str, most_lines: int | None = None) -> bool:
    """Whether the answer is plain. Raises `Unreadable`. It looks at spelling and length, and checks no inference."""
    said = _said(sequent, answer, most_lines)
    if said.holds_both:
        raise Unreadable(_BOTH)
    bare = unfenced(answer).strip()
    if not said.script:
        return bare == UNPROVABLE
    _check_spelling(said.script)
    script = said.script
    whole = f"PROOF\n{f'premises: {script.premises}'.rstrip()}\ngoal: {script.goal}{script.body}\nEND"
    return said.as_written and bare == whole


def grade(sequent: Sequent, provable: bool, rules: Rules, answer: str, most_lines: int | None = None) -> Grade:
    try:
        said = _said(sequent, answer, most_lines)
    except Unreadable as problem:
        return Grade(False, False, str(problem))
    if said.holds_both:
        return Grade(False, True, _BOTH)
    if said.script:
        return _grade_proof(said.script, sequent, provable, rules)
    if provable:
        return Grade(False, True, f"The answer is {UNPROVABLE}, but the task has a proof.")
    return Grade(True, True, "The task has no proof in this world.")


def _said(sequent: Sequent, text: str, most_lines: int | None) -> _Said:
    answer = undress(text)
    text = _tidied(answer.text)
    written, claims = _last_proof(text, sequent), _claims(text)
    if not (written or claims):
        raise Unreadable(f"The answer holds neither a proof nor {UNPROVABLE}.")
    if answer.enclosed:
        proofs = {proof for part in answer.stated if (proof := _last_proof(_tidied(part), sequent))}
        if len(proofs) > 1 or (proofs and _last_proof(_tidied(answer.aside), sequent) and hedges(answer.aside)):
            raise Unreadable(SEVERAL)
        written = proofs.pop() if proofs else written
    if not written and _BOTH_WORDS.search(text):
        raise Unreadable(SEVERAL)
    if written and most_lines and (count := sum(bool(row[0]) for row in written.rows())) > most_lines:
        raise Unreadable(f"The proof has {count:,} lines, and this task allows {most_lines}.")
    script = written and _in_manual_spelling(written)
    return _Said(script, claims, script == written)


def _tidied(text: str) -> str:
    text = _OPENING_EMPHASIS.sub(r"\1", _CODE_SPAN.sub("", without_latex(text)))
    text = _ROW_NUMBER.sub(lambda row: f"{row[1]}{row[2] or row[3]}.", text)
    text = _AFTER_RULE.sub(lambda after: "]\nEND" if after[1] else "]", text)
    return text.translate(_BARS)


def _claims(text: str) -> list[str]:
    """The clauses that call the task unprovable, and do not deny or doubt it first, or ask it and say no."""
    found = ((clause, _WORD.search(clause)) for clause in _CLAUSE_END.split(_DISMISSED.sub("", text)))
    return [clause for clause, word in found if word and not _DOUBT.search(clause, 0, word.start())]


def _in_manual_spelling(script: Script) -> Script:
    rows = list(islice(script.rows(), MAX_LINES + 1))
    spelled = [(number, bars, _spelled(text), *rest) for number, bars, text, *rest in rows]
    body = script.body
    if spelled != rows:
        body = "\n".join(stray or f"{number}. {bars}{text} [{rule}]" for number, bars, text, rule, stray in spelled)
    return Script(_spelled(script.premises), _spelled(script.goal), body)


def _spelled(text: str) -> str:
    """A text that the manual's notation reads, or that no notation reads, stays as it is."""
    try:
        parse_premises(text)
    except Mistake as mistake:
        if mistake.code == "SYNTAX":
            with suppress(Mistake):
                return respelled(text)
    return text


def _check_spelling(script: Script) -> None:
    try:
        _check_formulas(script.premises, parse_premises)
        _check_formulas(script.goal.strip(), parse_formula)
        for row in islice(script.rows(), MAX_LINES):
            _check_row(row)
    except Mistake as mistake:
        raise Unreadable(mistake.reason) from None


def _check_row(row: Row) -> None:
    _, _, text, justification, stray = row
    if stray:
        raise Mistake("SYNTAX", f"Expected `NUMBER. FORMULA [RULE CITATIONS]` but found {quoted(stray)}.")
    _check_formulas(text.rstrip(), parse_formula)
    try:
        parse_justification(justification)
    except Mistake as mistake:
        # Too few citations are read well enough, and are wrong.
        if mistake.code != "CITATIONS":
            raise


def _check_formulas(text: str, parse: Callable[[str], object]) -> None:
    try:
        parse(text)
    except Mistake as mistake:
        if mistake.code == "SYNTAX":
            respelled(text)
        raise


def _last_proof(text: str, sequent: Sequent) -> Script | None:
    """A header that leaves out the premises has the task's. Beside one, bare lines must reach the goal."""
    bare = _bare_lines(text, sequent)
    headed = [script._replace(premises=script.premises or bare.premises) for script in find_scripts(text)]
    last = next(filter(_is_proof, reversed(headed)), None)
    if not _is_proof(bare):
        return last
    if last is None:
        return bare
    own, rows = ([row for row in script.rows() if row[0]] for script in (last, bare))
    # A proof without END stops at its last readable row, and an earlier proof must not stand in for a later one.
    if {row for row in bare.rows() if row[4]} - set(last.rows()):
        return bare
    is_later = int(own[0][0]) == 1 and rows[: len(own)] != own
    return bare if is_later and "".join(_spelled(rows[-1][2]).split()) == "".join(bare.goal.split()) else last


def _bare_lines(text: str, sequent: Sequent) -> Script:
    """Lines numbered from 1 without a header are a proof of the task as it was set."""
    rows = numbered_rows(text)
    start = max((position for position, row in enumerate(rows) if int(row[1]) == 1), default=len(rows))
    body = "\n".join(_proof_lines(text[rows[start].start() :])) if rows[start:] else ""
    return Script(", ".join(map(show, sequent.premises)), show(sequent.goal), body)


def _proof_lines(text: str) -> Iterator[str]:
    """The rows, and the numbered lines among or after them that cannot be read. Prose and its lists are left out."""
    reached, is_open = 0, True
    aside: tuple[int, str] | None = None
    for line in text.split("\n"):
        if rows := numbered_rows(line):
            number = int(rows[0][1])
            if aside and aside[0] == number - 1:
                yield aside[1]
            reached, is_open, aside = number, True, None
            yield line
        elif numbered := _NUMBERED.match(line):
            number = int(numbered[1])
            if is_open and number > reached:
                yield line
            else:
                is_open, aside = False, (number, line)
        elif _END.fullmatch(line):
            is_open = False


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
    readable = not (verdict.mistake and verdict.mistake.code == "SYNTAX")
    return Grade(False, readable, f"The proof is refused: {verdict.refusals[0]}{hopeless}")
