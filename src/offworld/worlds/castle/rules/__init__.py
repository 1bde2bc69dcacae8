"""Every number in the game, as one frozen value. The rulebook is rendered from it."""

from collections.abc import Mapping

from msgspec import Struct

from offworld.worlds.castle.basics.goods import Goods, Resource, Stock, percent_up
from offworld.worlds.castle.basics.kinds import Kind, Yield
from offworld.worlds.castle.quirks import MOST_OUTPUT, Place, Quirk


class Weather(Struct, frozen=True):
    """A spell of `length` turns comes once in each `period`. It `sickens` people on its first turn only."""

    name: str
    period: int
    length: int
    takes: Goods
    farm_percent: int = 100
    sickens: int = 0


class Scenario(Struct, frozen=True):
    """`density` is the percentage of cells with a deposit, and `richness` scales deposits, also in percent."""

    biome: str
    size: int
    turns: int
    fire_period: int
    travel_speed: int
    density: int
    richness: Goods
    weather: Weather | None = None


class Terrain(Struct, frozen=True):
    """How maps are drawn. Pairs are ranges with both ends included."""

    size_change_by_colonies: tuple[int, ...]
    deposit_size: tuple[int, int]
    deposit_odds: Goods
    home_deposits: Goods
    rich_deposits: int
    poor_deposit_size: int
    procedural_size: tuple[int, int]
    procedural_turns: tuple[int, ...]
    procedural_fire_period: tuple[int, int]
    procedural_density: tuple[int, int]


class People(Struct, frozen=True):
    at_start: int
    per_ration: int
    tight_percent: int
    fatal_hunger: int
    recovery_period: int
    clinic_heals: int
    growth_period: int
    growth_reserve: int


class Sight(Struct, frozen=True):
    headquarters: int
    watchtower: int
    structure: int
    party: int


class Damage(Struct, frozen=True):
    full_condition: int
    working_condition: int
    fire: int
    dousing: int
    dousing_with_well: int
    repair_percent: int
    repair_turns: int


class Dealings(Struct, frozen=True):
    messages_per_turn: int
    message_length: int
    inbox_turns: int
    answer_turns: int
    offers_per_rival: int
    road_loss_percent: int
    alliance_upkeep: int
    betrayal_cost: int


class Raids(Struct, frozen=True):
    truce_turns: int
    party: int
    cost: Goods
    surprise_cost: Goods
    per_raider: int
    people_per_defence: int
    most_from_people: int
    per_wall: int
    most_from_walls: int
    barracks: int
    posture: int
    loot: Goods
    injuries: int
    damage: int


class Scoring(Struct, frozen=True):
    worth: Goods
    per_person: int
    structure_divisor: int
    cells_per_point: int
    per_shortfall: int
    monument_bonus: int
    monument_per_turn_left: int


class Rules(Struct, frozen=True):
    """`staffing` lists the kinds that need a worker, in the order in which they get one."""

    scenarios: Mapping[str, Scenario]
    terrain: Terrain
    starting_stock: Goods
    actions: int
    reach: int
    gather: int
    bare_gather_percent: int
    scout_cost: Goods
    policy_turns: int
    costs: Mapping[Kind, Goods]
    build_turns: Mapping[Kind, int]
    housing: Mapping[Kind, int]
    store: int
    warehouse_store: int
    staffing: tuple[Kind, ...]
    yields: Mapping[Kind, Yield]
    extractors: Mapping[Resource, Kind]
    extractor_range: int
    river_range: int
    river_bonus: int
    people: People
    sight: Sight
    damage: Damage
    dealings: Dealings
    raids: Raids
    scoring: Scoring
    quirks: tuple[Quirk, ...] = ()

    def worth(self, goods: Goods) -> int:
        total, weights = 0, self.scoring.worth
        for resource in goods:
            if resource in weights:
                total += weights[resource] * goods[resource]
        return total

    def ration(self, population: int, tight: bool) -> int:
        """How much food, and as much water, a colony needs each turn."""
        full = -(-population // self.people.per_ration)
        return percent_up(full, self.people.tight_percent) if tight else full

    def output(self, kind: Kind, place: Place) -> Yield:
        """What one staffed producer makes at a place, before the weather."""
        made = self.yields[kind]
        if kind == "farm" and place.by_river(self.river_range):
            made = Yield(made.resource, made.amount + self.river_bonus, made.inputs)
        for quirk in self.quirks:
            made = quirk.output(kind, place, made)
        return made if made.amount <= MOST_OUTPUT else Yield(made.resource, MOST_OUTPUT, made.inputs)

    def hands(self, kind: Kind) -> int:
        hands = 1
        for quirk in self.quirks:
            hands = max(1, quirk.hands(kind, hands))
        return hands

    def reach_of(self, kind: Kind) -> int:
        steps = self.reach
        for quirk in self.quirks:
            steps = quirk.reach(kind, steps)
        return steps

    def dousing_cost(self, has_well: bool) -> Goods:
        return {"water": self.damage.dousing_with_well if has_well else self.damage.dousing}

    def betrayal_cost(self) -> Goods:
        return {"influence": self.dealings.betrayal_cost}

    def repair_cost(self, kind: Kind) -> Stock:
        percent = self.damage.repair_percent
        return {resource: percent_up(amount, percent) for resource, amount in self.costs[kind].items()}

    def raid_cost(self, at_war: bool) -> Goods:
        cost = dict(self.raids.cost)
        if not at_war:
            for resource, amount in self.raids.surprise_cost.items():
                cost[resource] = cost.get(resource, 0) + amount
        return cost

    def delivered(self, goods: Goods, allied: bool) -> Goods:
        """What arrives of traded goods. The loss rounds up, so that splitting a deal saves nothing."""
        loss = 0 if allied else self.dealings.road_loss_percent
        return {resource: amount - percent_up(amount, loss) for resource, amount in goods.items()}
