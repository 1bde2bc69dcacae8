import html
import json
import re

import pytest

from tests.server.pages.conftest import served
from tests.support.command import journals, lines, succeed

pytestmark = pytest.mark.slow


def seats(site, world, *flags):
    opened = json.loads(succeed("open", world, *flags, "--out", site.folder, "--json").out)
    clients = [site.client(headers={"Authorization": f"Bearer {seat['token']}"}) for seat in opened["seats"]]
    return opened, clients


def call(client, tool, **arguments):
    return client.post("/seat/call", json={"tool": tool, "arguments": arguments}).json()


def test_a_seat_reaches_no_page_of_the_operator(site):
    opened, (seat,) = seats(site, "castle", "--player", "human")
    token, live, past = opened["seats"][0]["token"], opened["journal"][:-6], journals(site.folder / "past")[0].stem
    assert opened["seats"][0]["url"] == f"{site.url}/play#{token}"
    episodes = [f"/runs/-/episodes/{live}", f"/runs/past/episodes/{past}"]
    pages = ["/", "/tables", "/compare?run=past", "/leaderboard", "/runs/past", "/runs/past/report", *episodes]
    operator = site.client(signed_in=True)
    seat.cookies.set(*next(iter(operator.cookies.keys())).split(), token)
    for path in [*pages, *(f"{episode}/frames?seat=c2" for episode in episodes)]:
        assert (seat.get(path).status_code, operator.get(path).status_code) == (401, 200), path
    assert seat.get("/api/tables").status_code == 401
    assert seat.get("/sign-in", params={"key": token}).status_code == 401
    assert operator.get("/seat/state").status_code == 401


def test_a_seat_sees_nothing_before_its_clock_runs_and_then_only_its_own_colony(site):
    _, (first, second) = seats(site, "castle", "--seats", "human,human")
    assert not {"picture", "observation"} & first.get("/seat/state").json().keys()
    for seat in (first, second):
        call(seat, "observe")
    before = first.get("/seat/state", params={"seat": "c2"}).json()
    assert list(before["picture"]["colonies"]) == ["c1"]
    assert {each["owner"] for each in before["picture"]["structures"]} == {"c1"}
    assert "?" in before["picture"]["ground"]


def test_an_agent_is_not_given_a_persons_aids(site):
    _, (agent,) = seats(site, "castle", "--player", "mcp")
    assert agent.get("/seat/state").status_code == 403
    assert agent.post("/seat/call", json={"tool": "observe"}).status_code == 403


def test_a_link_to_a_run_and_a_broken_run_change_no_leaderboard(site):
    operator = site.client(signed_in=True)
    (site.folder / "latest").symlink_to("past")
    (site.folder / "broken" / "episodes").mkdir(parents=True)
    (site.folder / "broken" / "episodes" / "castle-x.jsonl").write_text("not a journal\n")
    assert "/runs/latest" not in operator.get("/").text
    for path in ("/leaderboard?run=past&run=broken", "/runs/broken"):
        response = operator.get(path)
        assert response.status_code == 200 and "castle-x.jsonl is no journal" in response.text


def test_one_player_in_two_arms_is_compared_arm_with_arm(site):
    for arm in ("explore", "none"):
        flags = "--scenario", "classic", "--tasks", 2, "--arm", arm, "--out", site.folder / "arms"
        succeed("run", "aliencode", "--player", "literalist", *flags)
    sentence = json.loads(succeed("compare", site.folder / "arms", "--json").out)["sentence"]
    assert sentence in html.unescape(site.client(signed_in=True).get("/compare?run=arms").text)


def test_no_task_or_true_rule_reaches_a_seat_that_is_exploring(site):
    _, (seat,) = seats(site, "aliencode", "--player", "human", "--scenario", "classic")
    call(seat, "observe")
    state = json.dumps(seat.get("/seat/state").json())
    shown = json.loads(succeed("show", "aliencode", "--scenario", "classic", "--json").out)
    secrets = [task["statement"] for task in shown["tasks"]]
    secrets += [target["description"] for target in shown["targets"] if target["altered"]]
    assert not [secret for secret in secrets if json.dumps(secret)[1:-1] in state]


@pytest.mark.parametrize("origin", [None, "null", "http://elsewhere.example", "http://127.0.0.1:1"])
def test_a_form_from_another_site_is_refused(site, origin):
    before = journals(site.folder)
    form = {"world": "castle", "seeds": "77", "player": "human"}
    response = site.client(signed_in=True).post("/tables", data=form, headers={"Origin": origin} if origin else {})
    assert response.status_code == 403
    assert journals(site.folder) == before


def test_a_form_gives_each_agent_its_config(site):
    operator = site.client(signed_in=True, headers={"Origin": site.url}, follow_redirects=True)
    text = operator.post("/tables", data={"world": "castle", "seeds": "5", "player": "mcp,mcp"}).text
    assert len(set(re.findall(r"Bearer (ow_[\w-]+)", text))) == 2 and "mcpServers" in text


def test_the_form_opens_the_version_whose_options_it_shows(tmp_path):
    folder = tmp_path / "runs"
    succeed("run", "castle-v1", "--player", "idle", "--turns", 1, "--jobs", 1, "--out", folder)
    with served(folder) as site:
        form = {"world": "castle", "seeds": "1", "player": "human", "castle.level": "1"}
        assert site.client(signed_in=True, headers={"Origin": site.url}).post("/tables", data=form).status_code == 303
    assert {lines(each)[0]["conditions"]["world_id"] for each in journals(folder)} == {"castle-v1", "castle-v2"}


@pytest.mark.parametrize(
    "path",
    ["/runs/%2e%2e", "/runs/server", "/runs/past/episodes/..%2fplan", "/static/..%2froutes.py", "/compare?a=none"],
)
def test_an_address_cannot_leave_the_runs(site, path):
    assert site.client(signed_in=True).get(path).status_code == 404
