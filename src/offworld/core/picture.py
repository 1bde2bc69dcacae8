"""What a world provides so that a person can look at it."""

from collections.abc import Callable
from typing import Any, Protocol, runtime_checkable

Picture = dict[str, Any]


@runtime_checkable
class Pictured(Protocol):
    """An episode with drawing data. A picture is a JSON object whose `kind` names the page that draws it."""

    @property
    def moment(self) -> int:
        """The frame of a replay that the episode has reached, from 0. It never falls."""

    def picture(self, seat: str) -> Picture:
        """Drawn from the seat's view, and from nothing else."""

    def controls(self, seat: str) -> Picture:
        """What the seat can do now. It too comes from the view alone."""

    def whole_picture(self) -> Picture:
        """For the operator: it holds what no player may know."""


@runtime_checkable
class RunsAhead(Protocol):
    """A pictured episode in which one move may pass several moments, since nobody is asked in between."""

    def before_each_moment(self, look: Callable[[], None]) -> None:
        """From now on it calls `look` whenever it is about to leave a moment. `look` may only read the episode."""
