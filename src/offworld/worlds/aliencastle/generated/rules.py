"""A seed's rules, and the quirk through which the engine follows them."""

from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

from msgspec.structs import replace

from offworld.core.streams import Stream
from offworld.exploration.grammar import Condition
from offworld.exploration.lab import Split
from offworld.worlds.aliencastle.generated.levels import Level
from offworld.worlds.aliencastle.generated.topics import OF_TURNS, TOLL_PERIOD, TOPIC_OF, TOPICS, Moment, Site
from offworld.worlds.castle.basics.kinds import Kind, Yield
from offworld.worlds.castle.quirks import Day, Place, Quirk, Toll
from offworld.worlds.castle.rules import Rules

MOST_OUTPUT = 20


class Rule(NamedTuple):
    topic: str
    condition: Condition
    then: int
    otherwise: int
    reserved: bool = False

    def value(self, case: Any) -> int:
        return self.then if self.condition.holds(case) else self.otherwise

    @property
    def formula(self) -> str:
        return f"{self.then} if {self.condition.text} else {self.otherwise}"

    @property
    def description(self) -> str:
        return f"The rule on {self.topic} adds to {TOPICS[self.topic].what}: {self.formula}"


# By topic. One that is not there is as the rulebook says.
Formulas = Mapping[str, Rule]


def added(formulas: Formulas, topic: str, case: Any) -> int:
    return formulas[topic].value(case) if topic in formulas else 0


def draw_formulas(level: Level, stream: Stream, split: Split) -> dict[str, Rule]:
    sound, formulas = stream.shuffled(OF_TURNS)[: level.sound], {}
    for name, (forms, amounts) in level.odds.items():
        if TOPICS[name] not in sound:
            index = forms.draw(stream, split)
            formulas[name] = Rule(name, forms.conditions[index], *stream.choice(amounts), bool(forms.reserved[index]))
    return formulas


def draw_for_opponents(level: Level, seed: int, players: Formulas) -> Formulas:
    """Rules on yields that owe nothing to the players', or what an opponent builds would give those away."""
    own = draw_formulas(level, Stream(seed, "opponents' formulas", level.number), "train")
    of_turns = {name: rule for name, rule in players.items() if TOPICS[name] in OF_TURNS}
    return {name: rule for name, rule in own.items() if TOPICS[name] not in OF_TURNS} | of_turns


def reach_of(condition: Condition) -> tuple[Kind, int]:
    """The kind that a condition on neighbours names, and within how many steps it must stand."""
    ((_, term),) = condition.terms
    return term.text, condition.bound - 1  # type: ignore[return-value]


@lru_cache(256)
def by_cell(rule: Rule, size: int) -> Sequence[int]:
    """What a rule on sites adds at each cell of a map."""
    return [rule.value(Site(x, y)) for y in range(size) for x in range(size)]


class Generated(Quirk, frozen=True):
    """One quirk for all the rules, since they are added up before an output is kept from falling below nothing.

    A colony whose headquarters is in `by_home` has those rules on its yields instead.
    """

    most_output: ClassVar[int] = MOST_OUTPUT

    formulas: Formulas
    by_home: Mapping[int, Formulas] = {}

    def output(self, kind: Kind, place: Place, usual: Yield) -> Yield:
        formulas = self.by_home.get(place.home, self.formulas)
        amount = usual.amount + by_cell(formulas[TOPIC_OF[kind].id], place.grid.size)[place.cell]
        neighbours = formulas["neighbours"]
        amount += neighbours.then if place.near(*reach_of(neighbours.condition)) else neighbours.otherwise
        return Yield(usual.resource, max(0, amount), usual.inputs)

    def output_rests_on(self, kind: Kind, place: Place) -> Hashable:
        neighbour, _ = reach_of(self.by_home.get(place.home, self.formulas)["neighbours"].condition)
        return place.home, place.estate.working_cells(neighbour)

    def toll(self, day: Day, usual: Toll) -> Toll:
        if day.turn % TOLL_PERIOD:
            return usual
        moment = Moment.of(day)
        food, water, sick = (added(self.formulas, topic.id, moment) for topic in OF_TURNS)
        return Toll({"food": food, "water": water}, sick) if food or water or sick else usual


class Laws(NamedTuple):
    """`rules` are the true ones: the `rulebook` with the `changes`."""

    changes: Formulas
    rulebook: Rules
    rules: Rules


def laws_of(rulebook: Rules, formulas: Formulas, by_home: Mapping[int, Formulas] | None = None) -> Laws:
    return Laws(formulas, rulebook, replace(rulebook, quirks=(Generated(formulas, by_home or {}),)))


def loosest(level: Level) -> Rules:
    """Rules at least as rich as any seed's, for the bound on scores."""
    best = {name: max(map(max, odds.amounts)) for name, odds in level.odds.items()}
    yields = {
        kind: replace(made, amount=made.amount + best[TOPIC_OF[kind].id] + best["neighbours"])
        for kind, made in level.rules.yields.items()
    }
    return replace(level.rules, yields=yields)
