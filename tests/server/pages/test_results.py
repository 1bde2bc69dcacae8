"""The pages of results tell what the commands tell, and what has become of a run, a match and the server."""

import fcntl
import html
import json
import re
import shutil
import threading
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from offworld import load
from offworld.journal.file import open_journal, read_header
from offworld.reports.charts.palette import looks_of
from offworld.reports.html.render import page_of
from offworld.server.pages import catalog, folded_charts
from tests.server.pages.conftest import serving
from tests.support.agents import Waiter
from tests.support.command import journals, offworld, rows, succeed
from tests.support.providers import Call, Provider, Reply, turn_of

pytestmark = pytest.mark.slow

FLAKY, BROKEN, ACCUSER = (f"py:{__name__}:{name}" for name in ("Flaky", "Broken", "Accuser"))
QUICK = "--no-skill", "--jobs", 1


class Broken(Waiter):
    async def move(self, seat, turn):
        raise KeyError("no plan")


class Flaky(Waiter):
    """It crashes in every third episode."""

    begun = 0

    async def play(self, seat):
        Flaky.begun += 1
        await (Broken() if Flaky.begun % 3 == 0 else Waiter()).play(seat)


class Accuser:
    """It reports that the checker refuses both proofs of each of the first pairs."""

    async def play(self, seat):
        report = "\n".join(f"{number}{side} refused" for number in range(1, 41) for side in "ab")
        await seat.call("answer", {"task": "rules", "text": report})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results") / "runs"

    def run(name, turns, seeds, *players, world="castle-v1"):
        flags = [flag for player in players for flag in ("--player", player)]
        table = "--opponents", "idle", "--turns", turns, "--seeds", seeds
        offworld("run", world, *flags, *table, *QUICK, "--out", folder / name)

    def misbuild(request):
        actions = [{"kind": "build", "structure": "monument", "x": 0, "y": 0}] * (turn_of(request) == 2)
        return Reply([Call("act", {"turn": turn_of(request), "actions": actions})])

    run("faults", 1, "1-15", "idle", FLAKY)
    run("faults", 1, "1-2", BROKEN)
    run("lone", 2, "1-2", "steward")
    with Provider(policy=misbuild) as provider:
        run("model", 30, "1", provider.player, world="castle")
    return folder


@pytest.fixture(scope="module")
def site(folder):
    with serving(folder) as site:
        yield site


@pytest.fixture(scope="module")
def operator(site):
    return site.client(signed_in=True)


def words(text):
    """Without what only lays them out: spacing, bullets and the marks of code."""
    return re.sub(r"\s|`", "", re.sub(r"(?m)^(- |Error: )", "", text))


def read(response):
    assert response.status_code == 200, response.text
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", response.text)).split())


def cut(journal, kept):
    """Leaves it as a killed run would, and gives the whole."""
    whole = journal.read_bytes()
    journal.write_bytes(b"".join(whole.splitlines(keepends=True)[:kept]))
    return whole


def copied(folder, run, name):
    return journals(shutil.copytree(folder / run, folder / name))


@pytest.mark.parametrize(
    ("address", "command", "told"),
    [
        ("/leaderboard?run=faults", ["rank", "faults"], ["no score", f"{FLAKY}, 5 episodes", f"{BROKEN}, 2 episodes"]),
        ("/leaderboard?run=faults&run=lone", ["rank", "faults", "lone"], ["No order on", "steward"]),
        ("/leaderboard?run=lone", ["rank", "lone"], ["No two players", "95% interval"]),
        (
            f"/compare?run=faults&a=faults/idle&b=faults/{FLAKY}",
            ["compare", "faults", "--label-a", "idle", "--label-b", FLAKY],
            ["B, 5 episodes", "no plan", "A: idle"],
        ),
        (
            f"/compare?run=faults&a=faults/idle&b=faults/{BROKEN}",
            ["compare", "faults", "--label-a", "idle", "--label-b", BROKEN],
            ["no plan", "0 unfinished, 2 faulted"],
        ),
        (
            "/compare?a=faults/idle&b=lone/steward",
            ["compare", "faults", "lone", "--label-a", "idle"],
            ["different conditions: turns", "95% interval"],
        ),
    ],
)
def test_a_page_states_all_that_its_command_states(folder, operator, monkeypatch, address, command, told):
    monkeypatch.chdir(folder)
    ran, shown = offworld(*command), words(read(operator.get(address)))
    stated = words(ran.out or ran.err)
    assert len(stated) > 80 and stated in shown
    assert [each for each in told if words(each) not in shown] == []


