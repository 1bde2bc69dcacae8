from math import isqrt

from offworld.worlds.castle.engine.moves import Build, TradeOffer
from offworld.worlds.castle.engine.score import final_scores, structure_worth, winner
from offworld.worlds.castle.rules.standard import STANDARD
from tests.worlds.castle.sandbox import Sandbox


def test_the_composite(box):
    box.people(9)
    for x, kind in enumerate(("market", "house", "house", "wall")):
        box.place(kind, x, 2)
    box.c1.folk.shortfalls = 3
    known = box.c1.chart.known.bit_count()
    stock = 2 * 50 + 2 * 35 + 3 * 10 + 8 * 6 + 2 * 20
    assert box.view().score == 5 * 9 + (44 + 32) // 10 + isqrt(stock) + known // 10 - 3


def test_only_staffed_producers_count(box):
    box.people(1)
    box.place("market", 2, 2)
    box.place("market", 4, 4)
    box.place("lumber_camp", 5, 5)
    assert structure_worth(STANDARD, box.c1) == 44


def test_escrow_still_counts(box):
    box.meet()
    before = box.view().score
    box.turn(TradeOffer("c2", {"wood": 50}))
    assert box.view().score == before


def test_every_line_of_the_monument_costs_more_than_the_starting_stock():
    assert all(amount > STANDARD.starting_stock[resource] for resource, amount in STANDARD.costs["monument"].items())


def test_a_monument_ends_the_match_and_puts_its_builder_first():
    box = Sandbox(turns=80)
    box.c2.stock["tools"] = 10**6
    box.c1.stock.update(STANDARD.costs["monument"])
    box.turn(Build("monument", 4, 4))
    box.wait(10)
    assert box.state.ending is None
    box.wait(1)
    scores = final_scores(box.state)
    assert (box.state.ending, winner(box.state)) == ("monument", "c1")
    assert scores["c1"] == scores["c2"] + 80 + 5 * (80 - 12)
    assert box.view().score < 100


def test_the_last_colony_alive_wins_whatever_its_score():
    box = Sandbox(colonies=2)
    box.people(1, "c2")
    box.c2.stock.update(food=0, tools=10**6)
    for _ in range(3):
        box.turn()
    assert (box.state.ending, winner(box.state)) == ("survivor", "c1")


def test_at_the_turn_limit_the_best_score_wins_and_a_tie_has_no_winner():
    box = Sandbox(turns=1)
    box.turn()
    assert (box.state.ending, winner(box.state)) == ("turns", None)
    box.c3.stock["wood"] += 100
    assert winner(box.state) == "c3"


def test_a_colony_alone_plays_on_until_it_dies_and_beats_nobody():
    box = Sandbox(colonies=1)
    while box.state.ending is None:
        box.turn()
    assert (box.state.turn, box.state.ending, winner(box.state)) == (54, "extinction", None)
