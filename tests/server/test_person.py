"""What the server keeps for a person, and what it lets one know."""

import json
import re

import httpx2
import pytest

from offworld import worlds
from offworld.core.picture import reworded
from offworld.core.streams import PUBLIC, Key
from offworld.planning.resolving import make_plan
from offworld.planning.spec import TRAINING_SEEDS, RunSpec
from offworld.server.drafts import MAX_DRAFT_BYTES
from tests.support.command import journals, lines, succeed, wait_until
from tests.support.serving import serve_thread

WORLDS = ["castle", "aliencastle", "aliencode", "alienlogic"]


class Page:
    def __init__(self, link):
        site, _, token = link.partition("/play#")
        self.http = httpx2.Client(
            base_url=f"{site}/seat", headers={"Authorization": f"Bearer {token}"}, trust_env=False
        )
        self.http.timeout = 90

    def call(self, tool, **arguments):
        return self.http.post("call", json={"tool": tool, "arguments": arguments}).json()

    def state(self):
        return self.http.get("state").json()

    def play_out(self):
        """Gives up every move."""
        self.call("observe")
        while not (state := self.state())["done"]:
            controls = state["controls"]
            if "sheets" in controls:
                self.call("answer", task=controls["move"], text="")
            elif "round" in controls:
                self.call("end_round", round=controls["round"])
            else:
                self.call("act", turn=state["picture"]["turn"])
        return state


def links(folder, world, *flags):
    return [seat["url"] for seat in json.loads(succeed("open", world, *flags, "--out", folder, "--json").out)["seats"]]


@pytest.mark.parametrize(
    ("given", "deadline"),
    [
        ({"player": "human"}, None),
        ({"seats": "human,steward"}, None),
        ({"player": "human", "deadline": 60}, 60),
        ({"player": "mcp"}, 300),
        ({"seats": "human:a,human:b"}, 300),
        ({"seats": "human,chat:m@http://127.0.0.1:1/v1"}, 300),
        ({"seats": "human,mcp", "deadline": 0}, None),
    ],
)
def test_a_person_for_whom_nobody_waits_has_no_deadline(given, deadline):
    (header,) = make_plan([RunSpec("castle", 1, **given)], {}, Key()).episodes()
    assert header.deadline == deadline


def test_a_name_has_one_deadline_throughout_a_plan():
    plan = make_plan([RunSpec("castle", 1, "human"), RunSpec("castle", 2, seats="human,mcp")], {}, Key())
    assert [header.deadline for header in plan.episodes()] == [300, 300]


@pytest.mark.parametrize(
    ("name", "given"),
    [
        *((f"{name}-v{version}", {}) for name in WORLDS[:2] for version in (1, 2)),
        ("aliencastle", {"arm": "open-before"}),
        *(("aliencode", {"arm": arm}) for arm in ("explore", "think", "fixed", "open-before")),
    ],
)
def test_a_person_reads_of_no_tool_and_of_every_number_in_the_rules(name, given):
    world = worlds.load(name)
    episode = world.start(1, world.resolve(given, False), 1 + len(world.default_opponents))
    seat = episode.seats[0]
    pages = [episode.briefing(seat), *episode.rulebook(seat)]
    read = [reworded(episode, page) for page in pages]
    assert not re.findall(r"`|\bact\b|[Oo]bserv|\btool\b|\{\"|\b[a-z_]{2,}\([a-z_]+(?:, [a-z_]+)*\):", "\n".join(read))
    for model, person in zip(pages[1:], read[1:], strict=True):
        # How often an observation is given in full does not concern a page.
        assert re.findall(r"\d+", person) == re.findall(r"\d+", re.sub(r"Observations give the deposits.*", "", model))


@pytest.mark.slow
def test_a_seat_that_waits_cannot_fill_its_journal(tmp_path, monkeypatch):
    monkeypatch.setattr("offworld.runner.seat.MAX_CALLS_PER_TURN", 5)
    monkeypatch.setattr("offworld.server.guests.MAX_WAIT_SECONDS", 0.01)
    with serve_thread(tmp_path):
        first, _ = map(Page, links(tmp_path, "castle", "--seats", "human,human", "--turns", 2))
        first.call("act", turn=1)
        assert all(first.call("act", turn="soon")["is_error"] for _ in range(9))
    assert sum(line.get("effect") == "malformed" for line in lines(journals(tmp_path)[0])) == 5


