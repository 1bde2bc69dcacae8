"""What a person reads in place of Alien Castle's words about tools."""

from offworld.core.picture import Rewording
from offworld.exploration.wording import REFUSALS
from offworld.worlds.castle.browser import wording as castle

FOR_PEOPLE: Rewording = [
    (r"The last page of `rules`", "The end of the rulebook"),
    (r" Hand in each task with `answer`\.", ""),
    (r"`notebook`", "The notebook"),
    (r"An observation states", "The page states"),
    (r"Observations give a line", "The notebook has a line"),
    (r"\nObservations give the deposits.*", ""),
    *REFUSALS,
    *castle.FOR_PEOPLE,
]
