import json
import re
from functools import partial

import pytest
from playwright.sync_api import expect

from tests.server.pages.conftest import MARKUP
from tests.support.command import journals, lines, rows, succeed, wait_until

pytestmark = pytest.mark.slow


def open_from_form(operator, site, **fields):
    """Gives the link of each human seat, and the table's journal."""
    operator.goto(f"{site.url}/tables")
    operator.get_by_text("More", exact=True).click()
    operator.select_option("[name=world]", world := fields.pop("world"))
    for name, value in fields.items():
        field = operator.locator(f'[name="{name}"], [name="{world}.{name}"]')
        (field.select_option if name in ("scenario", "level") else field.fill)(str(value))
    operator.get_by_role("button", name="Open table").click()
    episode = operator.get_by_role("link", name="Watch the table").get_attribute("href").rpartition("/")[2]
    links = [link.get_attribute("href") for link in operator.get_by_role("link", name="Play seat").all()]
    return links, site.folder / "episodes" / f"{episode}.jsonl"


def open_by_command(site, world, *flags):
    opened = json.loads(succeed("open", world, *flags, "--out", site.folder, "--json").out)
    return [seat["url"] for seat in opened["seats"]], next(site.folder.glob(f"episodes/*{opened['table']}.jsonl"))


def sit(visit, link):
    page = visit(link)
    page.get_by_role("button", name="Take the seat").click()
    return page


def press(page, name):
    page.get_by_role("button", name=re.compile(f"^{name}")).first.click()


def hand_in(page):
    press(page, "Hand in")
    press(page, "Hand in for good")


def end_last_round(page):
    press(page, "End the last round")
    press(page, "End it")


def choose_a_site(page):
    for cell in page.locator(".tiles .land.reach").all():
        cell.click(force=True)
        if "free land" in page.locator("#cell h2").inner_text():
            return


def end_turn_of(ann, bo, number):
    press(ann, f"End turn {number}")
    expect(ann.locator("#orders")).to_contain_text("Waiting for c2")
    press(bo, f"End turn {number}")


def test_two_people_play_the_first_version_by_clicking_and_the_operator_watches(site, visit):
    links, journal = open_by_command(site, "castle-v1", "--seats", "human:ann,human:bo,steward", "--turns", 4)
    operator = visit(site.sign_in)
    operator.goto(f"{site.url}/runs/-/episodes/{journal.stem}")
    ann, bo = (sit(visit, link) for link in links)
    end_turn = partial(end_turn_of, ann, bo)

    expect(ann.locator("#heading")).to_have_text("Turn 1 of 4")
    choose_a_site(ann)
    expect(ann.get_by_role("button", name="Queue")).to_have_count(0)
    expect(ann.get_by_role("button", name="Build farm")).to_contain_text("6 wood")
    expect(ann.get_by_role("button", name="Build monument")).to_be_disabled()
    press(ann, "Build farm")
    press(ann, "Make contact")
    ann.reload()
    expect(ann.locator(".orders li")).to_have_count(2)
    end_turn(1)

    expect(ann.locator("#last")).to_contain_text("begun as s2")
    ann.get_by_text("Message c2", exact=True).click()
    ann.get_by_label("Message to c2").fill(MARKUP)
    ann.reload()
    expect(ann.get_by_label("Message to c2")).to_have_value(MARKUP)
    press(ann, "Add to orders")
    ann.get_by_text("Trade with c2").click()
    ann.fill("[name='give.wood']", "5")
    ann.fill("[name='receive.stone']", "5")
    ann.locator("details[open] form").get_by_role("button", name="Add to orders").click()
    end_turn(2)

    expect(bo.locator("#talk blockquote")).to_have_text(MARKUP)
    expect(operator.locator("#talk blockquote")).to_have_text(MARKUP)
    press(bo, "Accept")
    expect(bo.get_by_role("button", name="Decline")).to_be_disabled()
    end_turn(3)
    expect(ann.locator("#last")).to_contain_text("c2 accepted your offer")
    end_turn(4)
    expect(ann.locator("#heading")).to_contain_text("Match over")
    expect(operator.locator("#status")).to_contain_text("After turn 4 of 4")
    bo.reload()
    expect(bo.locator("#heading")).to_contain_text("Match over")

    found = {row["player"]: row for row in rows(journal)}
    assert (found["human:ann"]["status"], found["human:ann"]["failure_rate"]) == ("finished", 0)
    assert found["human:ann"]["axes"]["trade"]["trades"] == 1
    succeed("replay", journal)