def test_two_players_that_cannot_be_paired_still_show_their_means(folder, operator):
    shown = read(operator.get("/compare?a=faults/idle&b=lone/steward"))
    for run, player, seeds in (("faults", "idle", 15), ("lone", "steward", 2)):
        (summary,) = json.loads(succeed("report", folder / run, "--json").out)["summaries"]
        mean = next(each["score"] for each in summary["players"] if each["player"] == player)
        assert f"{player}{seeds}{mean:.1f}" in shown


def test_the_leaderboard_gives_every_note_on_the_files(folder, operator):
    first, second = copied(folder, "lone", "notes")
    shutil.copy(first, first.with_name("again.jsonl"))
    second.with_name("stray.jsonl").write_text("not a journal\n")
    shown = read(operator.get("/leaderboard?run=notes"))
    assert "again.jsonl is a copy of" in shown and "stray.jsonl is no journal" in shown


def test_a_match_says_whether_it_is_played_stopped_or_faulted(folder, operator):
    journal, _ = copied(folder, "lone", "halted")
    cut(journal, 1)
    frames = f"/runs/halted/episodes/{journal.stem}/frames"
    with open_journal(journal, read_header(journal)):
        live = operator.get(frames).json()
        assert live["waiting"] and live["halt"] is None
        assert "1 of 2 finished, 1 playing" in read(operator.get("/runs/halted"))
    stopped = operator.get(frames, params={"version": live["version"]}).json()
    assert stopped["waiting"] == [] and "Nobody is playing" in stopped["halt"]
    assert "1 of 2 finished, 1 stopped" in read(operator.get("/"))

    broken = next(each for each in journals(folder / "faults") if "broken" in each.name)
    faulted = operator.get(f"/runs/faults/episodes/{broken.stem}/frames").json()
    assert faulted["waiting"] == [] and re.search("ended in a fault.*no plan", faulted["halt"])
    assert re.search("25 of 32 finished, 7 faulted.*no plan", read(operator.get("/runs/faults")))


def test_asking_whether_a_journal_is_written_keeps_no_writer_out(folder):
    journal = journals(folder / "lone")[0]
    with journal.open("rb") as asking:
        fcntl.flock(asking, fcntl.LOCK_SH)
        threading.Timer(0.05, fcntl.flock, [asking, fcntl.LOCK_UN]).start()
        with open_journal(journal, read_header(journal)) as (_, records):
            assert len(records) > 1


def test_a_poll_of_an_unchanged_run_reads_nothing(folder, operator, monkeypatch):
    journal, _ = copied(folder, "lone", "quiet")
    whole = cut(journal, 1)
    monkeypatch.setattr(catalog, "_TICK_NS", 0)
    shown = {"Offworld-Shown": re.search(r'data-version="(.*?)"', operator.get("/runs/quiet").text)[1]}
    operator.get("/", headers=shown)
    with monkeypatch.context() as patch:
        for reader in ("stamp_run", "journal_paths"):
            patch.delattr(catalog, reader)
        assert [operator.get(path, headers=shown).status_code for path in ("/runs/quiet", "/")] == [204, 200]
    journal.write_bytes(whole)
    assert "2 of 2 finished" in read(operator.get("/runs/quiet", headers=shown))


def test_a_large_run_is_listed_at_once_and_counted_by_the_first_poll(folder, monkeypatch):
    monkeypatch.setattr(catalog, "_JOURNALS_READ_AT_ONCE", 20)
    served = catalog.Catalog(folder)
    quick, patient = ({each.name: each.progress for each in served.listings(each)} for each in (False, True))
    assert (quick["faults"], quick["lone"].finished, patient["faults"].faulted) == (None, 2, 7)


