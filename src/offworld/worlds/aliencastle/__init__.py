"""Alien Castle: Castle with a rulebook that is partly wrong."""

from msgspec.structs import asdict, replace

from offworld.core.variants import variant_name
from offworld.worlds import castle
from offworld.worlds.aliencastle.catalogue import CATALOGUE
from offworld.worlds.aliencastle.catalogue.kinds import Catalogue
from offworld.worlds.aliencastle.world import AlienCastle, Version

V1 = Version(**asdict(replace(castle.V1, id="aliencastle-v1")), catalogue=CATALOGUE)

# The oldest first.
VERSIONS = (AlienCastle(V1),)
WORLD = VERSIONS[-1]


def variant(world_id: str, *, base: str, kinds: Catalogue) -> AlienCastle:
    """The version `base` with kinds of change from another package."""
    bases = {each.id: each.version for each in VERSIONS}
    catalogue = (*bases[base].catalogue, *kinds) if base in bases else kinds
    variant_name(world_id, base, bases, (kind.id for kind in catalogue))
    return AlienCastle(replace(bases[base], id=world_id, catalogue=catalogue))
