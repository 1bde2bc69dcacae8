"""Alien Castle: Castle with a rulebook that is partly wrong."""

from offworld.core.variants import variant_name
from offworld.worlds.aliencastle.catalogue.kinds import Catalogue
from offworld.worlds.aliencastle.world import AlienCastle

WORLD = AlienCastle()
VERSIONS = (WORLD,)


def variant(world_id: str, *, base: str, kinds: Catalogue) -> AlienCastle:
    """Alien Castle with kinds of change from another package."""
    catalogue = (*WORLD.catalogue, *kinds)
    variant_name(world_id, base, [each.id for each in VERSIONS], (kind.id for kind in catalogue))
    return AlienCastle(world_id, catalogue)
