"""Searches Castle's rules for cheap ways to win, and for mechanics that are not worth using."""

from offworld.core.audit import Inquiry
from offworld.worlds.castle.audit.ablation import weigh_mechanics
from offworld.worlds.castle.audit.dominance import seek_dominance
from offworld.worlds.castle.audit.early_wins import seek_early_wins
from offworld.worlds.castle.audit.loops import seek_loops
from offworld.worlds.castle.audit.trials import Lab


def audit(lab: Lab) -> list[Inquiry]:
    early, quickest = seek_early_wins(lab)
    return [early, seek_loops(lab), seek_dominance(lab, quickest), weigh_mechanics(lab)]
