"""A task with the evidence for its answer."""

from typing import NamedTuple

from offworld.worlds.alienlogic.calculus.formulas import Sequent
from offworld.worlds.alienlogic.countermodels.model import Countermodel
from offworld.worlds.alienlogic.patches.patch import Patch
from offworld.worlds.alienlogic.tasks.families import Family

# A provable task's band is the number of patches that refuse its textbook proof: none, one, two, or more.
PROVABLE_BANDS = {"sanity": 5, "single": 20, "double": 12, "hard": 8}
UNPROVABLE_BAND = "unprovable"
BANDS = {**PROVABLE_BANDS, UNPROVABLE_BAND: 25}
FEWEST_VALID_UNPROVABLE = 20
FEWEST_QUANTIFIED = 15


def band_of(patches_in_the_way: int) -> str:
    return list(PROVABLE_BANDS)[min(patches_in_the_way, 3)]


class Exercise(NamedTuple):
    """What a task's statement says: the sequent, and the most lines that a proof may have, if it sets a limit."""

    sequent: Sequent
    most_lines: int | None


class Problem(NamedTuple):
    """It has a `reference` proof or a `countermodel`, and a `textbook` proof unless it is a fallacy.

    `needs` are the patches that refuse the textbook proof, or the cuts that the countermodel relies on.
    """

    family: Family
    sequent: Sequent
    band: str
    needs: tuple[Patch, ...]
    textbook: str | None
    reference: str | None
    countermodel: Countermodel | None
    most_lines: int | None = None


def task_id(position: int) -> str:
    return f"t{position + 1:02}"
