"""A person's seat, in a browser. One server in this process serves every test."""

import json
import re

import httpx2
import pytest
from playwright.sync_api import expect

from offworld.runner.table import Table
from tests.support.command import journals, lines, rows, succeed, wait_until
from tests.support.providers.exchange import Call, Hold, Reply
from tests.support.providers.server import Provider
from tests.support.serving import serve_thread

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with serve_thread(tmp_path_factory.mktemp("seats") / "runs") as host:
        yield host


@pytest.fixture
def run_out(monkeypatch):
    """Ends the time for the move that is due from a seat."""
    late, deadline_left = {}, Table.deadline_left

    def shortened(table, branch):
        if (seconds := deadline_left(table, branch)) is None:
            return None
        return 0 if late.get((table.path, branch.seat)) == table.state.meters[branch.seat].calls else min(seconds, 0.05)

    monkeypatch.setattr(Table, "deadline_left", shortened)
    return lambda journal, seat: late.update({(journal, seat): sum(each["seat"] == seat for each in calls(journal))})


def open_table(host, world, *flags):
    opened = json.loads(succeed("open", world, *flags, "--out", host.folder, "--json").out)
    return opened, host.folder / "episodes" / opened["journal"]


def sit(visit, opened):
    page = visit(opened["seats"][0]["url"])
    press(page, "Take the seat")
    return page


def press(page, name):
    page.get_by_role("button", name=re.compile(f"^{name}")).first.click()


def hand_in(page):
    title = page.get_by_role("heading", name=re.compile("^Exam")).inner_text()
    press(page, "Hand in")
    press(page, "Hand in for good")
    expect(page.get_by_role("heading", name=title)).to_have_count(0)


def calls(journal, *tools):
    return [line for line in lines(journal) if line["type"] == "call" and (not tools or line["tool"] in tools)]


def references(world, *flags):
    return {task["id"]: task["reference"] for task in json.loads(succeed("show", world, *flags, "--json").out)["tasks"]}


def is_saved(page):
    expect(page.locator("#saved")).to_have_text("Saved")


def test_a_person_shares_a_table_with_a_model_and_moves_to_another_browser(host, visit):
    def act(turn, *actions):
        return Reply([Call("act", {"turn": turn, "actions": actions})])

    offer = {"kind": "trade_offer", "target_colony_id": "c1", "give": {"wood": 1}, "receive": {"stone": 1}}
    script = {
        1: act(1, {"kind": "diplomacy", "target_colony_id": "c1", "operation": "contact"}),
        2: act(2, {"kind": "message", "target_colony_id": "c1", "text": "Greetings"}, offer),
        3: (thinking := Hold()),
    }
    with Provider(script=script) as model:
        opened, journal = open_table(host, "castle", "--seats", f"human,{model.player}", "--turns", 8)
        page = sit(visit, opened)
        expect(page.get_by_role("timer")).to_contain_text(re.compile("^[345]:"))
        assert not re.search(r"call (of )?act|observ|\w\(\w+, ", page.locator("#book").text_content())
        press(page, "End turn 1")
        press(page, "End turn 2")

        press(page, "Decline")
        expect(page.get_by_role("button", name=re.compile("^Accept"))).to_be_disabled()
        page.get_by_text("Message c2", exact=True).click()
        page.get_by_label("Message to c2").fill("No, thank you")
        press(page, "End turn 3")
        press(page, "Send it too")
        expect(page.locator("#sent li")).to_have_text([re.compile("^decline offer"), "message c2: No, thank you"])
        thinking.release()

        # The letters leave the view after three turns.
        for turn in range(4, 7):
            press(page, f"End turn {turn}")
        expect(page.locator("#heading")).to_have_text("Turn 7 of 8")
        press(page, "Build farm")
        page.get_by_text("Message c2", exact=True).click()
        page.get_by_label("Message to c2").fill("Half a thought")
        is_saved(page)
        page.close()

        invited = json.loads(succeed("invite", opened["table"], "c1", "--out", host.folder, "--json").out)
        page = visit(invited["url"])
        expect(page.locator("#talk blockquote")).to_have_text(["No, thank you", "Greetings"])
        expect(page.locator("#now li")).to_contain_text(["Build farm"])
        expect(page.get_by_label("Message to c2")).to_have_value("Half a thought")
        for turn in (7, 8):
            press(page, f"End turn {turn}")
            press(page, "Keep it for later")
        expect(page.locator("#standings tr")).to_have_count(2)
        wait_until(lambda: lines(journal)[-1]["type"] == "result")
        heard = "".join(text for request in model.requests for text in request.texts)
    assert "No, thank you" in heard and "Half a thought" not in heard + journal.read_text()
    assert [row["status"] for row in rows(journal)] == ["finished"] * 2
    page.reload()
    expect(page.locator("#talk blockquote")).to_have_count(2)


