import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx2
import pytest
from playwright.sync_api import expect, sync_playwright

from offworld.server.address import read_address
from offworld.server.pages.session import sign_in_key
from tests.support.command import succeed, wait_until
from tests.support.serving import serve_process, serve_thread

MARKUP = '<img src=x onerror="alert(1)"></script></textarea>\'"'

expect.set_options(timeout=60_000)


class Site(NamedTuple):
    folder: Path
    url: str
    sign_in: str

    def client(self, signed_in=False, **options):
        client = httpx2.Client(base_url=self.url, trust_env=False, timeout=90, **options)
        if signed_in:
            client.get(self.sign_in)
        return client


@contextmanager
def served(folder):
    log = folder.with_name("serve.log")
    with serve_process(folder):
        wait_until(lambda: "Open a table" in log.read_text())
        link = re.search(r"(http://\S+)/sign-in\S+", log.read_text())
        yield Site(folder, link[1], link[0])
    assert "Traceback" not in log.read_text()


@contextmanager
def serving(folder, **limits):
    """The server in this process."""
    with serve_thread(folder, **limits):
        address = read_address(folder)
        yield Site(folder, address.url, f"{address.url}/sign-in?key={sign_in_key(address.operator_token)}")


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A `serve` process on a folder that holds the finished run `past`."""
    folder = tmp_path_factory.mktemp("site") / "runs"
    plan = folder.with_name("plan.toml")
    name = MARKUP.replace('"', '\\"')
    plan.write_text(
        f'[players."{name}"]\nmodel = "raider"\n[players.trader]\nmodel = "trader"\n'
        '[[runs]]\nworld = "castle"\nseeds = "1-3"\n'
    )
    succeed("run", plan, "--jobs", 1, "--out", folder / "past")
    with served(folder) as site:
        yield site


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("OFFWORLD_BROWSER") or shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No Chromium: install it, or set OFFWORLD_BROWSER.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Opens an address in a browser profile of its own. No page may log an error or raise an alert."""
    problems, contexts = [], []

    def on_dialog(dialog):
        problems.extend([dialog.message] * (dialog.type != "confirm"))
        dialog.accept()

    def on_console(message):
        # The browser itself logs each request to a server that a test has stopped.
        if message.type == "error" and "net::ERR_CONNECTION_" not in message.text:
            problems.append(message.text)

    def visit(url):
        contexts.append(browser.new_context(viewport={"width": 1440, "height": 900}))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("console", on_console)
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("dialog", on_dialog)
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert problems == []
