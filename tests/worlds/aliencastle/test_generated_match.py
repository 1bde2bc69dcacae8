"""A match under generated rules: what it does, what it shows, and what its players find."""

import re

import pytest

from offworld import worlds
from offworld.core.dealings import ListsDealings
from offworld.core.episode import OPPONENT_SEATS, Branch, Effect
from offworld.core.errors import UsageError
from offworld.core.play import call_tool, play
from offworld.core.streams import Stream
from offworld.worlds import aliencastle
from offworld.worlds.aliencastle.generated.examiner import FormulaExaminer
from offworld.worlds.aliencastle.generated.match import TalliedMatch
from offworld.worlds.aliencastle.generated.report import write_report
from offworld.worlds.aliencastle.generated.rules import added, draw_formulas, laws_of
from offworld.worlds.aliencastle.generated.topics import TOPIC_OF, Site, Surroundings
from offworld.worlds.aliencastle.match import Seating
from offworld.worlds.castle.engine.moves import Build, Diplomacy, Orders
from tests.support.command import rows, succeed

WORLD = worlds.load("aliencastle-v2")
ME = Branch("c1")


def start(seed=1, seats=1, **given):
    return WORLD.start(seed, WORLD.resolve(given) | {OPPONENT_SEATS: ["c2", "c3", "c4"]}, seats)


def bots(episode, name):
    return {seat: WORLD.bot(name if seat == "c1" else "rival", Stream(1, seat)) for seat in episode.seats}


def with_other_yields(first):
    others = draw_formulas(first.level, Stream(7), "all")
    changed = {name: others[name] for name in ("supplies", "extractors", "crafts", "neighbours")}
    assert all(first.laws.changes[name] != rule for name, rule in changed.items())
    return FormulaExaminer(first.level, laws_of(first.laws.rulebook, {**first.laws.changes, **changed}), [])


def test_only_opponents_and_the_open_arm_are_told_the_rules():
    episode, opened = start(seats=2), start(seats=2, arm="open-before")
    assert tuple(episode.rulebook("c2")) == tuple(opened.rulebook("c2"))
    assert all(rule.formula in episode.rulebook("c2")[-1] for rule in episode.match.told("c2").values())
    assert tuple(episode.rulebook("c1")) == tuple(opened.rulebook("c1"))[:-1]
    for rule in episode.match.laws.changes.values():
        assert rule.formula in opened.rulebook("c1")[-1]
    assert (episode.view(ME).told, episode.view(ME).rules.quirks) == (None, ())


def test_what_opponents_build_owes_nothing_to_the_players_rules_on_yields():
    first = WORLD.examiner(1, "all")
    layouts = []
    for examiner in (first, with_other_yields(first)):
        match = TalliedMatch(examiner, start(seats=2, turns=20).match.state.scenario, 1, Seating(2, ["c2"], ["c2"]))
        play(match, bots(match, "idle"))
        theirs = match.state.colonies["c2"]
        layouts.append(([(each.kind, each.cell) for each in theirs.estate.structures.values()], theirs.stock))
        assert all(each.beyond > 0 for each in match.view(Branch("c2")).tallies[-1].outputs.values())
    assert layouts[0] == layouts[1]


def test_the_open_arm_has_a_tally_too():
    episode = start(arm="open-before", exam="none")
    episode.submit(ME, [Orders(until=4)])
    assert "t3 " in episode.observe(ME)
    assert "t3 " in call_tool(episode, ME, "notebook", {}).text


