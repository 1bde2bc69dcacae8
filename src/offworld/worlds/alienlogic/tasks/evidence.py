"""Settles a draft in a world: by a proof, by a countermodel, or not at all."""

from offworld.worlds.alienlogic.calculus.formulas import Sequent
from offworld.worlds.alienlogic.calculus.lines import Line
from offworld.worlds.alienlogic.countermodels.model import Countermodel
from offworld.worlds.alienlogic.countermodels.search import find_countermodel
from offworld.worlds.alienlogic.countermodels.verify import flaw
from offworld.worlds.alienlogic.patches.patch import Patch
from offworld.worlds.alienlogic.patches.rules import Rules
from offworld.worlds.alienlogic.prover.search import BRIEF, find_lines
from offworld.worlds.alienlogic.prover.writer import lay_out
from offworld.worlds.alienlogic.tasks.drafts import Draft

# Longer proofs would test stamina more than knowledge of the rules.
LONGEST_REFERENCE = 45


def reference_lines(draft: Draft, rules: Rules) -> list[Line] | None:
    if any(patch.is_cut for patch in rules.in_the_way(draft.textbook)):
        lines = find_lines(draft.sequent, rules, BRIEF // 4)
    else:
        lines = lay_out(draft.sequent.premises, draft.term, rules, 500)
    return lines if lines and len(lines) <= LONGEST_REFERENCE else None


def verified_countermodel(sequent: Sequent, rules: Rules) -> Countermodel | None:
    model = find_countermodel(sequent, rules)
    return model if model and flaw(model, sequent, rules) is None else None


def cuts_relied_on(model: Countermodel, sequent: Sequent, rules: Rules) -> tuple[Patch, ...]:
    needed = Rules(rules.cuts)
    for cut in rules.cuts:
        if flaw(model, sequent, fewer := needed.minus(cut)) is None:
            needed = fewer
    return needed.patches
