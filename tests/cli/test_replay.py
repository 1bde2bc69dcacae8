import json

import msgspec
import pytest

from offworld.journal.file import open_journal
from offworld.journal.records import Record
from tests.support.command import journals, lines, offworld, rows, succeed


@pytest.fixture
def journal(tmp_path):
    seats = "py:tests.support.agents:Scout,steward"
    succeed("run", "castle", "--seats", seats, "--turns", 3, "--no-skill", "--out", tmp_path)
    return journals(tmp_path)[0]


def leaves(value, path=()):
    if isinstance(value, dict | list) and value:
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from leaves(value[key], (*path, key))
    else:
        yield path


def edit(value, path, change):
    for key in path[:-1]:
        value = value[key]
    value[path[-1]] = change(value[path[-1]])


def save(journal, edited):
    journal.write_text("".join(json.dumps(line) + "\n" for line in edited))


def forge(journal, edited):
    """Saves edited lines with checksums that match."""
    header, *rest = (msgspec.convert({k: v for k, v in line.items() if k != "sum"}, Record) for line in edited)
    journal.unlink()
    with open_journal(journal, header) as (writer, _):
        for record in rest:
            writer.append(record)


def test_an_untouched_run_replays(journal, tmp_path):
    assert "Replayed 1 episode" in succeed("replay", tmp_path).out
    forge(journal, lines(journal))
    assert "Replayed 1 episode" in succeed("replay", journal).out


@pytest.mark.slow
def test_editing_any_value_fails_at_its_line(journal):
    original = json.dumps(lines(journal))
    for path in leaves(json.loads(original)):
        edited = json.loads(original)
        edit(edited, path, lambda old: old + 1 if type(old) is int else "edited")
        save(journal, edited)
        ran = offworld("replay", journal)
        assert (ran.status, f"{journal}, line {path[0] + 1}:" in ran.err) == (1, True), path


def test_removing_a_line_fails_at_its_place(journal):
    edited = lines(journal)
    del edited[3]
    save(journal, edited)
    assert "line 4:" in offworld("replay", journal).err


def test_an_edited_score_reaches_no_report(journal):
    edited = lines(journal)
    edited[-1]["scores"]["c1"] += 1
    save(journal, edited)
    ran = offworld("report", journal)
    assert "It has no score" in ran.err
    assert {row["score"] for row in rows(journal.parent)} == {None}
    assert f"line {len(edited)}" in ran.err


def first(journal, kind, **fields):
    return next(n for n, line in enumerate(lines(journal)) if line["type"] == kind and fields.items() <= line.items())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("where", "change", "words"),
    [
        (lambda j: (-1, "scores", "c2"), lambda old: old + 1, "scores.c2 is recorded as"),
        (lambda j: (-1, "meters", "c1", "calls"), lambda old: old - 1, "meters.c1.calls is recorded as"),
        (lambda j: (first(j, "bots"), "moves", "c2"), lambda old: [], "recorded as"),
        (lambda j: (first(j, "bots"), "moves", "c2"), lambda old: 7, "line 2: c2's move is not valid"),
        (lambda j: (first(j, "call", tool="act"), "arguments", "turn"), lambda old: 2, "recorded as move"),
        (lambda j: (first(j, "call", tool="act"), "seat"), lambda old: "c9", "no seat 'c9'"),
        (lambda j: (0, "seed"), lambda old: old + 1, "is recorded as"),
        (lambda j: (0, "conditions", "world_id"), lambda old: "castle-v0", "played on castle-v0"),
    ],
)
def test_an_edit_with_matching_checksums_fails_too(journal, where, change, words):
    edited = lines(journal)
    edit(edited, where(journal), change)
    forge(journal, edited)
    ran = offworld("replay", journal)
    assert ran.status == 1
    assert words in ran.err


def test_private_worlds_differ_keep_their_key_and_need_it_to_replay(tmp_path, monkeypatch):
    run = ("run", "castle", "--player", "steward", "--turns", 3, "--out")
    succeed(*run, tmp_path / "public")
    monkeypatch.setenv("OFFWORLD_KEY", "open sesame")
    succeed(*run, tmp_path / "private")
    succeed("replay", tmp_path / "private")
    succeed("replay", tmp_path / "public")
    assert not any(b"sesame" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    monkeypatch.delenv("OFFWORLD_KEY")
    assert rows(tmp_path / "private")[0]["digest"] != rows(tmp_path / "public")[0]["digest"]
    ran = offworld("replay", tmp_path / "private")
    assert ran.status == 2
    assert "Set OFFWORLD_KEY" in ran.err
