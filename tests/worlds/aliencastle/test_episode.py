import re

import pytest

from offworld import worlds
from offworld.core.episode import OPPONENT_SEATS, Branch, Effect
from offworld.core.play import call_tool, play
from offworld.core.streams import Stream
from offworld.worlds.aliencastle.hidden_rules import laws_of
from offworld.worlds.aliencastle.match import AlienMatch
from offworld.worlds.castle.rules.standard import STANDARD
from offworld.worlds.castle.text.rulebook import rulebook
from tests.support.command import offworld, rows, succeed
from tests.support.providers import Call, Provider, Reply
from tests.support.providers.policies import turn_of

WORLD = worlds.load("aliencastle-v1")
ME, RIVAL = Branch("c1"), Branch("c2")


def start(seed=1, seats=2, **given):
    return WORLD.start(seed, WORLD.resolve(given) | {OPPONENT_SEATS: ["c2"]}, seats)


def seat_bots(episode, *names):
    return {seat: WORLD.bot(name, Stream(1, seat)) for seat, name in zip(episode.seats, names, strict=True)}


def test_only_opponents_and_the_open_arm_have_the_true_rulebook():
    episode, opened = start(), start(arm="open-before")
    changes = [change.description for change in WORLD.examiner(1, "all").laws.changes.values()]
    assert tuple(episode.rulebook("c1")) == rulebook(STANDARD, episode.match.state.scenario)
    assert episode.rulebook("c2") == opened.rulebook("c1")
    assert all(change in opened.rulebook("c1")[-1] for change in changes)
    assert "are wrong" in episode.briefing("c1")
    assert {branch.seat for branch in episode.waiting() if branch.parent} == {"c1"}


@pytest.mark.slow
def test_a_change_that_has_had_no_effect_yet_is_in_nothing_that_the_seat_is_shown():
    """Each pair of matches is played alike, and must look alike until the ledger, the news or the colony differs."""
    compared = 0
    for kind in WORLD.catalogue:
        law = WORLD.examiner(1, "all").laws.targets[0]._replace(kind=kind, change=kind.changes[0], altered=True)
        plain, altered = (
            AlienMatch(laws_of(STANDARD, each), STANDARD.scenarios["grassland"], 1, 1, ()) for each in ([], [law])
        )
        steward = WORLD.bot("steward", Stream(1))
        for _ in range(12):
            one, other = plain.view(ME), altered.view(ME)
            facts = [
                (each.stock, each.folk, each.results, each.news, each.score, repr(each.estate)) for each in (one, other)
            ]
            if facts[0] != facts[1]:
                break
            assert (other.rules, other.told, other.income()) == (STANDARD, None, one.income())
            assert (plain.observe(ME), plain.controls("c1")) == (altered.observe(ME), altered.controls("c1"))
            assert plain.picture("c1") == altered.picture("c1")
            assert "per turn" not in altered.observe(ME)
            compared += 1
            move = steward.decide(one)
            plain.submit(ME, move)
            altered.submit(ME, move)
    assert compared > 5 * len(WORLD.catalogue)


def test_a_copy_cannot_play_and_the_main_line_cannot_see_a_task():
    episode = start(tasks=2)
    report, first, second = (branch for branch in episode.waiting() if branch.parent)
    own, other = (branch.name.split("/")[1] for branch in (first, second))
    for branch, tool, arguments in [
        (first, "act", {"turn": 1, "actions": []}),
        (first, "map", {}),
        (first, "observe", {"task": other}),
        (first, "answer", {"task": other, "text": "1"}),
        (report, "observe", {"task": own}),
        (ME, "observe", {"task": own}),
        (ME, "answer", {"task": own, "text": "1"}),
        (ME, "act", {"turn": 1, "actions": []}),
        (RIVAL, "observe", {"task": own}),
    ]:
        assert call_tool(episode, branch, tool, arguments).effect is Effect.REFUSED, (branch, tool)
    assert "position" not in episode.observe(ME)
    episode.skip(first)
    assert call_tool(episode, first, "act", {"turn": 1, "actions": []}).effect is Effect.REFUSED


def test_the_last_move_can_be_sent_again_in_the_final_exam_and_the_notebook_holds_it():
    episode = WORLD.start(1, WORLD.resolve({"turns": 1, "tasks": 1}, copies=False), 1)
    move = {"turn": 1, "actions": [{"kind": "scout", "x": 0, "y": 0}]}
    effects = [call_tool(episode, ME, "act", each).effect for each in (move, move, {"turn": 1, "actions": []})]
    assert effects == [Effect.MOVE, Effect.REPEAT, Effect.REFUSED]
    assert episode.observe(ME).startswith("Exam")
    assert "Turn 1\n- scout 0,0: a scout sets out\nLedger:" in call_tool(episode, ME, "notebook", {}).text


