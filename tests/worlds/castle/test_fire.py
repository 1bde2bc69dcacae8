from offworld.worlds.castle.engine.moves import Demolish, Extinguish, Repair
from tests.worlds.castle.sandbox import moved


def alight(box, kind="market", x=4, y=3):
    structure = box.place(kind, x, y)
    box.c1.fires[box.state.turn] = 0
    box.turn()
    assert structure.burning
    return structure


def test_fire_burns_a_structure_down_and_spares_the_headquarters(box):
    market = alight(box)
    assert market.condition == 60
    box.turn()
    assert (market.condition, moved(box.c1, "production")) == (20, {})
    box.turn()
    assert [structure.condition for structure in box.c1.estate.structures.values()] == [100]
    assert box.c1.tally.structures_lost == 1


def test_fire_returns_every_period_on_each_colonys_own_schedule(box):
    firsts = {name: min(turns) for name, turns in box.fires.items()}
    assert all(list(turns) == list(range(firsts[name], 201, 15)) for name, turns in box.fires.items())
    assert len(set(firsts.values())) > 1


def test_fire_spreads_one_cell_a_turn(box):
    alight(box)
    beside, next_but_one, diagonal = box.place("wall", 4, 4), box.place("wall", 4, 5), box.place("wall", 5, 2)
    box.turn()
    assert (beside.condition, next_but_one.burning) == (60, False)
    box.turn()
    assert (next_but_one.burning, diagonal.burning) == (True, False)


def test_demolishing_makes_a_firebreak_and_refunds_nothing(box):
    alight(box)
    between, beyond = box.place("wall", 4, 4), box.place("wall", 4, 5)
    box.turn(Demolish(between.id))
    assert moved(box.c1, "actions") == {}
    box.wait(3)
    assert beyond.condition == 100


def test_water_puts_a_fire_out_and_repair_restores_the_structure(box):
    market = alight(box)
    assert box.turn(Repair(market.id), Extinguish(market.id)) == ["burning", "ok"]
    assert moved(box.c1, "actions") == {"water": -4}
    assert (market.condition, market.working) == (60, False)
    assert box.turn(Repair(market.id), Repair(market.id)) == ["ok", "under_repair"]
    assert moved(box.c1, "actions") == {"wood": -6, "stone": -4}
    assert not market.working
    box.turn()
    assert (market.condition, moved(box.c1, "production")) == (100, {"influence": 2})
    assert box.turn(Repair(market.id), Extinguish(market.id)) == ["not_damaged", "not_burning"]


def test_a_well_halves_the_cost_of_dousing(box):
    market = alight(box)
    box.place("well", 2, 2)
    box.turn(Extinguish(market.id))
    assert moved(box.c1, "actions") == {"water": -2}


def test_a_battered_headquarters_loses_only_its_housing_and_can_be_repaired(box):
    estate = box.c1.estate
    before = (estate.reach, estate.sight)
    assert not box.state.harm(estate.structures["s1"], 500)
    assert (estate.housing, (estate.reach, estate.sight)) == (0, before)
    box.turn(Repair("s1"))
    assert moved(box.c1, "actions") == {"wood": -8, "stone": -6}
    box.turn()
    assert estate.housing == 8
