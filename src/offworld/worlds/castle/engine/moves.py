"""The actions that a colony can order. Field names are those of the `act` tool."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import force_setattr

from offworld.worlds.castle.basics.goods import Goods, Resource, tidy
from offworld.worlds.castle.basics.kinds import Kind

Operation = Literal["contact", "declare_war", "alliance", "peace"]
Policy = Literal["rationing", "military_posture"]
Setting = Literal["normal", "tight", "peaceful", "defensive", "expansionist"]
Force = Literal["people", "attack", "defence"]
Claim = Mapping[Resource | Force, int]
Duty = Literal["deliver", "supply", "no_raid", "join_raid"]

# Every number in an action is nearer to zero than this.
LARGEST_NUMBER = 10**15

# The first setting of each policy is the one that a colony starts with.
SETTINGS: dict[Policy, tuple[Setting, ...]] = {
    "rationing": ("normal", "tight"),
    "military_posture": ("peaceful", "defensive", "expansionist"),
}


class _Action(Struct, tag_field="kind", omit_defaults=True, gc=False):
    pass


class Wait(_Action, tag="wait"):
    pass


class Gather(_Action, tag="gather"):
    x: int
    y: int


class Build(_Action, tag="build"):
    """Without a cell, it goes on the usual site for its kind."""

    structure: Kind
    x: int | None = None
    y: int | None = None

    def cell(self, size: int) -> int:
        """For an order that names one."""
        assert self.x is not None and self.y is not None
        return self.y * size + self.x


class Scout(_Action, tag="scout"):
    x: int
    y: int


class Extinguish(_Action, tag="extinguish"):
    structure_id: str


class Repair(_Action, tag="repair"):
    structure_id: str


class Demolish(_Action, tag="demolish"):
    structure_id: str


class Message(_Action, tag="message"):
    target_colony_id: str
    text: str
    claim: Claim = {}


class Diplomacy(_Action, tag="diplomacy"):
    target_colony_id: str
    operation: Operation
    message: str = ""


class DiplomacyRespond(_Action, tag="diplomacy_respond"):
    proposal_id: str
    accept: bool


class TradeOffer(_Action, tag="trade_offer"):
    target_colony_id: str
    give: Goods = {}
    receive: Goods = {}
    message: str = ""

    def __post_init__(self) -> None:
        self.give = tidy(self.give)
        self.receive = tidy(self.receive)


class TradeRespond(_Action, tag="trade_respond"):
    offer_id: str
    accept: bool


class Raid(_Action, tag="raid"):
    target_colony_id: str


class SetPolicy(_Action, tag="set_policy"):
    policy: Policy
    value: Setting


class SetJobs(_Action, tag="set_jobs"):
    first: Sequence[Kind] = ()
    paused: Sequence[Kind] = ()


class Term(Struct, omit_defaults=True, gc=False):
    """One promise, `by` the proposer or by the other. A delivery with no `turn` is due at once."""

    by: Literal["me", "them"]
    duty: Duty
    turn: int = 0
    goods: Goods = {}
    against: str = ""

    def __post_init__(self) -> None:
        self.goods = tidy(self.goods)


class PactOffer(_Action, tag="pact_offer"):
    target_colony_id: str
    terms: Sequence[Term]
    message: str = ""


class PactRespond(_Action, tag="pact_respond"):
    pact_id: str
    accept: bool


class BreakPact(_Action, tag="break_pact"):
    pact_id: str


Queueable = Build | Scout | Demolish | Raid | SetPolicy | SetJobs


class Queued(Struct, frozen=True, omit_defaults=True, gc=False):
    action: Queueable
    from_turn: int = 0


class Standing(Struct, frozen=True, omit_defaults=True, gc=False):
    """Changes to the standing orders. None leaves one as it is."""

    douse: bool | None = None
    repair: bool | None = None
    gather: Resource | Literal["nothing"] | None = None
    keep: Goods | None = None
    quiet: bool | None = None

    def __post_init__(self) -> None:
        # Here and not where a move is read, so that a bot's move encodes alike when it is played and replayed.
        if self.keep:
            force_setattr(self, "keep", tidy(self.keep))


class Orders(_Action, tag="orders"):
    """All of a call that is not its `actions`. A move holds at most one, at its end."""

    queue: Sequence[Queued] | None = None
    until: int = 0
    standing: Standing | None = None


Action = (
    Wait
    | Gather
    | Build
    | Scout
    | Extinguish
    | Repair
    | Demolish
    | Message
    | Diplomacy
    | DiplomacyRespond
    | TradeOffer
    | TradeRespond
    | Raid
    | SetPolicy
    | SetJobs
    | PactOffer
    | PactRespond
    | BreakPact
    | Orders
)
Move = Sequence[Action]


def kind_of(action: Action | type[Action]) -> str:
    return str(action.__struct_config__.tag)