def test_a_colony_that_dies_early_sits_one_exam_for_the_milestones_left():
    episode = start(turns=200, tasks=2)
    outcome = play(episode, seat_bots(episode, "idle", "steward")).seats
    assert outcome["c1"].axes["survival"]["turns_alive"] < 100
    assert list(outcome["c1"].learning.milestones) == ["0", "1", "2"]
    assert [exam.milestone for exam in episode._rooms["c1"].exams] == [0, 2]
    assert outcome["c2"].learning is None


@pytest.mark.slow
def test_the_exam_changes_no_score():
    scores = set()
    for exam in ("copies", "final", "none"):
        episode = start(turns=20, exam=exam)
        scores.add(play(episode, seat_bots(episode, "scientist", "raider")).seats["c1"].score)
    assert len(scores) == 1


@pytest.mark.slow
def test_the_scientist_learns_from_play_alone_and_the_open_book_is_compared_by_arm(tmp_path):
    flags = "aliencastle-v1", "--seeds", "1-2", "--turns", 40, "--jobs", 1, "--out", tmp_path
    succeed("run", *flags, "--player", "scientist", "--player", "literalist")
    succeed("run", *flags, "--player", "literalist", "--arm", "open-before")
    found = {(row["player"], row["arm"], row["seed"]): row["milestones"] for row in rows(tmp_path)}
    for seed in (1, 2):
        floor = found["literalist", "explore", seed]["2"]
        assert found["scientist", "explore", seed]["0"] == floor <= 40
        assert found["scientist", "explore", seed]["2"] >= floor + 30
        assert set(found["literalist", "open-before", seed].values()) == {100}
    compared = succeed("compare", tmp_path, "--label-a", "literalist", "--label-b", "literalist")
    assert "open-before" in compared.out
    succeed("replay", tmp_path)


@pytest.mark.slow
def test_no_question_reaches_a_models_main_conversation(tmp_path, monkeypatch):
    def policy(request):
        if task := re.search(r'answer\(task="(\w+)"', request.texts[-1]):
            return Reply([Call("answer", {"task": task[1], "text": "" if task[1] == "rules" else "7"})])
        return Reply([Call("act", {"turn": turn_of(request), "actions": []})])

    with Provider("anthropic", policy) as provider:
        for name, value in provider.environment.items():
            monkeypatch.setenv(name, value)
        plan = tmp_path / "plan.toml"
        runs = '[[runs]]\nworld = "aliencastle-v1"\nseeds = 1\nturns = 4\ntasks = 2'
        plan.write_text(provider.toml("model") + runs)
        succeed("run", plan, "--out", tmp_path)
    assert not provider.rejections
    exams_seen = [sum("Exam, closed book" in text for text in request.texts) for request in provider.requests]
    assert exams_seen == [1, 1, 1, 0, 0, 1, 1, 1, 0, 0, 1, 1, 1]
    assert list(rows(tmp_path)[0]["milestones"]) == ["0", "1", "2"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [(("--rounds", 2), "rounds does not apply"), (("--arm", "think"), "open-before"), (("--tasks", 31), "1 to 30")],
)
def test_an_option_of_another_world_is_refused(tmp_path, flags, message):
    ran = offworld("run", "aliencastle-v1", "--player", "idle", "--out", tmp_path, *flags)
    assert ran.status == 2
    assert message in ran.err


@pytest.mark.slow
def test_rivals_with_the_true_rulebook_are_not_taken_for_the_same_bots_without_it(tmp_path):
    common = ["--turns", "3", "--seeds", "1-3", "--exam", "none"]
    succeed("run", "aliencastle-v1", "--seats", "literalist,steward", *common, "--out", tmp_path / "a")
    succeed(
        "run", "aliencastle-v1", "--player", "literalist", "--opponents", "steward", *common, "--out", tmp_path / "b"
    )
    ran = offworld("compare", tmp_path / "a", tmp_path / "b", "--label-a", "literalist")
    assert (ran.status, "steward (as a player) against steward" in ran.err) == (2, True), ran.err


def test_the_match_itself_shows_only_the_seats_rulebook():
    match = start().match
    assert match.rulebook("c1")[0] in match.call(ME, "rules", {}).text
    assert match.rulebook("c1")[0] != match.rulebook("c2")[0]


def test_exam_answers_do_not_dilute_the_failure_rate():
    attempts = []
    for exam in ("copies", "none"):
        episode = start(turns=4, exam=exam, tasks=3)
        attempts.append(play(episode, seat_bots(episode, "literalist", "idle")).seats["c1"].attempted)
    assert attempts[0] == attempts[1] > 0