@pytest.mark.parametrize("kind", ["html", "csv", "json"])
def test_an_export_is_the_commands_file(folder, site, operator, tmp_path, kind):
    link, file = f"/runs/lone/report.{kind}", tmp_path / f"report.{kind}"
    printed = succeed("report", folder / "lone", f"--{kind}", *[file] * (kind != "json")).out
    response = operator.get(link)
    assert response.content.strip() == (printed.encode() if kind == "json" else file.read_bytes()).strip()
    assert response.headers["content-disposition"].endswith(f"lone.{kind}")
    assert link in operator.get("/runs/lone/report").text
    assert site.client().get(link).status_code == 401


def test_a_sections_charts_are_drawn_once_it_is_opened_and_show_the_results_of_their_page(
    folder, site, visit, monkeypatch
):
    run = shutil.copytree(folder / "lone", folder / "going")
    exported = page_of(load(run).report)
    page, asked = visit(site.sign_in), []
    page.on("request", lambda request: "/charts/" in request.url and asked.append(request.url))
    page.goto(f"{site.url}/runs/going/report")
    expect(page.locator("svg[role=img]")).to_have_count(1)
    assert not asked
    journals(run)[0].unlink()
    operator = site.client(signed_in=True)
    assert "1 episode" in read(operator.get("/runs/going/report"))

    page.locator("summary", has_text="castle-v1").click()
    expect(page.locator("svg[role=img]")).to_have_count(exported.count("<svg"))
    assert asked
    for address in asked:
        assert operator.get(address).json()["svg"] in exported
        assert site.client().get(address).status_code == 401

    monkeypatch.setattr(folded_charts, "_REPORTS_KEPT", 1)
    operator.get("/runs/going/report")
    assert "Reload this page" in operator.get(asked[0]).json()["error"]


def test_a_trajectory_shows_each_wrongly_accused_rule(folder, operator):
    exam = "--arm", "none", "--exam", "final", "--tasks", 1, "--seeds", 1
    succeed("run", "alienlogic-v1", "--player", ACCUSER, *exam, *QUICK, "--out", folder / "logic")
    (journal,), (row,) = journals(folder / "logic"), rows(folder / "logic")
    shown = read(operator.get(f"/runs/logic/episodes/{journal.stem}"))
    assert shown.count("✗ accused") == row["axes"]["rules"]["wrongly_accused"] > 0


def test_episodes_and_boards_that_look_alike_are_told_apart(folder, operator, tmp_path):
    for turns in (1, 2):
        players = "--player", "idle", "--player", "random", "--player", "steward"
        succeed("run", "castle-v1", *players, "--turns", turns, "--seeds", 1, *QUICK, "--out", tmp_path / str(turns))
        shutil.copytree(tmp_path / str(turns) / "episodes", folder / "mixed" / "episodes", dirs_exist_ok=True)
    listed = read(operator.get("/runs/mixed"))
    assert (listed.count("seed 1 turns 1 "), listed.count("seed 1 turns 2 ")) == (3, 3)
    assert "under other conditions (turns 1 against 2)" in read(operator.get("/leaderboard?run=mixed"))


def test_a_tournaments_leaderboard_leads_to_its_ratings(folder, operator):
    players = "--player", "idle", "--player", "steward"
    succeed("tournament", "castle-v1", *players, "--turns", 1, "--seeds", 1, "--jobs", 1, "--out", folder / "cup")
    assert 'href="/runs/cup/report"' in operator.get("/leaderboard?run=cup&run=lone").text
    assert "tournament" not in operator.get("/leaderboard?run=lone").text


def test_a_shortened_name_keeps_the_model():
    address = "@https://inference.example.com:800{}/openai/v1".format
    alone, *twins = f"chat:lab/large-70b{address(0)}", f"chat:small-8b{address(1)}", f"chat:small-8b{address(2)}"
    looks = looks_of([alone, *twins])
    assert [looks[each].label for each in (alone, *twins)] == [
        "chat:lab/large-70b",
        "chat:small-8b…:8001/op…",
        "chat:small-8b…:8002/op…",
    ]


