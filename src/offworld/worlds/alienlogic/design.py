"""What differs between the editions of the game on the catalogue's patches, as a row of values."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from offworld.core.streams import Stream
from offworld.worlds.alienlogic.patches.rules import Rules
from offworld.worlds.alienlogic.tasks.pool import Pool
from offworld.worlds.alienlogic.tasks.problem import BANDS, FEWEST_VALID_UNPROVABLE, Problem
from offworld.worlds.alienlogic.tasks.selection import select

# The patches are always fitted to this many drafts.
SAMPLE = 360


class Design(NamedTuple):
    """`select` picks the tasks from so many `drafts`, and `bands` has the fewest and the most tasks of each band.

    In a `guarded` exam, proofs have a limit of lines, no blanket way round solves a task, and goals have twins.
    """

    drafts: int
    select: Callable[[Pool, Rules, Stream], list[Problem]]
    bands: Mapping[str, tuple[int, int]]
    fewest_valid_unprovable: int
    guarded: bool
    stops_at_refusal: bool


VERSION_1 = Design(
    drafts=SAMPLE,
    select=select,
    bands={band: (count, count) for band, count in BANDS.items()},
    fewest_valid_unprovable=FEWEST_VALID_UNPROVABLE,
    guarded=False,
    stops_at_refusal=False,
)
