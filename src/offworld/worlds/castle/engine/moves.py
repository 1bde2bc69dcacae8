"""The actions that a colony can order. Field names are those of the `act` tool."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from offworld.worlds.castle.basics.goods import Goods, tidy
from offworld.worlds.castle.basics.kinds import Kind

Operation = Literal["contact", "declare_war", "alliance", "peace"]
Policy = Literal["rationing", "military_posture"]
Setting = Literal["normal", "tight", "peaceful", "defensive", "expansionist"]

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
    structure: Kind
    x: int
    y: int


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
    claim: Goods = {}

    def __post_init__(self) -> None:
        self.claim = tidy(self.claim)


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
)
Move = Sequence[Action]


def kind_of(action: Action | type[Action]) -> str:
    return str(action.__struct_config__.tag)
