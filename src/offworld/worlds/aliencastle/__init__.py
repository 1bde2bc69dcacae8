"""Alien Castle: Castle with a rulebook that is partly wrong."""

from offworld.core.variants import variant_name
from offworld.worlds.aliencastle.catalogue.kinds import Catalogue
from offworld.worlds.aliencastle.world import AlienCastle

WORLD = AlienCastle()


def variant(world_id: str, *, base: str, kinds: Catalogue) -> AlienCastle:
    """Alien Castle with kinds of change from another package."""
    catalogue = (*WORLD.catalogue, *kinds)
    variant_name(world_id, base, WORLD.id, (kind.id for kind in catalogue))
    return AlienCastle(world_id, catalogue)
