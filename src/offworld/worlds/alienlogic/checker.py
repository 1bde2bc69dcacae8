"""A world's verdict on a proof: the manual's, and then its patches'."""

from typing import NamedTuple

from offworld.worlds.alienlogic.calculus.formulas import Sequent
from offworld.worlds.alienlogic.calculus.lines import Line
from offworld.worlds.alienlogic.calculus.mistakes import MAX_LINES, Mistake
from offworld.worlds.alienlogic.calculus.reader import Script, only_script
from offworld.worlds.alienlogic.calculus.textbook import Refusal, read
from offworld.worlds.alienlogic.patches.rules import Rules


class Verdict(NamedTuple):
    """`refusals` has each patch's refusal of each of the `lines` that were checked, and then the `mistake`, if any.

    The reason of a patch's refusal states the patch, so it is for the operator alone.
    """

    refusals: list[Refusal]
    mistake: Refusal | None
    sequent: Sequent | None
    lines: list[Line]

    @property
    def accepted(self) -> bool:
        return not self.refusals

    @property
    def line(self) -> int | None:
        return self.refusals[0].line if self.refusals else None

    @property
    def code(self) -> str | None:
        return self.refusals[0].code if self.refusals else None


def check_script(script: Script, rules: Rules, most_lines: int = MAX_LINES) -> Verdict:
    sequent, lines, mistake = read(script, most_lines)
    refusals = [Refusal(line.number, rules.codes[patch.id], patch.description) for line, patch in rules.breaches(lines)]
    if mistake:
        refusals.append(mistake)
    return Verdict(refusals, mistake, sequent, lines)


def check_text(text: str, rules: Rules, most_lines: int = MAX_LINES) -> Verdict:
    try:
        script = only_script(text)
    except Mistake as mistake:
        refusal = Refusal(None, mistake.code, mistake.reason)
        return Verdict([refusal], refusal, None, [])
    return check_script(script, rules, most_lines)
