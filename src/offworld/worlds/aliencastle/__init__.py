"""Alien Castle: Castle with a rulebook that is partly wrong."""

from msgspec.structs import asdict, replace

from offworld.core.errors import UsageError
from offworld.core.variants import variant_name
from offworld.worlds import castle
from offworld.worlds.aliencastle.catalogue import CATALOGUE
from offworld.worlds.aliencastle.catalogue.kinds import Catalogue
from offworld.worlds.aliencastle.exam import questions
from offworld.worlds.aliencastle.generated import topics
from offworld.worlds.aliencastle.generated.rulebooks import DEFAULT_LEVEL, RULEBOOKS
from offworld.worlds.aliencastle.options import END, MIDDLE, START, ExamPlan
from offworld.worlds.aliencastle.world import AlienCastle, Version

V1 = Version(
    **asdict(replace(castle.V1, id="aliencastle-v1")),
    exam=ExamPlan(questions.QUESTIONS, (START, MIDDLE, END)),
    catalogue=CATALOGUE,
)
V2 = Version(
    **asdict(replace(castle.V2, id="aliencastle-v2", rules=RULEBOOKS[DEFAULT_LEVEL].rules, levels=RULEBOOKS)),
    exam=ExamPlan(topics.QUESTIONS, (END,), sheet=10, report_last=True, tells_score=True),
    generated=True,
)

# The oldest first.
VERSIONS = (AlienCastle(V1), AlienCastle(V2))
WORLD = VERSIONS[-1]


def variant(world_id: str, *, base: str, kinds: Catalogue) -> AlienCastle:
    """The version `base` with kinds of change from another package."""
    bases = {each.id: each.version for each in VERSIONS}
    catalogue = (*bases[base].catalogue, *kinds) if base in bases else kinds
    variant_name(world_id, base, bases, (kind.id for kind in catalogue))
    if bases[base].generated:
        raise UsageError(f"{base} generates its rules, and has no catalogue to add to. Build {world_id} on {V1.id}.")
    return AlienCastle(replace(bases[base], id=world_id, catalogue=catalogue))
