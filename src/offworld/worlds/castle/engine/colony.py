"""One colony."""

from dataclasses import dataclass, field

from offworld.worlds.castle.basics.goods import SUPPLIES, Goods, Resource, Stock
from offworld.worlds.castle.engine.agenda import Agenda
from offworld.worlds.castle.engine.crew import Crew
from offworld.worlds.castle.engine.estate import Estate
from offworld.worlds.castle.engine.land import Chart
from offworld.worlds.castle.engine.moves import SETTINGS, Claim, Policy, Setting
from offworld.worlds.castle.engine.pacts import Affairs
from offworld.worlds.castle.engine.records import (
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
    Threat,
)

# A deal, raid or betrayal this soon after a message to the same rival counts as having followed it.
_TALK_TURNS = 5


@dataclass(slots=True, eq=False)
class Colony:
    """Offers and proposals are numbered by their recipient, so an id tells nobody about others' dealings.

    `fires` maps each turn on which one breaks out to the lot that picks the structure.
    `raided_on` is the last turn on which any raiders arrived, or 0.
    `glimpsed` holds the cells that its workers and parties pass this turn. `unseen_changes` holds those where the
    land has changed since it last looked, which it must never be told. `barred` is its rivals' home land.
    `knack` is how much more or less its extractors make, `growth` its progress toward the next birth, and `unpaid` the
    goods of last turn's upkeep that it lacked. `shown` is what a claim of this turn is held against.
    """

    id: str
    home: int
    fires: dict[int, int]
    stock: Stock
    folk: Folk
    rivals: dict[str, Rival]
    agenda: Agenda
    knack: Goods
    estate: Estate = field(default_factory=Estate)
    crew: Crew = field(default_factory=Crew)
    chart: Chart = field(default_factory=Chart)
    raided_on: int = 0
    glimpsed: int = 0
    unseen_changes: int = 0
    policies: dict[Policy, Setting] = field(default_factory=lambda: {name: SETTINGS[name][0] for name in SETTINGS})
    policies_free_on: dict[Policy, int] = field(default_factory=lambda: dict.fromkeys(SETTINGS, 0))
    parties: list[Party] = field(default_factory=list)
    allies: list[str] = field(default_factory=list)
    offers: dict[str, Offer] = field(default_factory=dict)
    offers_numbered: int = 0
    offers_out: list[Offer] = field(default_factory=list)
    proposals: dict[str, Proposal] = field(default_factory=dict)
    proposals_numbered: int = 0
    proposals_out: list[Proposal] = field(default_factory=list)
    inbox: list[Letter] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    ledger: list[Entry] = field(default_factory=list)
    news: list[News] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)
    barred: int = 0
    growth: int = 0
    unpaid: tuple[Resource, ...] = ()
    threats: tuple[Threat, ...] = ()
    affairs: Affairs = field(default_factory=Affairs)
    shown: Claim = field(default_factory=dict)

    def gain(self, source: Source, goods: Goods) -> Goods:
        """Stores as much as there is room for, and returns that."""
        stock, store, kept = self.stock, self.estate.store, dict(goods)
        for resource, amount in goods.items():
            if resource in SUPPLIES and stock[resource] + amount > store:
                kept[resource] = max(0, store - stock[resource])
            stock[resource] += kept[resource]
        self.ledger.append((source, kept, 1))
        return kept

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

    def opening_stock(self) -> Stock:
        """While a turn resolves, the stock that the colony was shown when it chose."""
        shown = self.stock.copy()
        for _, goods, sign in self.ledger:
            for resource, amount in goods.items():
                shown[resource] -= sign * amount
        return shown

    def just_wrote_to(self, rival: str, turn: int) -> bool:
        written_on = self.rivals[rival].written_to_on
        return written_on > 0 and turn - written_on <= _TALK_TURNS
