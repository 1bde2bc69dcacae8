"""A model whose calls each cover several turns."""

import pytest

from tests.players.model.match import meter, play
from tests.support.command import journals, rows, succeed
from tests.support.providers import sleep_between_orders, turn_of


@pytest.mark.slow
def test_two_models_at_one_table_are_each_asked_at_their_own_pace(serve, tmp_path):
    providers = {"sleeps": serve("anthropic", sleep_between_orders), "wakes": serve("chat")}
    players = "".join(provider.toml(name) for name, provider in providers.items())
    plan = tmp_path / "plan.toml"
    plan.write_text(f'{players}\n[[runs]]\nworld = "castle"\nseeds = 1\nturns = 8\nseats = "sleeps,rival,wakes"')
    succeed("run", plan, "--out", tmp_path)

    asked = {name: [turn_of(request) for request in provider.requests] for name, provider in providers.items()}
    assert asked == {"sleeps": [1, 4, 7], "wakes": list(range(1, 9))}
    assert "Turns 1-3:" in providers["sleeps"].requests[1].texts[-1]
    (row,) = (row for row in rows(tmp_path) if row["player"] == "sleeps")
    assert (row["status"], row["requests"], row["axes"]["protocol"]["passed"]) == ("finished", 3, 0)
    succeed("replay", *journals(tmp_path))


def test_a_journal_cut_at_any_line_resumes_with_the_requests_that_were_still_to_come(serve, journal):
    provider = serve("chat", sleep_between_orders)
    play(journal, provider.spec(), turns=8)
    whole, sent = journal.read_bytes().splitlines(keepends=True), [request.texts for request in provider.requests]
    digest = rows(journal)[0]["digest"]
    for kept in range(1, len(whole)):
        journal.write_bytes(b"".join(whole[:kept]))
        before, answered = len(provider.requests), journal.read_bytes().count(b'"role":"response"')
        summary = play(journal, provider.spec(), turns=8)
        assert [request.texts for request in provider.requests[before:]] == sent[answered:]
        assert (rows(journal)[0]["digest"], meter(summary).calls) == (digest, 3)