def test_a_replay_marks_its_player_and_turns_and_shows_only_the_chosen_view(folder, site, visit):
    (journal,) = journals(folder / "model")
    page = visit(site.sign_in)
    found = {"seat": "c1", "moments": [{"turn": 7, "played": "nothing"}]}
    page.goto(f"{site.url}/runs/model/episodes/{journal.stem}")
    tested = page.locator("#scores td:has(.tested)")
    expect(tested).to_have_text(re.compile(r"^c1 chat:[^@]+ under test$"))
    status = page.locator("#status")
    page.locator(".markers.death button").first.click()
    expect(page.locator("#turn")).to_contain_text("a colonist died")
    page.get_by_role("button", name="Turn 2: c1 was refused").click()
    expect(status).to_contain_text("After turn 2 of")
    expect(page.locator(".markers.refusal button")).to_have_count(1)
    page.evaluate("(detail) => document.dispatchEvent(new CustomEvent('explained', { detail }))", found)
    page.locator(".markers.costly button").click()
    expect(status).to_contain_text("After turn 7 of")

    held = []
    page.route(re.compile(r"frames\?seat=c2"), lambda route: held.append(route))
    page.select_option("#fog", "c2")
    expect(status).to_have_text("Loading what c2 sees.")
    expect(page.locator(".map")).to_be_hidden()
    page.select_option("#fog", "c1")
    expect(page.locator("#scores .name .chip")).to_have_text(["c1"])
    with page.expect_request_finished(lambda request: "seat=c2" in request.url):
        held[0].continue_()
    page.get_by_role("button", name="Next turn").click()
    expect(status).to_contain_text("After turn 8 of")
    expect(page.locator("#fog")).to_have_value("c1")
    expect(page.locator("#scores .name .chip")).to_have_text(["c1"])


def test_lists_follow_a_run_through_a_restart_of_the_server(folder, tmp_path, visit):
    journal, _ = journals(shutil.copytree(folder / "lone", tmp_path / "run"))
    whole = cut(journal, 1)
    with ExitStack() as server:
        runs = visit(server.enter_context(serving(tmp_path)).sign_in)
        runs.context.add_init_script("const wait = setTimeout; setTimeout = (action, ms) => wait(action, ms / 10)")
        runs.reload()
        runs.get_by_label("Choose run").check()
        episodes, match = runs.context.new_page(), runs.context.new_page()
        episodes.goto(f"{runs.url}runs/run")
        match.goto(f"{runs.url}runs/run/episodes/{journal.stem}")
        expect(match.locator("#halt")).to_contain_text("Nobody is playing")
        server.close()
        for page in (runs, episodes, match):
            expect(page.locator("#contact")).to_contain_text("The server does not answer")
        match.select_option("#fog", "c2")
        expect(match.locator(".map")).to_be_hidden()

        journal.write_bytes(whole)
        site = server.enter_context(serving(tmp_path))
        expect(match.locator("#contact")).to_contain_text("The server has restarted")
        runs.context.request.get(site.sign_in)
        for page in (runs, episodes):
            expect(page.locator(".progress")).to_have_text("2 of 2 finished")
            expect(page.locator("#contact")).to_be_hidden()
        expect(runs.get_by_label("Choose run")).to_be_checked()
        expect(match.locator("#halt")).to_contain_text("The match has ended")
        expect(match.locator("#scores .name .chip")).to_have_text(["c2"])
        runs.context.close()


def test_no_page_of_results_is_wider_than_a_phone(folder, site, visit):
    page = visit(site.sign_in)
    page.set_viewport_size({"width": 390, "height": 800})
    for path in ("/", "/runs/faults", "/runs/model", "/leaderboard?run=faults&run=lone", "/compare?run=faults"):
        page.goto(site.url + path)
        assert page.evaluate("document.documentElement.scrollWidth") == 390, path
        assert (
            page.eval_on_selector_all("td", "(all) => Math.max(...all.map((td) => td.getBoundingClientRect().right))")
            < 390
        )
