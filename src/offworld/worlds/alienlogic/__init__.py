"""AlienLogic: first-order natural deduction, with hidden conditions on its rules."""

from offworld.worlds.alienlogic.api import check, prove
from offworld.worlds.alienlogic.subject import VERSIONS, variant

__all__ = ["VERSIONS", "WORLD", "check", "prove", "variant"]

WORLD = VERSIONS[-1]
