"""Every way in which a world may differ from the rulebook. A change of order here would change the worlds."""

from offworld.worlds.aliencastle.catalogue import fire, people, production, work
from offworld.worlds.aliencastle.catalogue.kinds import Catalogue

CATALOGUE: Catalogue = (*production.KINDS, *people.KINDS, *fire.KINDS, *work.KINDS)
