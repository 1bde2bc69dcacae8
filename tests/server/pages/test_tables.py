"""The page of tables and the guest link. The server is in this process, and the suite's worlds are tiny."""

import html
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from offworld import worlds
from offworld.api.reading.loading import Results
from offworld.server import lobby
from offworld.server.host import TableHost
from offworld.server.pages.table_form import TableForm
from tests.server.pages.conftest import MARKUP, serving
from tests.support import lockbox, small_suite
from tests.support.command import journals, lines, offworld, rows, succeed, wait_until
from tests.support.packages import installed_from
from tests.support.serving import open_table

pytestmark = pytest.mark.slow

CASTLE = {"world": "castle", "seeds": "1", "player": "human", "castle.turns": "3"}


@pytest.fixture(autouse=True, scope="module")
def suite():
    with pytest.MonkeyPatch.context() as patch:
        small_suite.use(patch)
        yield


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("hall")) as site:
        yield site


def operator_of(site):
    return site.client(signed_in=True, headers={"Origin": site.url}, follow_redirects=True)


def holder(site, link):
    # Loading certificates, which plain HTTP never uses, would be most of the cost.
    return site.client(verify=False, headers={"Authorization": f"Bearer {link.rpartition('#')[2]}"})


def call(seat, tool, **arguments):
    return seat.post("/seat/call", json={"tool": tool, "arguments": arguments}).json()["text"]


def listing(site):
    return json.loads(succeed("tables", "--out", site.folder, "--json").out)


def guest(site, name, *flags):
    return json.loads(succeed("guest", name, *flags, "--out", site.folder, "--json").out)


def next_seat(site, link):
    return holder(site, holder(site, link).post("/guest/play").json()["link"])


def states(site, link):
    return holder(site, link).get("/guest/progress").json()["states"]


def solve(seat):
    texts = [call(seat, "observe")]
    while not texts[-1].startswith("Match over"):
        tool, arguments = lockbox.next_call(texts)
        texts.append(call(seat, tool, **arguments))


def test_a_form_that_is_sent_again_does_nothing_again(hall):
    operator, before = operator_of(hall), len(journals(hall.folder))

    def tokens(path, form):
        with ThreadPoolExecutor(3) as pool:
            answers = list(pool.map(lambda _: operator.post(path, data=form), range(3)))
        answers.append(operator.get(answers[0].url))
        assert not [answer for answer in answers if 'role="alert"' in answer.text]
        return {token for answer in answers for token in re.findall(r"ow_[\w-]{43}", answer.text)}

    (first,) = tokens("/tables", CASTLE | {"once": "a"})
    assert len(journals(hall.folder)) == before + 1
    table = listing(hall)["tables"][-1]["table"]
    (second,) = tokens(f"/tables/{table}/c1/invite", {"once": "a"})
    assert [holder(hall, token).get("/seat/state").status_code for token in (first, second)] == [401, 200]
    assert tokens("/tables", CASTLE | {"once": "a"}) == tokens(f"/tables/{table}/close", {"once": "a"}) == set()
    assert len(tokens("/guests", {"guest": "twice", "guest_seeds": "1", "guest_world.north": "2"})) == 1
    assert len(tokens("/tables", CASTLE | {"once": "b"})) == 1
    assert len(journals(hall.folder)) == before + 2


def test_a_closed_table_keeps_its_moves_has_no_score_and_can_be_opened_again(hall):
    table = open_table(hall.folder, "mcp,steward", "--seed", 2)
    (agent,) = table.seats
    agent.call("act", turn=1, actions=[])
    succeed("close", table.id, "--out", hall.folder)
    assert table.id not in json.dumps(listing(hall))
    assert holder(hall, agent.token).post("/mcp").status_code == 401
    assert not list(hall.folder.glob(f"server/seats/{table.id}*"))
    assert {(row["status"], row["score"], row["won"]) for row in table.rows().values()} == {("fault", None, None)}
    assert "operator closed" in table.rows()["c1"]["fault"] and len(table.moves()) == 1
    assert "No table" in offworld("close", table.id, "--out", hall.folder).err
    succeed("invite", table.id, "c1", "--out", hall.folder)
    assert table.id in [each["table"] for each in listing(hall)["tables"]]


def test_a_half_played_table_stays_listed_until_it_is_closed(tmp_path, monkeypatch):
    with serving(tmp_path) as site:
        kept, closed = (open_table(tmp_path, "mcp,steward") for _ in range(2))
        kept.seats[0].call("act", turn=1, actions=[])
    with serving(tmp_path, join_timeout=0.3) as site:
        wait_until(lambda: len(listing(site)["paused"]) == 2)
        assert f"{kept.id}  castle, seed 1  paused" in succeed("tables", "--out", tmp_path).out
        operator = operator_of(site)
        assert closed.id not in operator.post(f"/tables/{closed.id}/close").text
        assert "Paused" in operator.get("/tables").text
        monkeypatch.setattr(TableHost, "join_timeout", property(lambda _: 60), raising=False)
        assert "has not joined" in operator.post(f"/tables/{kept.id}/take-up").text
        assert "Turn 2" in kept.seats[0].call("observe")
        monkeypatch.undo()
    assert "operator closed" in lines(closed.journal)[-1]["message"]
    with serving(tmp_path) as site:
        assert [[each["table"] for each in listing(site)[kind]] for kind in ("tables", "paused")] == [[kept.id], []]


