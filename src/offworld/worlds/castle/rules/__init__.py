"""Every number in the game, as one frozen value. The rulebook is rendered from it."""

from collections.abc import Mapping

from msgspec import Struct

from offworld.worlds.castle.basics.goods import NO_GOODS, Goods, Resource, Stock, percent_up
from offworld.worlds.castle.basics.kinds import Kind, Yield
from offworld.worlds.castle.quirks import MOST_OUTPUT, Place, Quirk


class Weather(Struct, frozen=True):
    """A spell of `length` turns comes once in each `period`. It `sickens` people on its first turn only.

    With `people_per_wood`, firewood is as much a need as food.
    """

    name: str
    period: int
    length: int
    takes: Goods
    farm_percent: int = 100
    sickens: int = 0
    well_percent: int = 100
    people_per_wood: int = 0

    def firewood(self, population: int) -> int:
        return -(-population // self.people_per_wood) if self.people_per_wood else 0


class Scenario(Struct, frozen=True):
    """`density` is the percentage of cells with a deposit, and `richness` scales deposits, also in percent.

    `weather` comes by the clock, and `seasons` as unevenly as the rules' `variety` says. A scenario has only one.
    """

    biome: str
    size: int
    turns: int
    fire_period: int
    travel_speed: int
    density: int
    richness: Goods
    weather: Weather | None = None
    seasons: Mapping[str, Weather] = {}


class Dependence(Struct, frozen=True):
    """Each colony is rich in one material and lacks another, in its deposits and in what an extractor makes."""

    rich_deposit_size: tuple[int, int]
    other_deposits: int
    rich_bonus: int
    lacking_loss: int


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
    dependence: Dependence | None = None


class Growth(Struct, frozen=True):
    """Each turn adds the supplies in store for each person, up to `most_a_turn`. `per_birth` brings a colonist."""

    most_a_turn: int
    per_birth: int


class People(Struct, frozen=True):
    """With `growth`, births follow the surplus and not the `growth_period`.

    A shortage strikes one in `per_victim`, and rest heals as many.
    """

    at_start: int
    per_ration: int
    tight_percent: int
    fatal_hunger: int
    recovery_period: int
    clinic_heals: int
    growth_period: int
    growth_reserve: int
    growth: Growth | None = None
    per_victim: int = 0

    def victims(self, population: int) -> int:
        return max(1, population // self.per_victim) if self.per_victim else 1


class Sight(Struct, frozen=True):
    headquarters: int
    watchtower: int
    structure: int
    party: int


class Damage(Struct, frozen=True):
    """Fire spreads to all structures beside it. With a `leap` it spreads to the nearest within so many steps."""

    full_condition: int
    working_condition: int
    fire: int
    dousing: int
    dousing_with_well: int
    repair_percent: int
    repair_turns: int
    leap: int = 0


class Upkeep(Struct, frozen=True):
    """`jobs_per_unit` staffed jobs use up one of a good each turn. Each good left unpaid costs output next turn."""

    jobs_per_unit: Goods
    barracks: Goods
    posture: Goods
    loss_percent: int


class Pacts(Struct, frozen=True):
    """A colony that cannot pay for what raiders took within `excuse_turns` has not broken its word.

    A kept promise goes on its record if it sent at least `least_goods` on a later turn, so a record is not free.
    """

    most_terms: int
    most_with_rival: int
    excuse_turns: int
    least_goods: int
    unfound_loss_percent: int


class Queueing(Struct, frozen=True):
    """A queue leaves in stock what pacts call for within `notice_turns`."""

    longest_queue: int
    longest_wait: int
    notice_turns: int


class Luck(Struct, frozen=True):
    """A raid wins half of the time between equals. Each point of lead adds `point_percent`."""

    point_percent: int
    upset_percent: int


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
    most_barracks: int = 1
    loot_percent: int = 100
    luck: Luck | None = None


class Stages(Struct, frozen=True):
    """The monument is `count` structures, built one at a time. The first colony to have them all gets the bonus.

    Each stage is worth `points` more than the one before.
    """

    count: int
    points: int

    def worth(self, stages: int) -> int:
        return self.points * stages * (stages + 1) // 2


class Scoring(Struct, frozen=True):
    """With a `stock_divisor` the stock counts in proportion to its worth, and otherwise by the square root."""

    worth: Goods
    per_person: int
    structure_divisor: int
    cells_per_point: int
    per_shortfall: int
    monument_bonus: int
    monument_per_turn_left: int
    stock_divisor: int = 0


class Neighbours(Struct, frozen=True):
    """A producer makes one more for each kind that it likes within `steps`, and one less for each that it dislikes.

    The seed draws the `effects`: for each kind of producer, 1 or -1 by the kind of neighbour. Quirks leave them out.
    """

    steps: int
    likes: int
    dislikes: int
    effects: Mapping[Kind, Mapping[Kind, int]] = {}


class Variety(Struct, frozen=True):
    """How far a seed may move each number, up or down."""

    yields: Mapping[Kind, int]
    worth: Goods
    house: int
    per_person: int
    stage_points: int
    monument_percent: int
    season_start: int
    season_length: int
    fire_percent: int


class Rivals(Struct, frozen=True):
    """How often the built-in `rival` has each trait, and the turns that it may imagine in a match."""

    liar_percent: int
    raider_percent: int
    search: int


class Rules(Struct, frozen=True):
    """`staffing` lists the kinds that need a worker, in the order in which they get one.

    A part that is None is a mechanic that is off. Nobody builds within `home_range` of a rival's headquarters.
    With `falloff`, each so many producers of a kind lower what the next
    ones make. With `stages` a match is played to its last turn, whoever builds or dies.
    """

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
    home_range: int = 0
    falloff: int = 0
    neighbours: Neighbours | None = None
    upkeep: Upkeep | None = None
    stages: Stages | None = None
    pacts: Pacts | None = None
    queueing: Queueing | None = None
    variety: Variety | None = None
    rivals: Rivals | None = None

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

    def amount(self, kind: Kind, by_river: bool, knack: Goods, before: int, bonus: int = 0) -> int:
        """What a producer makes by the rulebook, in a colony with that `knack` and with `before` others of its kind."""
        made = self.yields[kind]
        amount = (
            made.amount + bonus + knack.get(made.resource, 0) + (self.river_bonus if by_river and kind == "farm" else 0)
        )
        return max(1, amount - before // self.falloff if self.falloff and not made.inputs else amount)

    def output(self, kind: Kind, place: Place, knack: Goods = NO_GOODS, before: int = 0) -> Yield:
        """What one staffed producer makes at a place, before the weather."""
        made = self.yields[kind]
        amount = self.amount(kind, kind == "farm" and place.by_river(self.river_range), knack, before)
        if amount != made.amount:
            made = Yield(made.resource, amount, made.inputs)
        for quirk in self.quirks:
            made = quirk.output(kind, place, made)
        if made.amount <= MOST_OUTPUT:
            return made
        most = max((quirk.most_output for quirk in self.quirks), default=made.amount)
        return Yield(made.resource, min(made.amount, most), made.inputs)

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

    def road_loss(self, allied: bool, found: bool) -> int:
        """In percent. `found` says whether the receiver has seen the sender's headquarters."""
        if allied:
            return 0
        return self.pacts.unfound_loss_percent if self.pacts and not found else self.dealings.road_loss_percent

    def delivered(self, goods: Goods, allied: bool, found: bool = True) -> Goods:
        """What arrives of traded goods. The loss rounds up, so that splitting a deal saves nothing."""
        loss = self.road_loss(allied, found)
        return {resource: amount - percent_up(amount, loss) for resource, amount in goods.items()}
