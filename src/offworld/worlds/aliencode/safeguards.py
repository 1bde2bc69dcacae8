"""What keeps a player from scoring without discovering, where the rules come from the catalogue."""

from typing import NamedTuple

from offworld.worlds.aliencode.language.limits import PROBE_UNITS


class Safeguards(NamedTuple):
    """`probe_calls` is the most operations, besides EMIT, that a probe may run.

    With `bound_answers`, each function is held to `tasks.bounds`. With `certified`, no other seed is played.
    """

    probe_calls: int | None = None
    bound_answers: bool = False
    certified: bool = False


UNGUARDED = Safeguards()
# A probe can print as many results as it can work out, so packing them into one value gains nothing.
GUARDED = Safeguards(probe_calls=PROBE_UNITS, bound_answers=True, certified=True)
