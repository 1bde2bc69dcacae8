import json

import pytest
from playwright.sync_api import expect

from tests.support.command import journals, succeed

pytestmark = pytest.mark.slow


def test_the_page_explains_on_request_links_to_the_turn_and_tells_other_scripts(site, visit):
    folder = site.folder / "explained"
    succeed(
        "run",
        "castle",
        "--player",
        "py:tests.support.sleeper:Sleeper",
        "--seeds",
        1,
        "--turns",
        12,
        "--no-skill",
        "--jobs",
        1,
        "--out",
        folder,
    )
    page, asked = visit(site.sign_in), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{site.url}/runs/explained/episodes/{journals(folder)[0].stem}")
    expect(page.locator("#status")).to_contain_text("After turn 12")
    assert not any("/explanation?" in url for url in asked)

    page.evaluate("document.addEventListener('explained', ({ detail }) => (window.heard = detail.moments))")
    page.get_by_role("button", name="Explain py:").click()
    page.locator("#explanation a").first.click()

    moments = json.loads(succeed("explain", folder, "--json").out)["moments"]
    assert page.evaluate("window.heard") == moments
    expect(page.locator("#status")).to_contain_text(f"After turn {moments[0]['turn']} of")
    expect(page.locator("#explanation li").first).to_contain_text(moments[0]["better"])


def test_a_live_match_is_explained_to_nobody(site):
    opened = json.loads(succeed("open", "castle", "--player", "human", "--out", site.folder, "--json").out)
    page = f"/runs/-/episodes/{opened['journal'][:-6]}"
    seat = site.client(headers={"Authorization": f"Bearer {opened['seats'][0]['token']}"})
    operator = site.client(signed_in=True)
    assert seat.get(f"{page}/explanation").status_code == 401
    assert "is not finished" in operator.get(f"{page}/explanation").json()["error"]
    assert 'id="explanation"' not in operator.get(page).text
