from offworld.worlds.castle.engine.moves import Build, Demolish, Raid
from offworld.worlds.castle.engine.score import final_scores
from tests.worlds.castle.sandbox import news
from tests.worlds.castle.v2.sandbox import Sandbox, orders

STAGE = Build("monument")


def points(box, colony="c1"):
    return box.view(colony).score_parts["monument"]


def test_stages_come_one_after_another_up_to_their_number(box):
    assert box.turn(STAGE, STAGE) == ["ok", "under_way"]
    assert (points(box), box.turn(STAGE), points(box)) == (0, ["under_way"], 70)
    assert [box.turn(STAGE), box.turn(), box.turn(STAGE)] == [["ok"], [], ["complete"]]
    assert box.state.ending is None


def test_everyone_hears_of_a_stage_and_learns_where_its_builder_lives(box):
    box.turn(STAGE)
    for hearer in (box.c2, box.c3):
        assert news(hearer) == "c1 began stage 1 of its monument"
        assert "c1: unknown, at 3,3, stage 1" in box.shown(hearer.id)


def test_only_the_first_to_finish_gets_the_bonus_and_on_top_of_its_own_score():
    box = Sandbox(turns=9)
    box.turn(c2=[orders(STAGE, STAGE)])
    box.sleep(orders(STAGE, STAGE, until=99))
    assert (points(box, "c2"), points(box)) == (210 + box.state.rules.scoring.monument_bonus, 210)
    scores = final_scores(box.state)
    assert scores == {name: box.view(name).score for name in scores}
    assert f"Final scores: c2 {scores['c2']}; c1 {scores['c1']}; c3 {scores['c3']}" in box.shown()
    assert "Match over after turn 9: the last turn is played. You are c1. Winner: c2." in box.shown()


def test_a_stage_that_is_gone_loses_its_points_and_does_not_count_toward_the_bonus(box):
    box.sleep(orders(STAGE, until=3))
    box.turn(Demolish("s2"))
    assert points(box) == 0
    box.sleep(orders(STAGE, until=9))
    assert points(box) == 70


def test_raiders_strike_a_stage_first_and_it_scores_again_once_repaired(box):
    for x in range(5):
        box.place("house", x, 8)
    stage = box.place("monument", 2, 2)
    box.arm("c2", "c1")
    box.turn(c2=[Raid("c1")])
    box.skip(3)
    assert (stage.condition, points(box)) == (65, 0)
    box.sleep(orders(repair=True, until=box.state.turn + 2))
    assert points(box) == 70
