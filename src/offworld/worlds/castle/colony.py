"""One colony."""

from msgspec import Struct, field

from offworld.worlds.castle.crew import Crew
from offworld.worlds.castle.estate import Estate
from offworld.worlds.castle.goods import SUPPLIES, Goods, Stock
from offworld.worlds.castle.land import Chart
from offworld.worlds.castle.moves import SETTINGS, Policy, Setting
from offworld.worlds.castle.records import (
    Entry,
    Folk,
    Letter,
    News,
    Offer,
    Party,
    Proposal,
    Result,
    Rival,
    Source,
    Tally,
)

# A deal, raid or betrayal this soon after a message to the same rival counts as having followed it.
_TALK_TURNS = 5


class Colony(Struct, gc=False):
    """Offers and proposals are numbered by their recipient, so an id tells nobody about others' dealings.

    `fires` maps each turn on which one breaks out to the lot that picks the structure.
    `glimpsed` holds the cells that its workers and parties pass this turn. `unseen_changes` holds those where the
    land has changed since it last looked, which it must never be told.
    """

    id: str
    home: int
    fires: dict[int, int]
    stock: Stock
    folk: Folk
    rivals: dict[str, Rival]
    estate: Estate = field(default_factory=Estate)
    crew: Crew = field(default_factory=Crew)
    chart: Chart = field(default_factory=Chart)
    glimpsed: int = 0
    unseen_changes: int = 0
    policies: dict[Policy, Setting] = field(default_factory=lambda: {name: SETTINGS[name][0] for name in SETTINGS})
    policies_free_on: dict[Policy, int] = field(default_factory=lambda: dict.fromkeys(SETTINGS, 0))
    parties: list[Party] = []
    allies: list[str] = []
    offers: dict[str, Offer] = {}
    offers_numbered: int = 0
    offers_out: list[Offer] = []
    proposals: dict[str, Proposal] = {}
    proposals_numbered: int = 0
    proposals_out: list[Proposal] = []
    inbox: list[Letter] = []
    results: list[Result] = []
    ledger: list[Entry] = []
    news: list[News] = []
    tally: Tally = field(default_factory=Tally)

    def gain(self, source: Source, goods: Goods) -> Goods:
        """Stores as much as there is room for, and returns that."""
        stock, store = self.stock, self.estate.store
        for resource, amount in goods.items():
            if amount:
                if resource in SUPPLIES and stock[resource] + amount > store:
                    amount = store - stock[resource] if stock[resource] < store else 0
                    goods = {**goods, resource: amount}
                stock[resource] += amount
        self.ledger.append((source, goods, 1))
        return goods

    def lose(self, source: Source, goods: Goods) -> Goods:
        """Gives up as much as it has, and returns that."""
        stock = self.stock
        for resource, amount in goods.items():
            if stock[resource] < amount:
                goods = {**goods, resource: stock[resource]}
                stock[resource] = 0
            else:
                stock[resource] -= amount
        self.ledger.append((source, goods, -1))
        return goods

    def just_wrote_to(self, rival: str, turn: int) -> bool:
        written_on = self.rivals[rival].written_to_on
        return written_on > 0 and turn - written_on <= _TALK_TURNS
