"""AlienLogic: first-order natural deduction, with hidden conditions on its rules."""

from offworld.exploration.world import AlienWorld
from offworld.worlds.alienlogic.api import check, prove
from offworld.worlds.alienlogic.subject import SUBJECT, variant

__all__ = ["SUBJECT", "VERSIONS", "WORLD", "check", "prove", "variant"]

WORLD = AlienWorld(SUBJECT)
VERSIONS = (WORLD,)
