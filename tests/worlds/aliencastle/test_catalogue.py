from collections import Counter

import pytest
from msgspec.structs import replace

from offworld.core.errors import UsageError
from offworld.core.play import play
from offworld.core.streams import Stream
from offworld.worlds import castle
from offworld.worlds.aliencastle import V1
from offworld.worlds.aliencastle.catalogue import CATALOGUE
from offworld.worlds.aliencastle.catalogue.kinds import Kind, setting
from offworld.worlds.aliencastle.catalogue.production import FARM
from offworld.worlds.aliencastle.exam.puzzles import Scene
from offworld.worlds.aliencastle.exam.scenes import draw_scene
from offworld.worlds.aliencastle.hidden_rules import draw_laws
from offworld.worlds.aliencastle.position import OFFER_ID, Position
from offworld.worlds.aliencastle.world import AlienCastle
from offworld.worlds.castle.basics.goods import RESOURCES
from offworld.worlds.castle.engine.estate import Structure
from offworld.worlds.castle.engine.moves import Build, Extinguish, Gather, TradeRespond
from offworld.worlds.castle.engine.records import Folk
from offworld.worlds.castle.quirks import Quirk
from offworld.worlds.castle.rules.standard import STANDARD
from offworld.worlds.castle.world import Castle

KINDS = {kind.id: kind for kind in CATALOGUE}
SIZE = 14


def scene(*built, people=8, move=(), turns=1, burning=False, deposits=None, gift=None, stock=30):
    """The headquarters is at 3,3, the river is the column x=9, and it is turn 5. The first structure may burn."""
    placed = [("headquarters", 3, 3), *built]
    structures = [Structure(f"s{n}", "c1", kind, y * SIZE + x, 100) for n, (kind, x, y) in enumerate(placed, 1)]
    if burning:
        structures[1].burning, structures[1].condition = True, 60
    position = Position(
        replace(STANDARD.scenarios["grassland"], size=SIZE),
        5,
        (1 << SIZE * SIZE) - 1,
        sum(1 << y * SIZE + 9 for y in range(SIZE)),
        {y * SIZE + x: (resource, 50) for (x, y), resource in (deposits or {}).items()},
        structures,
        len(structures),
        dict.fromkeys(RESOURCES, stock),
        Folk(people, people),
        gift=gift,
    )
    return Scene(position, list(move), turns)


CAMP = {"deposits": {(3, 6): "wood"}}
DEAL = {"gift": {"wood": 20}, "move": [TradeRespond(OFFER_ID, True)]}
FIRE = "on fire"

# The kind, its change, a scene, what is asked, and the answers by the rulebook and with the change, worked by hand.
WORKED = [
    ("farm-yield", 1, scene(("farm", 7, 3)), "of food", 31, 33),
    ("farm-neighbour", 0, scene(("farm", 4, 3), ("well", 6, 3), ("farm", 1, 1)), "of food", 32, 30),
    ("farm-flood", 1, scene(("farm", 7, 3), ("farm", 6, 3)), "of food", 33, 31),
    ("farm-crowding", 0, scene(("farm", 1, 1), ("farm", 2, 2), ("farm", 5, 2)), "of food", 34, 30),
    ("farm-fuel", 0, scene(("farm", 1, 1)), "of water", 28, 27),
    ("farm-fuel", 0, scene(("farm", 1, 1), stock=90), "of water", 88, 87),
    ("farm-fuel", 1, scene(("farm", 1, 1), ("farm", 5, 5), people=4, stock=1), "of food", 4, 3),
    ("well-fouled", 0, scene(("well", 3, 6), ("well", 3, 7)), "of water", 32, 30),
    ("camp-neighbour", 1, scene(("lumber_camp", 3, 5), ("farm", 4, 4), **CAMP), "of wood", 32, 34),
    ("camp-season", 1, scene(("lumber_camp", 3, 5), turns=2, **CAMP), "of wood", 34, 36),
    ("mine-product", 0, scene(("mine", 3, 5), deposits={(3, 6): "ore"}), "of stone", 30, 32),
    ("workshop-recipe", 2, scene(("workshop", 1, 1)), "of ore", 28, 29),
    ("two-hands", 0, scene(("farm", 1, 1), ("well", 5, 1), ("well", 1, 5), people=4), "of water", 33, 31),
    ("staffing-order", 0, scene(("farm", 1, 1), ("market", 5, 1), people=1), "of influence", 30, 32),
    ("ration-skew", 1, scene(), "of water", 28, 27),
    ("ration-upkeep", 0, scene(), "of wood", 30, 29),
    ("spoilage", 0, scene(stock=59), "of food", 57, 52),
    ("growth-building", 0, scene(("house", 1, 1), turns=2), "population", 9, 8),
    ("growth-room", 1, scene(("house", 1, 1), people=10, turns=2), "population", 11, 10),
    ("fire-leaps", 0, scene(("farm", 1, 1), ("well", 2, 2), ("well", 4, 1), burning=True), FIRE, 1, 2),
    ("fire-wind", 0, scene(("farm", 1, 1), ("well", 2, 1), ("well", 1, 2), burning=True), "of s4", 60, 100),
    ("fireproof", 1, scene(("farm", 1, 1), ("house", 2, 1), ("well", 1, 2), burning=True), FIRE, 3, 2),
    ("fire-goes-out", 0, scene(("farm", 1, 1), ("well", 1, 4), burning=True, turns=2), "of s2", 0, 20),
    ("fire-goes-out", 0, scene(("farm", 1, 1), ("well", 1, 2), burning=True), FIRE, 2, 2),
    ("dousing-cost", 1, scene(("farm", 1, 1), burning=True, move=[Extinguish("s2")]), "of water", 24, 18),
    ("cost-material", 2, scene(move=[Build("farm", 1, 1)]), "of wood", 24, 30),
    ("gather-distance", 1, scene(move=[Gather(3, 7)], deposits={(3, 7): "food"}), "of food", 32, 34),
    ("gather-plenty", 0, scene(move=[Gather(3, 6)], **CAMP), "of wood", 32, 34),
    ("reach-outposts", 0, scene(("farm", 3, 7), move=[Gather(3, 10)], deposits={(3, 10): "ore"}), "of ore", 32, 30),
    ("road-toll", 1, scene(**DEAL), "of wood", 48, 44),
    ("road-market", 0, scene(("market", 1, 1), **DEAL), "of wood", 48, 50),
]


