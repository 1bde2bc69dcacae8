"""A verdict that is kept is the one that the files give now."""

import json
import os
import re
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest

import offworld
from offworld import core
from offworld.api.reading import kept, loading
from offworld.journal.file import _chain, read_journal
from offworld.planning import stamps
from tests.support.command import journals, succeed


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    out = tmp_path_factory.mktemp("played")
    offworld.run("castle-v1", ["steward", "idle"], seeds="1-7", turns=6, skill=False, jobs=1, out=out)
    return out


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("OFFWORLD_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(kept, "_FEWEST_FILES", 1)
    monkeypatch.setattr(stamps, "_TICK_NS", 0)
    monkeypatch.setattr(core, "IMPORTED_NS", time.time_ns())
    return tmp_path / "cache"


@pytest.fixture
def run(played, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(played, tmp_path / "run").relative_to(tmp_path)


@pytest.fixture
def reads(monkeypatch):
    done, read_run = [], loading.read_run
    monkeypatch.setattr(loading, "read_run", lambda *given: done.append(given[0]) or read_run(*given))
    return done


def afresh(run, **terms):
    return offworld.compare(offworld.load(run), **terms)


def stewards(run):
    return next(path for path in journals(run) if "steward" in path.name)


def forge_with_the_same_size_and_time(run):
    journal = stewards(run)
    was, (*lines, last) = journal.stat(), journal.read_bytes().splitlines(keepends=True)
    scores = re.search(rb'"scores":{.*?}', last)[0]
    body = last.replace(scores, re.sub(rb"(?<=:)\d", b"1", scores)).rpartition(b',"sum"')[0]
    checksum = _chain(json.loads(lines[-1])["sum"], body + b"}")
    journal.write_bytes(b"".join([*lines, body, b',"sum":"%b"}\n' % checksum.encode()]))
    assert read_journal(journal)
    os.utime(journal, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert (journal.stat().st_size, journal.stat().st_ino) == (was.st_size, was.st_ino)


def damage_with_the_same_size_and_time(run):
    journal = stewards(run)
    was = journal.stat()
    journal.write_bytes(journal.read_bytes().replace(b'"scores":{"c1"', b'"scores":{"c9"'))
    os.utime(journal, ns=(was.st_atime_ns, was.st_mtime_ns))


@pytest.mark.parametrize("words", [["compare"], ["compare", "--json", "--margin", "3"], ["rank"], ["rank", "--json"]])
def test_the_same_question_is_answered_alike_without_reading(run, cache, reads, words, caplog):
    shutil.copy(stewards(run), run / "episodes" / "copy.jsonl")
    assert succeed(*words, run) == succeed(*words, run)
    assert reads == [run]
    assert ["is a copy of" in note for note in caplog.messages] == [True, True]
    assert {path.stat().st_mode & 0o777 for path in (cache, *cache.iterdir())} == {0o700, 0o600}


@pytest.mark.parametrize(
    "change",
    [
        forge_with_the_same_size_and_time,
        damage_with_the_same_size_and_time,
        lambda run: stewards(run).unlink(),
        lambda run: (run / "tracks.json").unlink(),
        lambda run: offworld.run("castle-v1", ["steward", "idle"], seeds=8, turns=6, skill=False, jobs=1, out=run),
    ],
)
def test_a_change_of_the_files_changes_the_answer(run, cache, change):
    before = offworld.compare(run)
    assert list(cache.iterdir())
    change(run)
    assert offworld.compare(run) == afresh(run) != before


def test_references_other_terms_and_other_code_are_other_questions(run, cache, reads, monkeypatch):
    offworld.compare(run)
    assert offworld.compare(run, label_a="idle").label_a == "idle"
    (run / "references").mkdir()
    shutil.copy(stewards(run), run / "references")
    offworld.compare(run)
    monkeypatch.setattr(kept.sys, "version", "another")
    offworld.compare(run)
    assert len(reads) == len(list(cache.iterdir())) == 4


@pytest.mark.parametrize(("module", "name", "value"), [(stamps, "_TICK_NS", 10**12), (core, "IMPORTED_NS", 0)])
def test_nothing_is_kept_while_a_change_of_files_or_code_could_go_unseen(run, cache, monkeypatch, module, name, value):
    monkeypatch.setattr(module, name, value)
    offworld.compare(run)
    assert not cache.exists()


def test_an_edited_entry_is_passed_over_and_replay_forgets_a_forged_one(run, cache):
    true = offworld.compare(run)
    (entry,) = cache.iterdir()
    for edited in (entry.read_bytes().replace(b"steward", b"stewart"), entry.read_bytes()[:50], b""):
        entry.write_bytes(edited)
        assert offworld.compare(run) == true
    forged = kept._Entry(msgspec.structs.replace(true, wins=0), [])
    kept._keep(kept._question("compare", [run], {}), forged, kept._Entry[type(true)])
    assert offworld.compare(run) == forged.answer
    assert offworld.replay(run).ok
    assert offworld.compare(run) == true


def test_a_cache_that_others_can_reach_or_that_cannot_be_written_is_not_used(run, cache, reads, monkeypatch):
    true = offworld.compare(run)
    cache.chmod(0o770)
    assert offworld.compare(run) == true
    for place in ("off", run.resolve() / "plan.json" / "cache"):
        monkeypatch.setenv("OFFWORLD_CACHE", str(place))
        assert offworld.compare(run) == offworld.compare(run) == true
    assert len(reads) == 6
    assert sorted(path.name for path in run.resolve().parent.iterdir()) == ["cache", "run"]


def test_writers_side_by_side_agree_and_leave_the_run_alone(run, cache):
    files = sorted(run.rglob("*"))
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(offworld.compare, [run] * 4)) == [afresh(run)] * 4
    assert (len(list(cache.iterdir())), sorted(run.rglob("*"))) == (1, files)


def test_what_a_shared_verdict_would_hide_is_not_kept(tmp_path, cache):
    key = "sk-ant-" + "a1B2" * 10
    players = {key: "steward", "idle": "idle"}
    offworld.run("castle-v1", players, seeds="1-2", turns=2, skill=False, jobs=1, out=tmp_path / "named")
    assert offworld.compare(tmp_path / "named").label_a == key
    assert not cache.exists()