def test_the_form_offers_just_what_each_world_takes(tmp_path):
    with installed_from("plugins.md", tmp_path):
        form = TableForm(map(worlds.load, (*worlds.names(), "vault")))
        offered = form.options
        for world, fields in offered.items():
            for field in fields:
                for choice in field.choices:
                    spec = form.read({"world": world, "seeds": "1", "player": "human", field.name: choice})
                    assert list(spec.options.values()) == [choice] * bool(choice)
    names = {world: {field.name.partition(".")[2] for field in fields} for world, fields in offered.items()}
    assert names["vault"] == {"tries"}
    assert names["castle"] == {"level", "scenario", "turns", "rules", "opponents"}
    assert names["aliencode"] >= {"level", "arm", "rounds", "probes", "tasks", "budget"}
    assert not names["aliencode"] & {"exam", "preset", "milestones", "answers", "opponents", "turns"}


@pytest.mark.parametrize(
    ("typed", "field", "words"),
    [
        ({"seeds": "1-3"}, "seeds", "one whole number"),
        ({"seeds": ""}, "seeds", "one whole number"),
        ({"deadline": "soon"}, "deadline", "number of seconds"),
        ({"player": "humann"}, "player", "Did you mean 'human'"),
        ({"player": MARKUP}, "player", "Unknown player"),
        ({"player": ""}, "player", "Name a player"),
        ({"player": "steward"}, "player", "needs an mcp or human seat"),
        ({"player": "human,mcp", "castle.opponents": "idle"}, "castle.opponents", "Leave this blank"),
        ({"castle.turns": "0"}, "castle.turns", "Turns must be a whole number"),
        ({"world": "aliencode", "aliencode.level": "1", "aliencode.budget": "5"}, "aliencode.budget", "no budget"),
    ],
)
def test_a_mistake_is_named_beside_its_field_and_what_was_typed_is_kept(hall, typed, field, words):
    before, text = journals(hall.folder), operator_of(hall).post("/tables", data=CASTLE | typed).text
    ((beside, said),) = re.findall(r'id="([\w.]+)\.about" class="wrong" role="alert">(.*?)</small>', text)
    assert beside == field and words in html.unescape(said) and not re.search("--|`", said)
    kept = dict(re.findall(r'<input id="([\w.]+)"[^>]*? value="([^"]*)"', text))
    assert html.unescape(kept[field]) == typed[field] and kept["castle.turns"] == (CASTLE | typed)["castle.turns"]
    assert journals(hall.folder) == before


def test_a_guest_can_neither_replay_nor_skip_and_goes_on_after_a_restart(tmp_path, monkeypatch):
    with serving(tmp_path) as site:
        link = guest(site, "ada", "castle", "--turns", 2, "--seeds", "1-3")["url"]
    monkeypatch.setattr(lobby, "_LEFT_SECONDS", 0.3)
    with serving(tmp_path) as site:
        assert link.startswith(site.url)
        call(next_seat(site, link), "act", turn=1, actions=[])
        wait_until(lambda: listing(site)["paused"])
        assert "Left unfinished: castle, seed 1" in succeed("tables", "--out", tmp_path).out
    monkeypatch.undo()
    with serving(tmp_path, join_timeout=60) as site:
        assert [(row["player"], row["status"]) for row in rows(tmp_path)] == [("human:ada", "unfinished")]
        holder(site, link).post("/guest/play?seed=2", json={"seed": 2})
        first, second = next_seat(site, link), next_seat(site, link)
        assert "Turn 2" in call(first, "observe") and len(journals(tmp_path)) == 1
        call(second, "act", turn=2, actions=[])
        assert re.search("Match over|match is over", call(first, "act", turn=1, actions=[]))
        assert "Turn 1" in call(next_seat(site, link), "observe")
        succeed("close", listing(site)["guests"][0]["table"], "--out", tmp_path)
        assert states(site, link) == ["finished", "closed", "not begun"]
        assert "Closed with no score: 1" in listing(site)["guests"][0]["standing"]
        assert {lines(each)[0].get("deadline") for each in journals(tmp_path)} == {None}