def test_a_person_leaves_a_queue_and_standing_orders_and_is_told_what_came_of_them(site, visit):
    operator = visit(site.sign_in)
    (link,), journal = open_from_form(operator, site, world="castle", level=1, turns=6, opponents="idle")
    page = sit(visit, link)
    page.get_by_role("button", name="Queue: Build well").dblclick()
    choose_a_site(page)
    x, y = map(int, re.findall(r"\d+", page.locator("#cell h2").inner_text()))
    press(page, "Queue: Build farm")
    expect(page.get_by_role("button", name=re.compile("^Build house"))).to_be_disabled()
    press(page, "Move up: Build farm")
    page.get_by_label("From turn: Build well").fill("3")
    page.get_by_label("Put out fires").check()
    page.select_option("[name=gather]", "wood")
    page.fill("[name='keep.stone']", "2")
    page.get_by_text("Jobs", exact=True).click()
    press(page, "Staff well sooner")
    press(page, "Pause market")
    page.get_by_label("when the queue is done").check()
    page.reload()
    press(page, "Play the queue")

    expect(page.locator("#heading")).to_have_text("Turn 4 of 6")
    expect(page.locator("#why")).to_contain_text("the queue is done")
    expect(page.locator("#last")).to_contain_text(re.compile(f"Turns 1 to 3.*build well.*build farm {x},{y}"))
    (sent,) = (line["arguments"] for line in lines(journal) if line.get("tool") == "act")
    assert sent["queue"] == [
        {"kind": "build", "structure": "farm", "x": x, "y": y},
        {"kind": "build", "structure": "well", "from_turn": 3},
    ]
    assert sent["standing"] == {"douse": True, "repair": False, "gather": "wood", "keep": {"stone": 2}, "quiet": False}
    assert [(each["first"][0], each["paused"]) for each in sent["actions"]] == [("well", ["market"])]
    expect(page.get_by_label("Put out fires")).to_be_checked()

    page.get_by_label("Turn to be asked on").fill("2")
    press(page, "Play until turn 2")
    page.get_by_label("Turn to be asked on").fill("7")
    press(page, "Play to the end")
    expect(page.locator("#last")).to_contain_text("Turns 4 to 6")
    wait_until(lambda: lines(journal)[-1]["type"] == "result")
    scores = sorted(lines(journal)[-1]["scores"].values(), reverse=True)
    expect(page.locator("#standings strong")).to_have_text([*map(str, scores)])
    assert [(row["level"], row["failure_rate"]) for row in rows(journal)] == [(1, 0)]


def test_a_pact_is_made_and_broken_and_only_the_operator_sees_through_a_lie(site, visit):
    operator = visit(site.sign_in)
    links, _ = open_from_form(operator, site, world="castle", player="human:ann,human:bo", turns=5)
    operator.get_by_role("link", name="Watch the table").click()
    ann, bo = (sit(visit, link) for link in links)
    press(ann, "Make contact")
    end_turn_of(ann, bo, 1)

    ann.get_by_text("Message c2", exact=True).click()
    ann.get_by_label("Message to c2").fill(MARKUP)
    ann.fill("[name='claim.people']", "0")
    press(ann, "Add to orders")
    ann.get_by_text("Offer c2 a pact").click()
    ann.get_by_label("Promise 1: duty").select_option("no_raid")
    ann.fill("[name=turn1]", "5")
    ann.get_by_label("Promise 2: duty").select_option("deliver")
    press(ann, "Add to orders")
    expect(ann.get_by_role("alert").filter(has_text="Name the goods")).to_be_visible()
    ann.fill("[name='goods2.wood']", "5")
    press(ann, "Add to orders")
    end_turn_of(ann, bo, 2)

    expect(bo.locator("#why")).to_contain_text("word from a rival")
    expect(bo.locator("#talk")).to_contain_text("claims to have 0 people")
    expect(bo.locator(".truth")).to_have_count(0)
    room = bo.locator("#orders h2").inner_text()
    press(bo, "Accept")
    expect(bo.get_by_role("button", name="Decline")).to_be_disabled()
    expect(bo.locator("#orders h2")).to_have_text(room)
    end_turn_of(ann, bo, 3)
    press(ann, "Break")
    end_turn_of(ann, bo, 4)
    expect(bo.locator("#dealings")).to_contain_text(re.compile("0 kept, 1 broken.*broken by c1 on turn 4"))

    promises = ["c1 keeps the peace through turn 5 broken", "c2 delivers 5 wood on turn 3 kept"]
    expect(operator.locator("#pacts .promises li")).to_have_text(promises)
    expect(operator.locator("#talk .truth")).to_have_text(re.compile(r"False: it has \d+ people"))
    operator.reload()
    expect(operator.locator("#account")).to_contain_text("that it had 0 people. False")
    expect(operator.locator("#account")).to_contain_text("<img src=x")
    operator.select_option("#fog", "c2")
    expect(operator.locator("#account")).to_be_hidden()
    expect(operator.locator("#talk")).to_contain_text("claims to have 0 people")
    expect(operator.locator(".truth")).to_have_count(0)