def test_a_deadline_sends_the_orders_and_only_sent_orders_are_listed(host, visit, run_out):
    opened, journal = open_table(host, "castle", "--seats", "human,human", "--turns", 3)
    first, second = (
        httpx2.Client(base_url=host.site, headers={"Authorization": f"Bearer {seat['token']}"}, trust_env=False)
        for seat in opened["seats"]
    )
    page = sit(visit, opened)
    second.post("/seat/call", json={"tool": "observe"})
    press(page, "Queue: Build well")
    page.locator(".tiles .river.reach").first.click(force=True)
    gather = page.get_by_role("button", name=re.compile("^Gather"))
    # The first click was on a cell, so this is no second helping.
    gather.dispatch_event("click", {"detail": 2})
    expect(page.locator("#now li")).to_have_count(0)
    gather.dblclick()
    expect(page.locator("#now li")).to_have_count(2)
    page.locator("#queue input").fill("2.5")
    page.locator('[name="keep.wood"]').fill("-3")
    page.locator('[name="keep.wood"]').blur()
    is_saved(page)

    run_out(journal, "c1")
    expect(page.locator("#missed")).to_have_text("The deadline has sent what you had ready for one of your moves.")
    (sent,) = (line["arguments"] for line in calls(journal, "act"))
    assert [each["kind"] for each in sent["actions"]] == ["gather"] * 2
    assert sent["queue"] == [{"kind": "build", "structure": "well", "from_turn": 2}]
    assert sent["standing"]["keep"] == {"wood": 0}

    second.post("/seat/call", json={"tool": "act", "arguments": {"turn": 1}})
    expect(page.locator("#heading")).to_have_text("Turn 2 of 3")
    press(page, "Make contact")
    with pytest.raises(httpx2.ReadTimeout):
        first.post("/seat/call", json={"tool": "act", "arguments": {"turn": 2, "queue": []}}, timeout=0.2)
    expect(page.locator("#orders")).to_contain_text("Your move is in")
    expect(page.locator("#orders li")).to_have_count(0)


def test_a_page_that_was_left_open_does_not_overwrite_another_browsers_draft(host, visit):
    opened, _ = open_table(host, "aliencode", "--player", "human:twice", "--level", 1)
    old = sit(visit, opened)
    old.get_by_label("Probe").fill("old")
    is_saved(old)
    new = visit(opened["seats"][0]["url"])
    new.get_by_label("Probe").fill("old and much more")
    is_saved(new)
    # The fixture agrees to load the other version.
    with old.expect_event("dialog"):
        old.get_by_label("Probe").fill("old!")
    expect(old.get_by_label("Probe")).to_have_text("old and much more")