def test_a_guests_link_opens_nothing_else_and_ends_with_its_seats(hall):
    link, other = (guest(hall, name, "castle", "--turns", 3)["url"] for name in ("bo", "cy"))
    seat, bo = next_seat(hall, link), holder(hall, link)
    call(seat, "act", turn=1, actions=[])
    assert "Turn 1" in call(next_seat(hall, other), "observe")
    assert "cy" not in bo.get("/guest/progress").text
    assert {bo.get(path).status_code for path in ("/", "/tables", "/api/tables", "/seat/state")} == {401}
    assert bo.post("/guests/cy/renew", headers={"Origin": hall.url}).status_code == 401
    assert seat.get("/guest/progress").status_code == 401
    assert not [
        file for file in hall.folder.rglob("*") if file.is_file() and link.partition("#")[2] in file.read_text()
    ]
    assert "named bo already" in offworld("guest", "bo", "--out", hall.folder).err
    assert "on every seed" in offworld("guest", "ed", "aliencode-v1", "--scenario", "classic", "--out", hall.folder).err

    for ending in ("--renew", "--revoke"):
        practice = holder(hall, holder(hall, link).post("/guest/practice").json()["link"])
        assert practice.get("/seat/state").status_code == 200
        answer = guest(hall, "bo", ending)
        assert practice.get("/seat/state").status_code == 401
        assert holder(hall, link).post("/guest/play").status_code == seat.get("/seat/state").status_code == 401
        link = answer.get("url") or guest(hall, "bo", "--renew")["url"]
        seat = next_seat(hall, link)
        assert "Turn 2" in call(seat, "observe")
    assert states(hall, other)[0] == "begun"


def test_a_guests_whole_rounds_go_into_bench_and_rank(hall, monkeypatch):
    monkeypatch.setattr(Results, "write_html", lambda *_: None)
    link, bench = guest(hall, "di")["url"], ("bench", "human:di", "floor", "--jobs", 1, "--out", hall.folder, "--json")
    assert "human:di has not played" in offworld(*bench).err
    for _ in range(5):
        solve(next_seat(hall, link))
    call(next_seat(hall, link), "observe")
    ran = succeed(*bench)
    found = json.loads(ran.out)
    assert [found[key] for key in ("wins", "losses", "rounds", "ended")] == [4, 0, 1, "guest"]
    assert "seed 2 of east, which human:di began" in ran.err
    for _ in range(3):
        solve(next_seat(hall, link))
    # A bench of other players would have left level 2, at which the reference is at the ceiling.
    found = json.loads(succeed(*bench[:2], "reference", *bench[3:]).out)
    assert found["ties"] == 8 and found["by_world"]["north"]["levels"] == {"2": 2}
    ranked = succeed("rank", hall.folder).out
    assert len(re.findall(r"human:di +\d", ranked)) >= 4, ranked


def test_the_operator_mends_a_mistake_opens_one_table_and_closes_it(hall, visit):
    page, before = visit(hall.sign_in), len(journals(hall.folder))
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(f"{hall.url}/tables")
    page.get_by_text("More", exact=True).click()
    page.get_by_label("World", exact=True).select_option("aliencode")
    expect(page.get_by_text("Options of castle")).to_be_hidden()
    page.get_by_label("World", exact=True).select_option("castle")
    page.fill('[name="castle.turns"]', "many")
    page.get_by_role("button", name="Open table").click()
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(page.locator('[name="castle.turns"]')).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.fill('[name="castle.turns"]', "2")
    page.get_by_role("button", name="Open table").dblclick()
    link = page.get_by_role("link", name="Play seat").get_attribute("href")
    page.reload()
    assert page.get_by_role("link", name="Play seat").get_attribute("href") == link
    assert len(journals(hall.folder)) == before + 1
    card = page.locator(f'[data-table="{listing(hall)["tables"][-1]["table"]}"]')
    page.goto(f"{hall.url}/tables")
    card.get_by_role("button", name="Close").click()
    expect(card).to_have_count(0)
    assert holder(hall, link).get("/seat/state").status_code == 401


def test_a_guest_is_offered_the_guided_match_and_comes_back_in_another_browser(hall, visit):
    operator = visit(hall.sign_in)
    operator.goto(f"{hall.url}/tables")
    operator.get_by_label("Name", exact=True).fill("eve")
    operator.get_by_label("Seeds", exact=True).fill("1")
    operator.get_by_role("button", name="Make the link").click()
    link = operator.locator(".copyable pre").inner_text()

    page = visit(link)
    page.locator("button.primary", has_text="Play the guided match").click()
    page.get_by_role("link", name="Skip the practice").click()
    page.get_by_role("button", name="Begin the match").click()
    page.get_by_role("button", name="Take the seat").wait_for()
    page.close()

    page = visit(link)
    expect(page.get_by_text("eve has played 0 of 4")).to_be_visible()
    page.locator("button.primary", has_text="Go on with the match").click()
    page.get_by_role("button", name="Take the seat").wait_for()
    solve(next_seat(hall, link))
    page.get_by_role("link", name="Go on").click()
    expect(page.get_by_text("eve has played 1 of 4")).to_be_visible()
    expect(page.get_by_text("East is new to you")).to_be_visible()
    assert [row["status"] for row in rows(hall.folder) if row["player"] == "human:eve"] == ["finished"]
