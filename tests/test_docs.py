"""The manual's links lead somewhere, and the tutorial quotes what its commands print."""

import re
import shlex

import pytest

from tests.support.command import ROOT, succeed

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_relative_link_resolves(page):
    assert list(broken_links(page)) == []


def test_a_missing_page_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `b`'s c\n```sh\n# d\n```\n[1](#a-bs-c) [2](page.md#d) [`3`](gone.md) [4](https://example.org)")
    assert list(broken_links(page)) == ["page.md#d", "gone.md"]


@pytest.mark.slow
def test_the_tutorial_quotes_real_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("OFFWORLD_KEY", raising=False)
    steps = re.findall(r"```sh\n([^`]*)```\n\n```text\n([^`]*)```", (ROOT / "docs" / "tutorial.md").read_text())
    assert len(steps) >= 5
    for commands, quoted in steps:
        printed = " ".join(succeed(*shlex.split(line)[1:]).out for line in commands.splitlines())
        # The cost of the estimate follows the installed table of prices.
        for part in re.split(r"\.\.\.|\$[\d.]+", quoted):
            assert " ".join(part.split()) in " ".join(printed.split())