def test_a_double_click_plays_one_move_and_a_missed_deadline_is_told(site, visit):
    def seat(*flags):
        (link,), _ = open_by_command(site, "castle-v2", "--player", "human", *flags)
        return sit(visit, link)

    page = seat("--deadline", 0)
    press(page, "End turn 1")
    page.get_by_role("button", name="End turn 2").dispatch_event("click", {"detail": 2})
    press(page, "Make contact")
    expect(page.locator("#heading")).to_have_text("Turn 2 of 80")
    expect(seat("--deadline", 0.2, "--turns", 2).locator("#missed")).to_contain_text("2 of your moves")


def test_a_replay_is_scrubbed_stepped_played_and_linked(site, visit):
    page = visit(site.sign_in)
    page.get_by_role("link", name="past").click()
    expect(page.get_by_role("cell", name=MARKUP).first).to_be_visible()
    page.get_by_role("link", name="castle, seed 1").first.click()
    status = page.locator("#status")
    expect(status).to_contain_text("After turn 80 of 80")
    expect(page.locator("#scores")).to_contain_text(MARKUP)
    journal = next(path for path in journals(site.folder / "past") if path.stem in page.url)
    assert page.locator("#scores td strong").all_inner_texts() == [*map(str, lines(journal)[-1]["scores"].values())]

    season = page.locator("#calendar title").first.text_content()
    name, first = re.match(r"(\w+), turns (\d+)", season).groups()
    for turn, weather in ((int(first) - 2, ""), (int(first) - 1, name)):
        page.get_by_label("Turn", exact=True).fill(str(turn))
        expect(page.locator(".map")).to_have_attribute("data-weather", weather)

    page.get_by_label("Turn", exact=True).fill("12")
    expect(status).to_contain_text("After turn 12 of")
    page.keyboard.press("ArrowRight")
    expect(status).to_contain_text("After turn 13 of")
    expect(page.locator(".tiles .unknown")).to_have_count(0)
    page.select_option("#fog", "c2")
    expect(page).to_have_url(re.compile("#turn=13&fog=c2$"))
    page.reload()
    expect(status).to_contain_text("After turn 13 of")
    expect(page.locator(".tiles .unknown").first).to_be_attached()
    expect(page.locator("#scores td strong")).to_have_count(1)
    press(page, "Play")
    expect(status).not_to_contain_text("After turn 13 of")
    press(page, "Pause")


def test_the_pages_of_results_give_the_commands_verdict_and_keep_names_as_text(site, visit):
    compared = json.loads(succeed("compare", site.folder / "past", "--json").out)
    page = visit(site.sign_in)
    page.get_by_role("link", name="past").click()
    for tab in ("Report", "Compare"):
        page.get_by_role("link", name=tab, exact=True).click()
        expect(page.locator("h1")).to_have_text(compared["sentence"])
        page.go_back()
    page.goto(f"{site.url}/leaderboard?run=past")
    expect(page.locator("table")).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0