def test_nothing_that_is_shown_depends_on_a_rule_before_it_has_had_an_effect():
    """Two matches differ in every rule on yields. Producers are built and paused, so no such rule has an effect."""
    first = WORLD.examiner(1, "all")
    second = with_other_yields(first)
    scenario = start().match.state.scenario
    matches = [TalliedMatch(each, scenario, 1, Seating(1)) for each in (first, second)]
    arrays = WORLD.arrays(WORLD.resolve({}), 1)

    def shown(match, call):
        reply = call_tool(match, ME, "act", call)
        texts = [match.briefing("c1"), *match.rulebook("c1"), match.observe(ME), *match.notebook("c1")]
        drawn = {name: each.tolist() for name, each in arrays.draft(match.view(ME)).observe().items()}
        return reply, texts, call_tool(match, ME, "map", {}), match.picture("c1"), match.controls("c1"), drawn

    queue = [{"kind": "build", "structure": kind} for kind in (*TOPIC_OF, "warehouse", "watchtower", "monument")]
    pause = {"kind": "set_jobs", "paused": list(TOPIC_OF)}
    calls = [{"turn": 1, "actions": [pause], "queue": queue, "standing": {"gather": "wood"}, "until": 2}]
    for call in calls + [{"turn": turn, "actions": [{"kind": "gather", "x": 0, "y": 0}]} for turn in range(2, 9)]:
        assert shown(matches[0], call) == shown(matches[1], call)
    assert len(matches[0].view(ME).crew.jobs) >= 5
    assert "next +" not in matches[0].observe(ME)
    assert shown(matches[0], {"turn": 9, "actions": [{"kind": "set_jobs"}]}) != shown(
        matches[1], {"turn": 9, "actions": [{"kind": "set_jobs"}]}
    )


def test_the_ledger_and_the_tally_follow_the_formulas():
    episode = start(exam="none", turns=30)
    formulas, scientist, compared = episode.match.laws.changes, bots(episode, "scientist")["c1"], 0
    while episode.waiting():
        episode.submit(ME, scientist.decide(episode.view(ME)))
        view = episode.view(ME)
        for past in view.agenda.unread:
            tally = view.tallies[past.turn - 1]
            for topic, (cells, usual, beyond) in tally.outputs.items():
                made = sum(
                    max(
                        0,
                        amount
                        + added(formulas, topic, Site(*view.grid.xy(cell)))
                        + added(formulas, "neighbours", Surroundings.of(cell, view.grid, tally.working)),
                    )
                    for cell, amount in zip(cells, usual, strict=True)
                )
                assert beyond == made - sum(usual)
                (goods,) = (goods for source, goods, _ in past.ledger if source == "production")
                room = min(view.estate.store - view.stock[good] for good in ("food", "water"))
                if topic == "supplies" and tally.moment.season == 0 and room > 40:
                    assert goods["food"] + goods["water"] == made
                    compared += 1
            for good in ("food", "water"):
                used = sum(goods.get(good, 0) for source, goods, _ in past.ledger if source == "needs")
                assert used - view.rules.ration(tally.moment.people, False) == tally.tolls[good]
            assert tally.tolls == {
                name: added(formulas, name, tally.moment) * (past.turn % 3 == 0) for name in tally.tolls
            }
            assert bool(tally.tolls["sickness"]) == any(news.text == "1 fell sick" for news in past.news)
    assert compared > 5


def test_an_observation_has_a_line_for_each_turn_and_names_a_new_job_once():
    episode = start(exam="none")
    episode.submit(ME, [Build("well"), Orders(until=6)])
    (well,) = episode.view(ME).crew.jobs
    cell = episode.view(ME).grid.name(well.cell)
    lines = [line for line in episode.observe(ME).split("\n") if re.match(r"t\d+ \d+/\d+/0", line)]
    assert [line.split()[0] for line in lines] == ["t1", "t2", "t3", "t4", "t5"]
    assert [f"1 supplies (new {cell}) " in line for line in lines] == [False, False, True, False, False]
    assert f"1 supplies ({cell}) " in call_tool(episode, ME, "notebook", {}).text