@pytest.mark.parametrize(("kind", "change", "where", "asked", "usual", "changed"), WORKED)
def test_a_change_does_what_it_says(kind, change, where, asked, usual, changed):
    def answer(rules):
        (found,) = (value for question, value in where.answers(rules).items() if asked in question)
        return found

    assert (answer(STANDARD), answer(KINDS[kind].changes[change].apply(STANDARD))) == (usual, changed)


def test_every_change_differs_from_the_rulebook_and_from_the_others_of_its_topic():
    for topic in {kind.topic for kind in CATALOGUE}:
        changes = [change for kind in CATALOGUE if kind.topic == topic for change in kind.changes]
        alike, stream = [[STANDARD, *(change.apply(STANDARD) for change in changes)]], Stream(1, topic.id)
        for _ in range(300):
            where, groups = draw_scene(topic, stream), {}
            for number, group in enumerate(alike):
                for rules in group:
                    groups.setdefault((number, *where.answers(rules).values()), []).append(rules)
            if not (alike := [group for group in groups.values() if len(group) > 1]):
                break
        assert not alike, topic.id


def test_a_quirk_that_changes_nothing_plays_as_castle_does():
    def outcome(world, scenario):
        match = world.start(5, world.resolve({"scenario": scenario}), 4)
        names = zip(match.seats, ("steward", "trader", "raider", "random"), strict=True)
        return play(match, {seat: world.bot(name, Stream(5, seat)) for seat, name in names})

    for scenario in ("grassland", "snow"):
        quirky = replace(castle.V1, rules=replace(STANDARD, quirks=(Quirk(),)))
        assert outcome(Castle(quirky), scenario) == outcome(Castle(castle.V1), scenario)


def test_a_world_has_twelve_topics_and_training_leaves_the_reserved_quarter_out():
    assert len(CATALOGUE) >= 30
    assert 0.2 <= sum(kind.reserved for kind in CATALOGUE) / len(CATALOGUE) <= 0.3
    altered = Counter()
    for seed in range(100):
        laws = draw_laws(STANDARD, CATALOGUE, seed, "all")
        assert (len({law.kind.topic for law in laws.targets}), len(laws.changes)) == (12, 8)
        altered.update(law.kind.id for law in laws.targets if law.altered)
        assert not any(law.kind.reserved for law in draw_laws(STANDARD, CATALOGUE, seed, "train").targets)
    assert set(altered) == set(KINDS)


@pytest.mark.parametrize(
    ("kind", "fault"),
    [
        (Kind("boom", FARM, [setting("", "people", growth_period=1)]), "boom quickens growth"),
        (Kind("feast", FARM, [setting("", gather=50)]), "feast gives over 8"),
        (Kind("far", FARM, [setting("", reach=9)]), "far changes reach"),
        (CATALOGUE[0], "two kinds are named farm-yield"),
    ],
)
def test_a_catalogue_that_could_break_the_range_of_scores_is_refused(kind, fault):
    with pytest.raises(UsageError, match=fault):
        AlienCastle(replace(V1, id="mine-v1", catalogue=(*CATALOGUE, kind)))
