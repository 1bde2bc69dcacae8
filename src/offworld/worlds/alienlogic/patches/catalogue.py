"""Every kind of patch that a generated world can have, and the named worlds."""

from offworld.worlds.alienlogic.patches import boxes, citations, conclusions, cuts, places, sources
from offworld.worlds.alienlogic.patches.patch import Kind
from offworld.worlds.alienlogic.patches.rules import STANDARD, Rules

CATALOGUE: tuple[Kind, ...] = (
    *citations.KINDS,
    *sources.KINDS,
    *places.KINDS,
    *boxes.KINDS,
    *conclusions.KINDS,
    *cuts.KINDS,
)
PATCHES = {patch.id: patch for kind in CATALOGUE for patch in kind.patches}

_DEMO = {"rule-off:AND_E2": "K308", "major-first:IMPL_E": "K571", "top-only:BOT_E": "K146"}
NAMED = {"standard": STANDARD, "demo": Rules((PATCHES[patch_id] for patch_id in _DEMO), _DEMO)}