def test_drafts_are_one_seats_own_have_a_limit_and_outlive_the_server(tmp_path):
    with serve_thread(tmp_path):
        urls = links(tmp_path, "castle", "--seats", "human,human", "--turns", 1)
        first, second = map(Page, urls)
        for page in (first, second):
            page.call("observe")
        assert first.http.post("drafts", json={"note": "unsent", "other": 1}).status_code == 200
        assert first.http.post("drafts", json={"other": None}).status_code == 200
        too_long = first.http.post("drafts", json={"note": "x" * MAX_DRAFT_BYTES})
        assert too_long.status_code == 413 and "200,000" in too_long.text
        for body in ("[]", "{", '{"a":' + "[" * 100_000 + "]" * 100_000 + "}"):
            assert first.http.post("drafts", content=body).status_code == 400
        rival = second.state()
        assert "unsent" not in json.dumps(rival)
        assert {name for frame in rival["past"]["frames"] for name in frame["picture"]["colonies"]} == {"c2"}
    with serve_thread(tmp_path) as host:
        first = Page(urls[0])
        first.call("observe")
        assert first.state()["drafts"]["values"] == {"note": "unsent"}
        for seat in ("c1", "c2"):
            succeed("hand-over", journals(tmp_path)[0].stem[-10:], seat, "--out", tmp_path)
        wait_until(lambda: not host.live)
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and "unsent" in path.read_text()]


@pytest.mark.slow
def test_a_sheet_and_a_rule_report_have_time_in_proportion(tmp_path):
    with serve_thread(tmp_path):
        (page,) = map(
            Page, links(tmp_path, "aliencode", "--player", "human", "--arm", "none", "--tasks", 3, "--deadline", 1000)
        )
        page.call("observe")
        assert 2000 < page.state()["seconds_left"] <= 3000
        refusal = page.call("answer", task="s1", text="Something")["text"]
        assert refusal.startswith("Not handed in") and "answer(" not in refusal
        page.call("answer", task="s1", text="")
        assert 8000 < page.state()["seconds_left"] <= 9000


@pytest.mark.slow
def test_a_private_seeds_rules_and_answers_are_shown_only_if_the_operator_allows_it(tmp_path, monkeypatch):
    monkeypatch.setenv("OFFWORLD_KEY", "a private key")
    with serve_thread(tmp_path) as host:
        (link,) = links(tmp_path, "aliencode", "--player", "human", "--rounds", 1, "--tasks", 2)
        live = Page(link).play_out()
        wait_until(lambda: not host.live)
        for state in (live, Page(link).state()):
            assert list(state["marks"]) == ["totals"] and state["marks"]["totals"]["unanswered"] == 2
            assert state["controls"] is None and state["withheld"]
    with serve_thread(tmp_path) as host:
        host.show_answers = True
        shown = json.loads(succeed("show", "aliencode", "--json").out)
        assert Page(link).state()["marks"]["targets"] == shown["targets"]


@pytest.mark.slow
def test_no_rule_is_shown_while_a_rival_sits_the_exam(tmp_path):
    with serve_thread(tmp_path):
        first, second = map(Page, links(tmp_path, "aliencastle", "--seats", "human,human", "--turns", 1, "--tasks", 1))
        with pytest.raises(httpx2.ReadTimeout):
            second.http.post("call", json={"tool": "act", "arguments": {"turn": 1}}, timeout=0.1)
        assert list(first.play_out()["marks"]) == ["totals"]
        second.play_out()
        assert "targets" in first.state()["marks"]


@pytest.mark.slow
@pytest.mark.parametrize("world", WORLDS)
def test_a_practice_is_public_is_no_evaluations_seed_and_leaves_nothing(tmp_path, monkeypatch, world):
    monkeypatch.setenv("OFFWORLD_KEY", "a private key")
    with serve_thread(tmp_path) as host:
        link = host.practice.open(world, owner="ann")
        assert not host.practice.is_finished("ann")
        assert Page(host.site + link).play_out()["practice"] and host.practice.is_finished("ann")
        journal = host.practice.find(link.partition("#")[2]).table.path
        header = lines(journal)[0]
        assert header["seed"] in TRAINING_SEEDS and header["conditions"]["key"] == PUBLIC
        host.practice.open(world, owner="ann")
        assert Page(host.site + link).http.get("state").status_code == 401
    assert not journal.exists() and not list(tmp_path.rglob("*.jsonl"))
