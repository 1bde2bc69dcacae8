"""Searches Castle's rules for cheap ways to win, and for mechanics that are not worth using."""

from msgspec.structs import replace

from offworld.core.audit import Inquiry
from offworld.worlds.castle.audit import ablation
from offworld.worlds.castle.audit.dominance import rank_fixed_strategies, seek_dominance
from offworld.worlds.castle.audit.early_wins import HASTY_GOVERNORS, seek_early_wins
from offworld.worlds.castle.audit.exploits import seek_exploits
from offworld.worlds.castle.audit.loops import seek_loops
from offworld.worlds.castle.audit.trials import Lab


def audit(lab: Lab) -> list[Inquiry]:
    """Rules with standing orders are played by governors."""
    if lab.game.rules.queueing:
        return _audit_governors(lab)
    early, quickest = seek_early_wins(lab)
    return [early, seek_loops(lab), seek_dominance(lab, quickest), ablation.weigh_mechanics(lab, ablation.EXPERIMENTS)]


def _audit_governors(lab: Lab) -> list[Inquiry]:
    rules, notes = lab.game.rules, []
    if rules.rivals and rules.rivals.search:
        lab = lab._replace(game=lab.game._replace(rules=replace(rules, rivals=replace(rules.rivals, search=0))))
        told = "Rivals do not search ahead in the audit, since its thousands of matches would then take hours."
        notes.append(Inquiry("Rivals", told, {"rivals_search": False}, []))
    return [
        seek_early_wins(lab, HASTY_GOVERNORS)[0],
        seek_loops(lab),
        seek_exploits(lab),
        rank_fixed_strategies(lab),
        ablation.weigh_mechanics(lab, ablation.GOVERNORS_EXPERIMENTS),
        *notes,
    ]
