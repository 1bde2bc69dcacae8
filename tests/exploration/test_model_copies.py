import re
from collections import Counter, defaultdict
from dataclasses import replace

import pytest

from tests.support.command import journals, offworld, rows, succeed
from tests.support.lockbox import next_call
from tests.support.providers import WIRES, Call, Failure, Provider, Reply

pytestmark = pytest.mark.slow


def careful(request):
    return Reply([Call(*next_call([request.system, *request.texts]))])


@pytest.fixture
def play(tmp_path, monkeypatch):
    def play(provider, terms, **fields):
        for name, value in provider.environment.items():
            monkeypatch.setenv(name, value)
        plan = tmp_path / "plan.toml"
        plan.write_text(
            provider.toml("model", **fields) + f'[[runs]]\nworld = "lockbox"\nseeds = 1\nprobes = 2\n{terms}'
        )
        return offworld("run", plan, "--out", tmp_path)

    return play


def tasks_in(request):
    return set(re.findall(r"<\w+>|List the boxes", "\n".join([request.system, *(item.text for item in request.items)])))


@pytest.mark.parametrize("wire", WIRES)
def test_each_copy_continues_the_conversation_and_sees_one_task(play, tmp_path, wire):
    with Provider(wire, careful) as provider:
        assert play(provider, 'milestones = "0-2"\nrounds = 2').status == 0
    assert not provider.rejections
    (row,) = rows(tmp_path)
    assert row["milestones"] == {"0": 20, "1": 50, "2": 80}
    assert row["input_tokens"] + row["output_tokens"] == provider.billed.total

    exploring = [request for request in provider.requests if not tasks_in(request)]
    assert [len(request.texts) for request in exploring] == [1, 2, 3, 4, 5, 6]
    by_prefix = defaultdict(Counter)
    for request in provider.requests:
        assert (request.system, request.tools) == (exploring[0].system, exploring[0].tools)
        if tasks := tasks_in(request):
            assert len(tasks) == 1
            by_prefix[tuple(request.items[:-1])].update(tasks)
    assert [list(tasks.values()) for tasks in by_prefix.values()] == [[1] * 11] * 3
    after_round_one = list(by_prefix)[1]
    assert tuple(exploring[3].items[: len(after_round_one)]) == after_round_one
    succeed("replay", tmp_path)


@pytest.mark.parametrize(("wire", "settings"), [("anthropic", {}), ("anthropic", {"cache": "1h"}), ("openrouter", {})])
def test_the_reply_before_an_exam_is_written_to_the_cache_once(play, wire, settings):
    def wordy(request):
        return replace(careful(request), text="word " * 2000)

    with Provider(wire, wordy) as provider:
        assert play(provider, 'rounds = 1\nmilestones = "1"', settings=settings).status == 0
    written = [bill.usage.cache_write for bill in provider.ledger if tasks_in(bill.request)]
    assert [tokens > 2500 for tokens in written] == [True] + [False] * 10


def test_a_seat_and_its_copies_give_openai_one_cache_key(play):
    with Provider("openai", careful) as provider:
        assert play(provider, 'rounds = 2\nmilestones = "1,2"').status == 0
    assert len({request.body["prompt_cache_key"] for request in provider.requests}) == 1


def test_a_copy_cannot_probe_or_read_another_task(play, tmp_path):
    def prying(request):
        if "Exam" in request.texts[-1]:
            return Reply(
                [
                    Call("probe", {"number": 99, "text": "f"}),
                    Call("observe", {"task": "t2" if "<a>" in request.texts[-1] else "t1"}),
                ]
            )
        told = [text for text in request.texts if not text.startswith("Refused")]
        return Reply([Call(*next_call([request.system, *told]))])

    with Provider("chat", prying) as provider:
        assert play(provider, "rounds = 1").status == 0
    assert not any("f holds" in text for request in provider.requests for text in request.texts)
    (row,) = rows(tmp_path)
    assert (row["milestones"], row["axes"]["protocol"]["refused"]) == ({"0": 20, "1": 50}, 2 * 22)


def test_a_fork_in_the_middle_of_a_reply_or_after_a_pass_makes_valid_requests(play, tmp_path):
    def hasty(request):
        if "Round 1" in request.texts[-1]:
            calls = [Call("probe", {"number": 1, "text": "a"}), Call("end_round", {"round": 1})]
            return Reply([*calls, Call("probe", {"number": 2, "text": "b"})])
        exam = [text for text in request.texts if "Exam" in text]
        return Reply([Call(*next_call([*request.texts, *exam]))]) if exam else Reply(text="Hmm.")

    with Provider("anthropic", hasty) as provider:
        assert play(provider, 'rounds = 2\nmilestones = "1,2"').status == 0
    assert not provider.rejections
    assert rows(tmp_path)[0]["milestones"] == {"1": 30, "2": 50}


def test_a_resume_from_any_line_asks_only_for_what_the_journal_lacks(play, tmp_path):
    terms = "rounds = 1\ntasks = 1"
    with Provider("anthropic", careful) as provider:
        play(provider, terms)
        (journal,) = journals(tmp_path)
        whole, digest = journal.read_bytes().splitlines(keepends=True), rows(tmp_path)[0]["digest"]
        asked = Counter(request.digest for request in provider.requests)
        for kept in range(1, len(whole)):
            journal.write_bytes(b"".join(whole[:kept]))
            provider.requests.clear()
            assert play(provider, terms).status == 0
            again = Counter(request.digest for request in provider.requests)
            assert again <= asked
            assert again.total() == sum(b'"role":"response"' in line for line in whole[kept:])
            assert rows(tmp_path)[0]["digest"] == digest


def test_a_fault_in_one_copy_is_not_scored_and_loses_no_other_reply(play, tmp_path):
    def failing(request):
        return Failure(500) if "<e>" in request.texts[-1] else careful(request)

    with Provider("chat", failing) as provider:
        assert play(provider, "rounds = 1").status == 1
        (row,) = rows(tmp_path)
        assert (row["status"], row["requests"]) == ("fault", len(provider.ledger))
        provider.policy = careful
        assert play(provider, "rounds = 1").status == 0
    assert len(provider.ledger) == 11 + 3 + 11


def test_a_spent_token_budget_leaves_the_rest_unanswered(play, tmp_path):
    with Provider("chat", careful) as provider:
        assert "--exam final" in play(provider, "token_budget = 1").err
        assert play(provider, 'token_budget = 1\nexam = "final"').status == 0
    assert (len(provider.requests), rows(tmp_path)[0]["score"]) == (1, 0)
    succeed("replay", tmp_path)


def test_the_dry_run_counts_every_copy(tmp_path):
    flags = "--player", "chat:m@http://127.0.0.1:9/v1", "--probes", 2, "--rounds", 1, "--out", tmp_path, "--dry-run"
    assert re.search(rf"\s1\s+{11 + 3 + 11}\s", succeed("run", "lockbox", *flags).out)
