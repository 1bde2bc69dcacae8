"""The facts of the mechanics that a version may lack. Each part names its facts, and gives those that are not zero."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, get_args

from offworld.worlds.castle.arrays.pacts import FACTS, pacts_from
from offworld.worlds.castle.basics.goods import RESOURCES
from offworld.worlds.castle.basics.kinds import KINDS
from offworld.worlds.castle.engine.moves import Duty
from offworld.worlds.castle.engine.pacts import Pact
from offworld.worlds.castle.engine.records import Rival
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.rules import Rules

_SPELLS = 4
_SCORE_PARTS = ("people", "monument", "structures", "stock", "map", "shortages")

Values = Iterator[tuple[str, int]]


class Part(NamedTuple):
    names: Sequence[str]
    read: Callable[[View, Sequence[Rival]], Values]


def further_parts(rules: Rules, rivals: int) -> list[Part]:
    labels = [f"rival {n + 1}" for n in range(rivals)]
    return [
        *([_seed(rules), _neighbours(rules), _calendar(rules)] if rules.variety else ()),
        *([_work(rules)] if rules.queueing else ()),
        *([_contest(labels)] if rules.stages else ()),
        *([_reputations(labels), _pacts(rules, labels)] if rules.pacts else ()),
    ]


def _seed(rules: Rules) -> Part:
    """The numbers that a seed draws."""

    def read(view: View, _rivals: Sequence[Rival]) -> Values:
        drawn = view.rules
        yield from ((f"yield {kind}", made.amount) for kind, made in drawn.yields.items())
        for what, goods in (
            ("worth", drawn.scoring.worth),
            ("stage cost", drawn.costs["monument"]),
            ("knack", view.knack),
        ):
            yield from ((f"{what} {good}", amount) for good, amount in goods.items())
        yield "house holds", drawn.housing["house"]
        yield "points per person", drawn.scoring.per_person
        yield "points per stage", drawn.stages.points if drawn.stages else 0

    by_good = (f"{what} {good}" for what in ("worth", "stage cost", "knack") for good in RESOURCES)
    yields = (f"yield {kind}" for kind in rules.yields)
    return Part([*yields, *by_good, "house holds", "points per person", "points per stage"], read)


def _neighbours(rules: Rules) -> Part:
    """What a producer gains or loses by each kind of neighbour. Every level has these, so that all have one size."""

    def read(view: View, _rivals: Sequence[Rival]) -> Values:
        for kind, effects in view.rules.neighbours.effects.items() if view.rules.neighbours else ():
            yield from ((f"{kind} near {other}", change) for other, change in effects.items())

    return Part([f"{kind} near {other}" for kind in rules.yields for other in KINDS], read)


def _calendar(rules: Rules) -> Part:
    """The next spells, with one that is under way as the first."""

    def read(view: View, _rivals: Sequence[Rival]) -> Values:
        for n, spell in enumerate(view.spells[:_SPELLS], 1):
            yield f"spell {n} {spell.weather.name}", 1
            yield f"spell {n} starts in", max(0, spell.first - view.turn)
            yield f"spell {n} over in", spell.last + 1 - view.turn

    weathers = (
        each for scenario in rules.scenarios.values() for each in (scenario.weather, *scenario.seasons.values())
    )
    details = [*dict.fromkeys(each.name for each in weathers if each), "starts in", "over in"]
    return Part([f"spell {n + 1} {detail}" for n in range(_SPELLS) for detail in details], read)


def _work(rules: Rules) -> Part:
    """A kind's `priority` is its place in the order of staffing, from 1, and 0 while it is paused."""

    def read(view: View, _rivals: Sequence[Rival]) -> Values:
        yield "growth", view.growth
        yield from ((f"unpaid {good}", 1) for good in view.unpaid)
        yield from ((f"priority {kind}", place) for place, kind in enumerate(view.agenda.staffing, 1))
        for kind in rules.staffing:
            yield f"posts {kind}", view.crew.posts[kind]
            yield f"staffed {kind}", view.crew.staffed[kind]

    by_kind = (f"{what} {kind}" for what in ("priority", "posts", "staffed") for kind in rules.staffing)
    return Part(["growth", *(f"unpaid {good}" for good in RESOURCES), *by_kind], read)