def test_a_person_probes_an_alien_world_and_answers_a_task(site, visit):
    operator = visit(site.sign_in)
    (link,), journal = open_from_form(operator, site, world="aliencode", scenario="classic", tasks=1, rounds=1)
    page = sit(visit, link)
    page.get_by_label("Probe").fill(f"EMIT(100) # {MARKUP}")
    page.reload()
    press(page, "Run probe")
    expect(page.locator(".probes .result")).to_have_text("127")
    expect(page.locator(".probes")).to_contain_text(MARKUP)
    end_last_round(page)

    expect(page.get_by_role("heading", name=re.compile(r"Exam: task t\d"))).to_be_visible()
    task = page.locator(".question").get_attribute("aria-label")
    page.get_by_label("Answer").fill("Something like this.")
    hand_in(page)
    expect(page.locator("#notice")).to_contain_text("Not handed in")
    expect(page.get_by_label("Answer")).to_have_text("Something like this.")
    shown = json.loads(succeed("show", "aliencode", "--scenario", "classic", "--json").out)
    reference = next(each["reference"] for each in shown["tasks"] if each["id"] == task)
    page.get_by_label("Answer").fill(reference)
    hand_in(page)
    expect(page.get_by_role("heading", name="Exam: the rule report")).to_be_visible()
    hand_in(page)
    expect(page.locator("#marks")).to_contain_text("Your score is 100.0 of 100")
    wait_until(lambda: lines(journal)[-1]["type"] == "result")
    assert [(row["player"], row["score"], row["options"]["exam"]) for row in rows(journal)] == [("human", 100, "final")]

    operator.get_by_role("link", name="Watch the table").click()
    expect(operator.locator("h1")).to_contain_text("human scored 100")
    expect(operator.locator("#probes")).to_contain_text(MARKUP)
    expect(operator.locator("#rules")).to_contain_text("missed")


def test_a_person_plays_the_first_alien_castle_and_sits_its_exam(site, visit):
    (link,), journal = open_by_command(site, "aliencastle-v1", "--player", "human", "--turns", 2, "--tasks", 1)
    page = sit(visit, link)
    press(page, "End turn 1")
    expect(page.locator("#last")).to_contain_text("Ledger: needs")
    expect(page.locator("#summary")).not_to_contain_text("a turn")
    expect(page.locator("#notebook")).to_contain_text("Turn 1")
    # The rulebook's price may be wrong, so an order that seems too dear can still be tried.
    choose_a_site(page)
    monument = page.get_by_role("button", name=re.compile("^Build monument"))
    expect(monument).to_contain_text("you lack")
    expect(monument).to_be_enabled()
    press(page, "End turn 2")
    expect(page.get_by_role("heading", name="Exam: the rule report")).to_be_visible()
    hand_in(page)

    expect(page.get_by_role("heading", name=re.compile(r"Exam: task q\d"))).to_be_visible()
    task = page.locator(".question").get_attribute("aria-label")
    shown = json.loads(succeed("show", "aliencastle-v1", "--json").out)
    page.get_by_label("Answer").fill(next(each["reference"] for each in shown["tasks"] if each["id"] == task))
    hand_in(page)
    expect(page.locator("#heading")).to_contain_text("Match over")
    wait_until(lambda: lines(journal)[-1]["type"] == "result")
    assert [row["milestones"] for row in rows(journal)] == [{"2": 100}]

    operator = visit(site.sign_in)
    operator.goto(f"{site.url}/runs/-/episodes/{journal.stem}")
    expect(operator.locator("#status")).to_contain_text("After turn 2 of 2")
    expect(operator.locator("#rules .mark.wrong")).to_have_count(8)
    expect(operator.locator("#answers .mark.right")).to_have_count(1)


def test_a_person_reads_the_tally_and_hands_in_a_sheet_of_alien_castle(site, visit):
    (link,), journal = open_by_command(site, "aliencastle-v2", "--player", "human", "--turns", 2, "--tasks", 2)
    page = sit(visit, link)
    press(page, "End turn 1")
    expect(page.locator("#notebook")).to_contain_text("t1 8/0/0")
    press(page, "End turn 2")
    expect(page.locator(".question")).to_have_count(2)
    tasks = {each["id"]: each for each in json.loads(succeed("show", "aliencastle-v2", "--json").out)["tasks"]}
    for question in page.locator(".question").all():
        numbers = tasks[question.get_attribute("aria-label")]["reference"].split()
        for field, number in zip(question.get_by_role("spinbutton").all(), numbers, strict=True):
            field.fill(number)
    hand_in(page)
    expect(page.get_by_role("heading", name="Exam: the rule report")).to_be_visible()
    hand_in(page)
    expect(page.locator("#heading")).to_contain_text("Match over")
    wait_until(lambda: lines(journal)[-1]["type"] == "result")
    assert [row["milestones"] for row in rows(journal)] == [{"2": 100}]

    operator = visit(site.sign_in)
    operator.goto(f"{site.url}/runs/-/episodes/{journal.stem}")
    expect(operator.locator("#rules .mark.wrong")).to_have_count(7)
    expect(operator.locator("#answers .mark.right")).to_have_count(2)
