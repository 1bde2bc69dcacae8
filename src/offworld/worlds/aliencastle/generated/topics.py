"""What a rule may be about, and what it may depend on. Players are told all of this."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from offworld.core.streams import Stream
from offworld.worlds.castle.basics.grid import Grid
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.quirks import Day

# Every greater distance counts as this one, and so does there being no such structure.
FAR = 8
SIDE = 20
# The rules on turns apply only to multiples of this, so that a match gives few samples of them.
TOLL_PERIOD = 3
SEASONS = (None, "winter", "drought")


class Site(NamedTuple):
    x: int
    y: int

    @classmethod
    def draw(cls, stream: Stream) -> "Site":
        return cls(stream.below(SIDE), stream.below(SIDE))


class Surroundings(NamedTuple):
    """The steps from a producer to its colony's nearest working structure of each kind."""

    house: int
    warehouse: int
    clinic: int
    barracks: int
    watchtower: int
    wall: int
    gate: int

    @classmethod
    def draw(cls, stream: Stream) -> "Surroundings":
        return cls(*(stream.between(1, FAR) for _ in cls._fields))

    @classmethod
    def of(cls, cell: int, grid: Grid, working: Iterable[tuple[Kind, int]]) -> "Surroundings":
        steps = dict.fromkeys(cls._fields, FAR)
        for kind, other in working:
            steps[kind] = min(steps[kind], grid.distance(cell, other))
        return cls(**steps)


class Moment(NamedTuple):
    turn: int
    people: int
    jobs: int
    season: int

    @classmethod
    def draw(cls, stream: Stream) -> "Moment":
        people = stream.between(8, 45)
        turn = TOLL_PERIOD * stream.between(1, 80 // TOLL_PERIOD)
        return cls(turn, people, stream.between(people // 2, people), stream.below(len(SEASONS)))

    @classmethod
    def of(cls, day: Day) -> "Moment":
        return cls(day.turn, day.people, day.jobs, SEASONS.index(day.weather))


class Topic(NamedTuple):
    """A rule on it adds a number to `what`. `kinds` are the producers that a rule on sites covers."""

    id: str
    what: str
    names: tuple[str, ...]
    draw_case: Callable[[Stream], Any]
    kinds: tuple[Kind, ...] = ()


SUPPLIES = Topic("supplies", "a farm's or well's output", Site._fields, Site.draw, ("farm", "well"))
EXTRACTORS = Topic(
    "extractors",
    "a lumber_camp's, quarry's or mine's output",
    Site._fields,
    Site.draw,
    ("lumber_camp", "quarry", "mine"),
)
CRAFTS = Topic("crafts", "a workshop's or market's output", Site._fields, Site.draw, ("workshop", "market"))
NEIGHBOURS = Topic("neighbours", "any producer's output", Surroundings._fields, Surroundings.draw)
FOOD = Topic("food", "the food that a colony uses in a turn", Moment._fields, Moment.draw)
WATER = Topic("water", "the water that a colony uses in a turn", Moment._fields, Moment.draw)
SICKNESS = Topic("sickness", "the people who fall sick in a turn", Moment._fields, Moment.draw)

OF_SITES = (SUPPLIES, EXTRACTORS, CRAFTS)
OF_TURNS = (FOOD, WATER, SICKNESS)
TOPICS = {topic.id: topic for topic in (*OF_SITES, NEIGHBOURS, *OF_TURNS)}
TOPIC_OF = {kind: topic for topic in OF_SITES for kind in topic.kinds}

# The exam has so many questions on each topic, altered or not, and so many cases in each question.
QUESTIONS_ON = {topic.id: 4 for topic in OF_SITES} | {NEIGHBOURS.id: 3} | {topic.id: 5 for topic in OF_TURNS}
QUESTIONS = sum(QUESTIONS_ON.values())
CASES = 6
