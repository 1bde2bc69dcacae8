"""What a run tells its caller while it plays."""

from collections.abc import Callable
from typing import NamedTuple

from offworld.players.invitation import Invitation


class Progress(NamedTuple):
    """`stage` is "episodes", and then "references" while the episodes behind skill are played.

    `message` is for a person: a fault, a duel's latest seed, or how to take the outside seat of `invitation`.
    """

    stage: str
    finished: int
    total: int
    requests: int
    dollars: float
    message: str | None = None
    invitation: Invitation | None = None


OnProgress = Callable[[Progress], None]
