"""What the server keeps between requests is what it would derive afresh."""

import os
import shutil

import msgspec
import pytest

from offworld.core.errors import JournalError
from offworld.journal.playback import playback
from offworld.journal.state import EpisodeState
from offworld.planning import stamps
from offworld.server.pages import catalog
from offworld.server.pages.feed import Feed
from tests.support.command import journals, succeed
from tests.support.providers import Call, Provider, Reply, turn_of


@pytest.fixture(scope="module")
def matches(tmp_path_factory):
    """Two plays of one episode, which differ only in what the model said."""

    def play(word):
        def talk(request):
            return Reply([Call("act", {"turn": turn_of(request), "actions": []})], text=f"{word} {turn_of(request)}")

        out = tmp_path_factory.mktemp(word)
        with Provider(policy=talk) as provider:
            succeed("run", "castle-v1", "--player", provider.player, "--turns", 4, "--no-skill", "--out", out)
        return journals(out)[0]

    return play("one"), play("two")


def poll(feed, version=""):
    return msgspec.json.decode(msgspec.json.encode(feed.since(version)))


def afresh(journal, seat=None):
    whole = msgspec.json.decode(msgspec.json.encode(playback(journal, seat, 0)))
    return whole["frames"], whole["notes"]


@pytest.mark.parametrize(("seat", "ending"), [(None, b"\n"), ("c2", b"\r\n")])
def test_polls_bring_each_frame_and_note_once_and_apply_each_line_once(matches, tmp_path, monkeypatch, seat, ending):
    expected, lines = afresh(matches[0], seat), matches[0].read_bytes().splitlines()
    applied, apply = [], EpisodeState.apply
    monkeypatch.setattr(EpisodeState, "apply", lambda state, line: applied.append(line) or apply(state, line))
    live = tmp_path / "live.jsonl"
    live.write_bytes(lines[0] + ending)
    feed, frames, notes, version = Feed(live, seat), [], [], ""
    # A poll may come while a line is half written, or lacks only its end.
    for piece in (piece for line in lines[1:] for piece in (line[:30], line[30:], ending)):
        with live.open("ab") as file:
            file.write(piece)
        if news := poll(feed, version):
            assert news["whole"] == (not version)
            frames, notes, version, last = frames + news["frames"], notes + news["notes"], news["version"], news
    assert (frames, notes) == expected
    assert last["finished"]
    assert len(applied) == len(lines)
    assert poll(feed, version) is None


@pytest.mark.parametrize("kept", [3, None])
def test_a_journal_that_is_begun_again_is_sent_whole(matches, tmp_path, kept):
    live = tmp_path / "live.jsonl"
    live.write_bytes(b"".join(matches[0].read_bytes().splitlines(keepends=True)[:9]))
    feed = Feed(live, None)
    version = poll(feed)["version"]
    live.write_bytes(b"".join(matches[1].read_bytes().splitlines(keepends=True)[:kept]))
    news = poll(feed, version)
    assert news["whole"]
    assert (news["frames"], news["notes"]) == afresh(live)


def test_a_damaged_line_is_named_until_it_is_mended(matches, tmp_path):
    live, lines = tmp_path / "live.jsonl", matches[0].read_bytes().splitlines(keepends=True)
    live.write_bytes(b"".join(lines[:5]))
    feed = Feed(live, None)
    version = poll(feed)["version"]
    live.write_bytes(b"".join(lines[:6] + lines[7:]))
    for _ in range(2):
        with pytest.raises(JournalError, match="line 7: the checksum"):
            feed.since(version)
    live.write_bytes(b"".join(lines))
    assert poll(feed, version)["frames"] == afresh(live)[0]


def test_a_run_is_read_again_only_where_it_has_changed(tmp_path, monkeypatch):
    run = tmp_path / "run"
    succeed("run", "castle-v1", "--player", "idle", "--seeds", "1-3", "--turns", 2, "--no-skill", "--out", run)
    monkeypatch.setattr(stamps, "_TICK_NS", 0)
    opened, summarize = [], catalog.summarize
    monkeypatch.setattr(catalog, "summarize", lambda path: opened.append(path) or summarize(path))
    served = catalog.Catalog(tmp_path)
    assert served.contents("run") is served.contents("run")
    assert opened == journals(run)

    first, second, third = journals(run)
    was = first.stat()
    first.write_bytes(first.read_bytes().replace(b'"scores":{"c1"', b'"scores":{"c9"'))
    os.utime(first, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert [row.status for row in served.contents("run").episodes] == ["fault", "finished", "finished"]
    assert opened[3:] == [first]
    shutil.move(second, tmp_path)
    assert [row.journal for row in served.contents("run").episodes] == [str(first), str(third)]