def test_no_stray_key_spends_a_probe_or_an_answer_and_a_deadline_hands_in_a_sheet(host, visit, run_out):
    flags = "--player", "human", "--arm", "open-after", "--rounds", 1, "--tasks", 3, "--deadline", 300
    opened, journal = open_table(host, "aliencode", *flags)
    page = sit(visit, opened)
    expect(page.get_by_role("heading", name="Round 1 of 1: the last round")).to_be_visible()
    expect(page.locator("#manual pre").first).to_be_visible()
    assert "`" not in page.locator("#manual").text_content()
    page.get_by_label("Probe").click()
    page.keyboard.type("UPON YES:\n")
    page.keyboard.press("Tab")
    page.keyboard.type(" EMIT(5)")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".probes .result")).to_have_text("5")
    assert [line["arguments"]["text"] for line in calls(journal, "probe")] == ["UPON YES:\n     EMIT(5)"]
    press(page, "End the last round")
    press(page, "End it")
    truth = page.locator("#told pre")
    expect(truth).to_be_visible()
    told = truth.inner_text()
    press(page, "Go to the exam")

    expect(page.locator(".question")).to_have_count(3)
    expect(truth).to_have_text(told)
    answers = references("aliencode")
    for question in page.locator(".question").all()[:2]:
        answer, fields = answers[question.get_attribute("aria-label")], question.locator("input").all()
        parts = re.fullmatch(r"x = (.*), y = (.*)|\[1\] (.*); \[2\] (.*)|(.*)", answer).groups()
        for field, part in zip(fields, filter(None, parts), strict=True):
            field.fill(part)
    page.locator(".question input").last.focus()
    for key in ("Tab", "Space"):
        page.keyboard.press(key)
    expect(page.get_by_role("dialog")).to_contain_text("You have given no answer to t")
    page.keyboard.press("Space")
    expect(page.get_by_role("dialog")).to_have_count(0)
    is_saved(page)
    assert calls(journal, "answer") == []

    run_out(journal, "p1")
    expect(page.get_by_role("heading", name="Exam: the rule report")).to_be_visible()
    hand_in(page)
    wait_until(lambda: lines(journal)[-1]["type"] == "result")
    page.reload()
    expect(page.locator("#marks h2")).to_have_text("Match over. Your score is 66.7 of 100")
    expect(page.locator("#marks .task .mark.right")).to_have_count(2)
    assert round(rows(journal)[0]["score"], 1) == 66.7


def test_the_first_alien_castle_is_answered_with_a_number_and_by_choosing(host, visit):
    opened, journal = open_table(host, "aliencastle-v1", "--player", "human", "--turns", 1, "--tasks", 1)
    page = sit(visit, opened)
    press(page, "End turn 1")
    topics = page.locator(".question fieldset")
    expect(topics.first).to_be_visible()
    shown = json.loads(succeed("show", "aliencastle-v1", "--json").out)
    for target in shown["targets"]:
        if target["altered"]:
            page.get_by_role("radio", name=target["description"]).check()
    hand_in(page)
    task = page.locator(".question").get_attribute("aria-label")
    page.get_by_role("spinbutton").fill(references("aliencastle-v1")[task])
    hand_in(page)
    expect(page.locator("#marks")).to_contain_text(
        re.compile("graded apart, is 100.0 of 100.*8 of 8 hidden rules found")
    )
    expect(page.locator("#heading")).to_contain_text("Match over")
    assert [line["effect"] for line in calls(journal, "answer")] == ["move"] * 2


def test_the_guide_leads_through_a_probing_world_and_back_to_the_seat(host, visit):
    opened, _ = open_table(host, "alienlogic", "--player", "human")
    before = journals(host.folder)
    page = visit(opened["seats"][0]["url"])
    press(page, "Try a guided match first")
    press(page, "Begin")
    guide = page.locator("#guide")
    for button, step in (("Next", 2), ("Start from an example", 3), ("Run probe", 4), ("Next", 5)):
        press(page, button)
        expect(guide).to_contain_text(f"Step {step} of 5")
    expect(page.locator("#end-round")).to_have_css("outline-width", "3px")
    press(page, "End the last round")
    press(page, "End it")
    expect(guide).to_contain_text("This is the exam")
    page.get_by_label("UNPROVABLE").first.check()
    hand_in(page)
    page.get_by_label("U2:").check()
    hand_in(page)
    expect(page.locator("#marks")).to_contain_text("1 unanswered")
    page.get_by_role("link", name="Go on").click()
    expect(page.get_by_role("button", name="Take the seat")).to_be_visible()
    assert journals(host.folder) == before


def test_the_guide_follows_a_first_turn_and_a_first_queue(host, visit):
    page = visit(host.site + host.practice.open("castle"))
    press(page, "Begin")
    guide = page.locator("#guide")
    for button, step in (
        ("Next", 2),
        ("Build farm", 3),
        ("End turn", 4),
        ("Queue: Build well", 4),
        ("Queue: Build h", 5),
    ):
        press(page, button)
        expect(guide).to_contain_text(f"Step {step} of 8")
    page.get_by_label("Put out fires").check()
    page.get_by_label("when the queue is done").check()
    press(page, "Play the queue")
    expect(guide).to_contain_text("Step 7 of 8")
    expect(page.locator("#dealings")).to_have_css("outline-width", "3px")