def _contest(labels: Sequence[str]) -> Part:
    """Monuments and raids. A rival's stage gives away its home, which the map shows only once it has been seen."""

    def read(view: View, rivals: Sequence[Rival]) -> Values:
        forces, affairs = view.forces, view.affairs
        yield from (("attack", forces["attack"]), ("defence", forces["defence"]))
        yield from ((f"score {part}", points) for part, points in view.score_parts.items())
        yield "stage", view.estate.count["monument"]
        yield "finished first", affairs.first_builder == view.id
        for label, rival in zip(labels, rivals, strict=True):
            yield f"{label} stage", affairs.monuments.get(rival.id, 0)
            yield f"{label} finished first", affairs.first_builder == rival.id
            if rival.home is not None:
                yield from zip((f"{label} home x", f"{label} home y"), view.grid.xy(rival.home), strict=True)
            for threat in view.threats:
                if threat.sender == rival.id:
                    yield f"{label} raid coming", 1
                    yield f"{label} raid arrives in", threat.arrives_on - view.turn

    own = ("attack", "defence", *(f"score {part}" for part in _SCORE_PARTS), "stage", "finished first")
    of_rival = ("stage", "finished first", "home x", "home y", "raid coming", "raid arrives in")
    return Part([*own, *(f"{label} {name}" for label in labels for name in of_rival)], read)


def _reputations(labels: Sequence[str]) -> Part:
    """Records, and the latest claim in the inbox about each fact. `states` tells a claim of zero from none."""

    def read(view: View, rivals: Sequence[Rival]) -> Values:
        affairs, label_of = view.affairs, {rival.id: label for label, rival in zip(labels, rivals, strict=True)}
        yield from (("kept", affairs.record.kept), ("broken", affairs.record.broken))
        for name, record in affairs.records.items():
            yield from ((f"{label_of[name]} kept", record.kept), (f"{label_of[name]} broken", record.broken))
        for letter in view.inbox:
            for fact, amount in letter.claim.items():
                yield f"{label_of[letter.sender]} states {fact}", 1
                yield f"{label_of[letter.sender]} claims {fact}", amount

    of_rival = ("kept", "broken", *(f"{what} {fact}" for what in ("states", "claims") for fact in FACTS))
    return Part(["kept", "broken", *(f"{label} {name}" for label in labels for name in of_rival)], read)


def _pacts(rules: Rules, labels: Sequence[str]) -> Part:
    """Each open term of each pact, under the numbers that the orders use. `due in` is 0 for this turn or at once."""
    assert rules.pacts

    def read(view: View, rivals: Sequence[Rival]) -> Values:
        label_of = {rival.id: label for label, rival in zip(labels, rivals, strict=True)}
        for name, label in label_of.items() if view.affairs.pacts else ():
            for whose, sides in (("their", (name, view.id)), ("our", (view.id, name))):
                for n, pact in enumerate(pacts_from(view, *sides), 1):
                    yield from ((f"{label} {whose} pact {n} {fact}", value) for fact, value in of(pact, view, label_of))

    def of(pact: Pact, view: View, label_of: dict[str, str]) -> Values:
        yield "in force" if pact.agreed_on else "offered", 1
        if not pact.agreed_on:
            yield "lapses in", pact.last_open_turn(view.rules.dealings.answer_turns) + 1 - view.turn
        for n, promise in enumerate(pact.promises, 1):
            if promise.verdict == "open":
                yield f"term {n} {promise.duty}", 1
                yield f"term {n} by us", promise.maker == view.id
                yield f"term {n} due in", max(0, promise.turn - view.turn)
                yield from ((f"term {n} {good}", amount) for good, amount in promise.goods.items())
                if promise.against:
                    yield f"term {n} against {label_of[promise.against]}", 1

    of_term = (*get_args(Duty), "by us", "due in", *RESOURCES, *(f"against {label}" for label in labels))
    terms = (f"term {n + 1} {name}" for n in range(rules.pacts.most_terms) for name in of_term)
    of_pact = ("offered", "in force", "lapses in", *terms)
    pacts = [f"{whose} pact {n + 1}" for whose in ("their", "our") for n in range(rules.pacts.most_with_rival)]
    return Part([f"{label} {pact} {name}" for label in labels for pact in pacts for name in of_pact], read)
