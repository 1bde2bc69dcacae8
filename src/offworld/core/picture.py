"""What a world provides so that a person can look at it."""

import re
from collections.abc import Callable, Sequence
from typing import Any, Protocol, runtime_checkable

Picture = dict[str, Any]
# Patterns, each with what takes its place. They apply in order.
Rewording = Sequence[tuple[str, str]]


@runtime_checkable
class Pictured(Protocol):
    """An episode with drawing data. A picture is a JSON object whose `kind` names the page that draws it."""

    @property
    def moment(self) -> int:
        """The frame of a replay that the episode has reached, from 0. It never falls."""

    def picture(self, seat: str) -> Picture:
        """Drawn from the seat's view, and from nothing else."""

    def controls(self, seat: str) -> Picture:
        """What the seat can do now. It too comes from the view alone. Its `move` names the move that is due."""

    def whole_picture(self) -> Picture:
        """For the operator: it holds what no player may know."""


@runtime_checkable
class RunsAhead(Protocol):
    """A pictured episode in which one move may pass several moments, since nobody is asked in between."""

    def before_each_moment(self, look: Callable[[], None]) -> None:
        """From now on it calls `look` whenever it is about to leave a moment. `look` may only read the episode."""


@runtime_checkable
class Reworded(Protocol):
    """An episode whose texts speak of tools, which a person does not call."""

    @property
    def for_people(self) -> Rewording: ...


@runtime_checkable
class Marked(Protocol):
    """An episode that shows a person how its exam went."""

    def marks(self, seat: str, in_full: bool) -> Picture | None:
        """Of a seat that is done. Only marks `in_full` tell anything of a hidden rule or of a task's answer."""


def reworded(episode: object, text: str) -> str:
    for pattern, replacement in episode.for_people if isinstance(episode, Reworded) else ():
        text = re.sub(pattern, replacement, text)
    return text