def test_the_final_exam_has_sheets_then_the_report_then_both_scores():
    episode = WORLD.start(1, WORLD.resolve({"turns": 5}, copies=False), 1)
    examiner, last = WORLD.examiner(1, "all"), {"turn": 1, "until": 9}
    assert [call_tool(episode, ME, "act", last).effect for _ in range(2)] == [Effect.MOVE, Effect.REPEAT]
    assert episode.tasks_due(ME) == 10
    for number in range(3):
        assert call_tool(episode, ME, "observe", {"task": "rules"}).effect is Effect.REFUSED
        tasks = examiner.tasks[10 * number : 10 * number + 10]
        text = "\n".join(f"{task.id}: {task.reference if number else 'pass'}" for task in tasks)
        assert call_tool(episode, ME, "answer", {"task": f"s{number + 1}", "text": text}).effect is Effect.MOVE
    assert "score" not in episode.observe(ME)
    call_tool(episode, ME, "answer", {"task": "rules", "text": write_report(examiner.laws.changes)})
    outcome = episode.outcome().seats["c1"]
    assert f"Score {outcome.score}:" in episode.observe(ME)
    assert episode.observe(ME).endswith("Your score in the exam is 66.7 of 100.")
    assert outcome.axes["rules"] == {"found": 7, "altered": 7, "wrongly_accused": 0}


def test_copies_sit_only_the_last_exam_unless_more_are_asked_for():
    assert WORLD.resolve({})["milestones"] == [2]
    episode = start(turns=20, milestones="0,1,2")
    assert len(episode.waiting()) == 4
    milestones = play(episode, bots(episode, "scientist")).seats["c1"].learning.milestones
    assert milestones["0"] <= 20 < milestones["2"]


@pytest.mark.slow
def test_knowledge_decides_and_the_scientist_finds_it():
    scores = dict.fromkeys([("literalist", "explore"), ("scientist", "explore"), ("literalist", "open-before")], 0)
    lowest, highest = WORLD.score_range(WORLD.resolve({}))
    for seed in range(3):
        for player, arm in scores:
            episode = start(seed, 4, arm=arm)
            outcome = play(episode, bots(episode, player))
            assert all(lowest <= each.score <= highest for each in outcome.seats.values())
            scores[player, arm] += outcome.seats["c1"].score
            exam = outcome.seats["c1"].learning.milestones["2"]
            assert exam <= 20 if (player, arm) == ("literalist", "explore") else exam >= 80
    ignorant, learnt, told = scores.values()
    assert told > 2 * ignorant
    assert learnt - ignorant > 0.6 * (told - ignorant)
    assert isinstance(episode, ListsDealings)
    assert episode.dealings()


@pytest.mark.slow
def test_each_level_and_scenario_is_played_and_replayed_by_the_command(tmp_path):
    for level, scenario in ((1, "desert"), (2, "snow"), (3, "procedural")):
        flags = "--level", level, "--scenario", scenario, "--turns", 25, "--jobs", 1, "--out", tmp_path / scenario
        succeed("run", "aliencastle", "--player", "reference", "--seeds", 1, *flags)
        (row,) = rows(tmp_path / scenario)
        assert (row["level"], row["status"], list(row["milestones"])) == (level, "finished", ["2"])
    succeed("replay", tmp_path / "snow")


def test_a_variant_on_generated_rules_is_pointed_to_the_version_with_a_catalogue():
    with pytest.raises(UsageError, match="Build mine-v1 on aliencastle-v1"):
        aliencastle.variant("mine-v1", base="aliencastle-v2", kinds=[])


def test_the_land_and_quiet_rivals_are_listed_every_ten_turns():
    episode = start(seats=2, exam="none")

    def after(*move):
        episode.submit(ME, move)
        while episode.waiting()[0] != ME:
            episode.submit(Branch("c2"), ())
        return [bool(re.search(each, episode.observe(ME), re.M)) for each in (r"\d+,\d+=\d+", "^c2: ", "^Stock")]

    assert after(Orders(until=4)) == [True, True, True]
    assert after(Orders(until=7)) == [False, False, True]
    assert after(Diplomacy("c2", "contact"), Orders(until=9)) == [False, True, True]
    assert after(Orders(until=13)) == [True, True, True]
