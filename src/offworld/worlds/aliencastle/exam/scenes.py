"""Draws small positions in which a topic's rules are at work. It knows no change, so a scene gives none away."""

from msgspec.structs import replace

from offworld.core.streams import Stream
from offworld.worlds.aliencastle.catalogue.kinds import Deed, Topic
from offworld.worlds.aliencastle.exam.puzzles import Scene
from offworld.worlds.aliencastle.position import OFFER_ID, Position
from offworld.worlds.castle.basics.goods import DEPOSITS, Goods, Resource, Stock
from offworld.worlds.castle.basics.grid import cells_in, grid_of
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine.estate import Structure
from offworld.worlds.castle.engine.moves import Action, Build, Extinguish, Gather, Repair, Scout, TradeRespond
from offworld.worlds.castle.engine.records import Folk
from offworld.worlds.castle.rules.standard import STANDARD

_SCENARIO = replace(STANDARD.scenarios["grassland"], size=14)
_GRID = grid_of(_SCENARIO.size)
_DUG_BY = {kind: resource for resource, kind in STANDARD.extractors.items()}
_BYSTANDERS: tuple[Kind, ...] = ("house", "farm", "well", "mine", "market", "warehouse")
_TRADED: tuple[Resource, ...] = ("wood", "stone", "ore")
_STOCK: dict[Resource, tuple[int, int]] = {
    "food": (15, 99),
    "water": (15, 99),
    "wood": (25, 60),
    "stone": (20, 50),
    "ore": (6, 20),
    "tools": (2, 8),
    "influence": (5, 30),
}


def draw_scene(topic: Topic, stream: Stream) -> Scene:
    sketch = _Sketch(stream)
    for kind in stream.shuffled(topic.buildings):
        if stream.chance(75):
            sketch.add(kind)
    # Under another altered rule, the topic's structures may need one of these before they do anything.
    if stream.chance(30):
        sketch.add(stream.choice(_BYSTANDERS))
    move = sketch.act(stream.choice(topic.deeds), topic)
    stock: Stock = {resource: stream.between(*amounts) for resource, amounts in _STOCK.items()}
    houses = sum(each.kind == "house" for each in sketch.structures)
    # Mostly few enough to be housed in any world, and at times so many that the roomiest is full.
    people = stream.between(4, 8 + 3 * houses if stream.chance(75) else 14 + 6 * houses)
    position = Position(
        _SCENARIO,
        stream.between(5, 60),
        _GRID.everywhere,
        sketch.river,
        sketch.deposits,
        sketch.structures,
        len(sketch.structures),
        stock,
        Folk(people, people),
        gift=sketch.gift,
    )
    return Scene(position, move, stream.between(1, topic.turns))


class _Sketch:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        x, y, size = stream.between(3, 6), stream.between(4, 9), _GRID.size
        column = x + stream.between(2, 6)
        self.river = sum(1 << row * size + column for row in range(size))
        self._home = y * size + x
        self._free = _GRID.everywhere ^ self.river ^ 1 << self._home
        self.structures = [Structure("s1", "c1", "headquarters", self._home, 100)]
        self.deposits: dict[int, tuple[Resource, int]] = {}
        self.gift: Goods | None = None

    def add(self, kind: Kind) -> None:
        other = self._stream.choice(self.structures).cell
        centre, steps = self._stream.choice([(other, 1), (other, 2), (self._home, 5)])
        cell = self._take(_GRID.discs[steps][centre])
        self.structures.append(Structure(f"s{len(self.structures) + 1}", "c1", kind, cell, 100))
        if kind in _DUG_BY:
            self._add_deposit(_DUG_BY[kind], _GRID.discs[1][cell])

    def act(self, deed: Deed, topic: Topic) -> list[Action]:
        stream, around_home = self._stream, _GRID.discs[4][self._home]
        match deed:
            case "gather":
                steps = stream.between(1, 10)
                ring = _GRID.discs[steps][self._home] ^ _GRID.discs[steps - 1][self._home]
                return [Gather(*_GRID.xy(self._add_deposit(stream.choice(DEPOSITS), ring)))]
            case "build":
                return [Build(stream.choice(topic.buildings), *_GRID.xy(self._take(around_home)))]
            case "scout":
                return [Scout(*_GRID.xy(self._take(~around_home)))]
            case "trade":
                self.gift = {stream.choice(_TRADED): stream.between(8, 40)}
                return [TradeRespond(OFFER_ID, True)]
            case "burn" | "douse" | "repair" if len(self.structures) > 1:
                victim = stream.choice(self.structures[1:])
                victim.condition, victim.burning = 5 * stream.between(9, 17), deed != "repair"
                if deed != "burn":
                    return [Extinguish(victim.id) if victim.burning else Repair(victim.id)]
        return []

    def _add_deposit(self, resource: Resource, cells: int) -> int:
        cell = self._take(cells)
        self.deposits[cell] = resource, self._stream.between(30, 90)
        return cell

    def _take(self, cells: int) -> int:
        cell = self._stream.choice(cells_in(cells & self._free or self._free))
        self._free ^= 1 << cell
        return cell
