import json
import re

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
        (field.select_option if name == "scenario" else field.fill)(str(value))
    operator.get_by_role("button", name="Open table").click()
    episode = operator.get_by_role("link", name="Watch the table").get_attribute("href").rpartition("/")[2]
    links = [link.get_attribute("href") for link in operator.get_by_role("link", name="Play seat").all()]
    return links, site.folder / "episodes" / f"{episode}.jsonl"


def sit(visit, link):
    page = visit(link)
    page.get_by_role("button", name="Take the seat").click()
    return page


def press(page, name):
    page.get_by_role("button", name=re.compile(f"^{name}")).first.click()


def test_two_people_play_castle_by_clicking_and_the_operator_watches(site, visit):
    operator = visit(site.sign_in)
    links, journal = open_from_form(operator, site, world="castle", player="human:ann,human:bo,steward", turns=4)
    operator.get_by_role("link", name="Watch the table").click()
    ann, bo = (sit(visit, link) for link in links)

    def end_turn(number):
        press(ann, f"End turn {number}")
        expect(ann.locator("#orders")).to_contain_text("Waiting for c2")
        press(bo, f"End turn {number}")

    for cell in ann.locator(".tiles .land.reach").all():
        cell.click(force=True)
        if ann.get_by_role("button", name="Build farm").count():
            break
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
    ann.locator("details[open] form").get_by_role("button").click()
    end_turn(2)

    expect(bo.locator("#talk blockquote")).to_have_text(MARKUP)
    expect(operator.locator("#talk blockquote")).to_have_text(MARKUP)
    press(bo, "Accept")
    end_turn(3)
    expect(ann.locator("#last")).to_contain_text("c2 accepted your offer")
    end_turn(4)
    expect(ann.locator("#heading")).to_contain_text("Match over")
    expect(operator.locator("#status")).to_contain_text("After turn 4 of 4")
    bo.reload()
    expect(bo.locator("#ending")).to_contain_text("Match over")

    found = {row["player"]: row for row in rows(journal)}
    assert (found["human:ann"]["status"], found["human:ann"]["failure_rate"]) == ("finished", 0)
    assert found["human:ann"]["axes"]["trade"]["trades"] == 1
    succeed("replay", journal)


def test_a_double_click_plays_one_move_and_a_missed_deadline_is_told(site, visit):
    def seat(*flags):
        opened = json.loads(succeed("open", "castle", "--player", "human", *flags, "--out", site.folder, "--json").out)
        return sit(visit, opened["seats"][0]["url"])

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
    press(page, "End round")

    expect(page.get_by_role("heading", name=re.compile(r"Exam: t\d"))).to_be_visible()
    task = page.get_by_role("button", pressed=True).inner_text()
    page.get_by_label("Answer").fill("Something like this.")
    press(page, "Hand in")
    expect(page.locator("#notice")).to_contain_text("Not handed in")
    expect(page.get_by_label("Answer")).to_have_value("Something like this.")
    shown = json.loads(succeed("show", "aliencode", "--scenario", "classic", "--json").out)
    reference = next(each["reference"] for each in shown["tasks"] if each["id"] == task)
    page.get_by_label("Answer").fill(reference)
    press(page, "Hand in")
    expect(page.get_by_role("heading", name="Exam: the rule report")).to_be_visible()
    press(page, "Give up")
    expect(page.locator("#ending")).to_contain_text("Match over")
    wait_until(lambda: lines(journal)[-1]["type"] == "result")
    assert [(row["player"], row["score"], row["options"]["exam"]) for row in rows(journal)] == [("human", 100, "final")]

    operator.get_by_role("link", name="Watch the table").click()
    expect(operator.locator("h1")).to_contain_text("human scored 100")
    expect(operator.locator("#probes")).to_contain_text(MARKUP)
    expect(operator.locator("#rules")).to_contain_text("missed")


def test_a_person_plays_alien_castle_and_sits_its_exam(site, visit):
    operator = visit(site.sign_in)
    (link,), journal = open_from_form(operator, site, world="aliencastle", turns=2, tasks=1)
    page = sit(visit, link)
    press(page, "End turn 1")
    expect(page.locator("#last")).to_contain_text("Ledger: needs")
    expect(page.locator("#summary")).not_to_contain_text("a turn")
    expect(page.locator("#notebook")).to_contain_text("Turn 1")
    # The rulebook's price may be wrong, so an order that seems too dear can still be tried.
    for cell in page.locator(".tiles .land.reach").all():
        cell.click(force=True)
        if (monument := page.get_by_role("button", name="Build monument")).count():
            break
    expect(monument).to_contain_text("you lack")
    expect(monument).to_be_enabled()
    press(page, "End turn 2")
    expect(page.get_by_role("heading", name="Exam: the rule report")).to_be_visible()
    press(page, "Give up")

    expect(page.get_by_role("heading", name=re.compile(r"Exam: q\d"))).to_be_visible()
    task = page.get_by_role("button", pressed=True).inner_text()
    shown = json.loads(succeed("show", "aliencastle", "--json").out)
    page.get_by_label("Answer").fill(next(each["reference"] for each in shown["tasks"] if each["id"] == task))
    press(page, "Hand in")
    expect(page.locator("#heading")).to_contain_text("Match over")
    wait_until(lambda: lines(journal)[-1]["type"] == "result")
    assert [row["milestones"] for row in rows(journal)] == [{"2": 100}]

    operator.get_by_role("link", name="Watch the table").click()
    expect(operator.locator("#status")).to_contain_text("After turn 2 of 2")
    expect(operator.locator("#rules .mark.wrong")).to_have_count(8)
    expect(operator.locator("#answers .mark.right")).to_have_count(1)


def test_a_sheet_has_the_deadline_once_for_each_of_its_tasks(site, visit):
    (link,), _ = open_from_form(visit(site.sign_in), site, world="aliencode", level=2, tasks=3, rounds=1)
    page = sit(visit, link)
    expect(page.get_by_role("timer")).to_contain_text(re.compile(r"^[345]:"))
    press(page, "End round")
    expect(page.get_by_role("heading", name="Exam: s1")).to_be_visible()
    expect(page.get_by_role("timer")).to_contain_text(re.compile(r"^1[345]:"))
