"""AlienLogic: first-order natural deduction, with hidden conditions on its rules."""

from offworld.worlds.alienlogic.api import check, prove
from offworld.worlds.alienlogic.subject import SUBJECT

__all__ = ["SUBJECT", "check", "prove"]
