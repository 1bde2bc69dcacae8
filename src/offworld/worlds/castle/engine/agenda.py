"""What a colony does between its player's decisions."""

from dataclasses import dataclass, field

from offworld.worlds.castle.basics.goods import Goods, Resource
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine.moves import Queued
from offworld.worlds.castle.engine.records import Past


@dataclass(slots=True, eq=False)
class Agenda:
    """The standing orders and the queue, and when the player is next asked.

    It is asked on turn `until`, or sooner when there are `alerts` or, with `until_done`, when the queue is empty.
    `short_on` is the last turn of a shortage.
    `unread` holds the turns since it was last asked. `staffing` lists the kinds of job that are not paused.
    `held_up_by` says why the queue had to wait last turn, if it did.
    """

    staffing: tuple[Kind, ...]
    douse: bool = False
    repair: bool = False
    gather: Resource | None = None
    keep: Goods = field(default_factory=dict)
    quiet: bool = False
    queue: list[Queued] = field(default_factory=list)
    held_up_by: str = ""
    until: int = 0
    until_done: bool = False
    is_asked: bool = True
    short_on: int = 0
    alerts: list[str] = field(default_factory=list)
    unread: list[Past] = field(default_factory=list)
