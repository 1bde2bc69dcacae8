import asyncio
from dataclasses import replace

import pytest

from offworld.core.errors import Stopped
from offworld.core.seat import Usage
from offworld.players import model
from offworld.players.cost_limit import CostLimit
from offworld.players.model.connection import rehearse
from offworld.players.spec import PlayerSpec, Price
from tests.players.model.match import discarded, failures, messages, meter, play, sit
from tests.support.command import offworld, rows
from tests.support.providers import Mishap, Raw, Reply, play_castle

PRICE = Price(input=2, output=10, cached=0.2, cache_write=2.5)


def dollars(usage):
    return (2 * usage.input + 0.2 * usage.cache_read + 2.5 * usage.cache_write + 10 * usage.all_output) / 1e6


@pytest.mark.slow
def test_the_users_price_comes_first(serve, wire, journal):
    provider, cost_limit = serve(wire), CostLimit(None)
    played = play(journal, provider.spec(price=PRICE), cost_limit=cost_limit)
    assert played.dollars == cost_limit.spent == pytest.approx(dollars(provider.billed))


def test_the_cost_that_a_provider_reports_comes_before_the_table(serve, journal):
    provider = serve("openrouter")
    assert play(journal, provider.spec()).dollars == pytest.approx(sum(bill.dollars for bill in provider.ledger))


def test_the_table_prices_a_known_model(serve, journal):
    provider = serve("anthropic", model="claude-sonnet-4-6")
    played, billed = play(journal, provider.spec()), provider.billed
    listed = 3 * billed.input + 0.3 * billed.cache_read + 3.75 * billed.cache_write + 15 * billed.all_output
    assert played.dollars == pytest.approx(listed / 1e6)


@pytest.mark.parametrize(("wire", "name"), [("chat", "gpt-4o"), ("anthropic", "unheard-of")])
def test_an_unknown_price_is_unknown(serve, journal, wire, name):
    spec = serve(wire, model=name).spec()
    play(journal, spec)
    assert not model.connect(spec).priced
    assert [response.dollars for response in messages(journal, "response")] == [None] * 3


def test_a_cost_limit_refuses_a_player_with_no_price(serve, tmp_path):
    provider = serve()
    ran = offworld("run", "castle", "--player", provider.player, "--out", tmp_path, "--max-cost", 5)
    assert (ran.status, "price" in ran.err, provider.requests) == (2, True, [])


@pytest.mark.slow
def test_a_server_that_reports_no_usage_does_not_look_free(serve, wire, journal):
    provider = serve(wire, policy=lambda request: replace(play_castle(request), reports_usage=False))
    played = play(journal, provider.spec(price=PRICE))
    assert provider.billed.total < meter(played).usage.total < 2 * provider.billed.total
    assert played.dollars > dollars(provider.billed)
    assert all(response.guessed for response in messages(journal, "response"))
    (row,) = rows(journal)
    assert (row["input_tokens"], row["output_tokens"], row["dollars"]) == (None, None, None)


@pytest.mark.parametrize("details", [{}, {"completion_tokens_details": {"reasoning_tokens": 300}}])
def test_reasoning_that_a_server_counts_apart_is_not_lost(serve, journal, details):
    usage = {"prompt_tokens": 700, "completion_tokens": 9, "total_tokens": 1009} | details
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "Hmm."}}
    body = {"id": "x", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice], "usage": usage}
    play(journal, serve(script={1: Raw(200, body)}).spec(), turns=1)
    assert messages(journal, "response")[0].usage == Usage(input=700, output=9, reasoning=300)


def test_seats_that_share_a_purse_stay_within_it_and_resume(serve, tmp_path):
    provider = serve("anthropic", policy=lambda request: replace(play_castle(request), reasoning_tokens=1950))
    paths = [tmp_path / str(number) for number in range(6)]
    tight = CostLimit(0.2)

    async def play_all():
        connection = model.connect(provider.spec(price=PRICE, settings={"max_tokens": 2000}))
        stopped = await asyncio.gather(*(sit(path, connection, tight) for path in paths))
        assert tight.exhausted
        assert {each.status for each in stopped} == {"unfinished"}
        assert 0.1 < tight.spent == pytest.approx(dollars(provider.billed))
        assert tight.spent <= 0.2
        resumed = await asyncio.gather(*(sit(path, connection, CostLimit(9.0, tight.spent)) for path in paths))
        assert ({each.status for each in resumed}, len(provider.requests)) == ({"finished"}, 18)
        await connection.aclose()

    asyncio.run(play_all())


def test_a_lost_reply_counts_against_the_limit(serve, journal):
    provider, cost_limit = serve(script={1: Mishap.DROP}), CostLimit(1.5)
    played = play(journal, provider.spec(price=Price(0, 1000), settings={"max_tokens": 1000}), cost_limit=cost_limit)
    assert (played.status, cost_limit.exhausted, cost_limit.spent, len(provider.requests)) == ("unfinished", True, 0, 1)


@pytest.mark.slow
def test_a_reply_that_is_billed_and_then_retried_is_in_the_cost_and_not_in_the_budget(serve, wire, journal):
    outage = Reply(thinks=False, output_tokens=0)
    provider, cost_limit = serve(wire, script=dict.fromkeys(range(2, 8), outage)), CostLimit(None)
    spec, budget = provider.spec(price=PRICE), {"token_budget": 15_000}
    assert play(journal, spec, cost_limit=cost_limit, **budget).status == "fault"
    played = play(journal, spec, cost_limit=cost_limit, **budget)

    assert (played.status, failures(played), meter(played).retired) == ("finished", 0, None)
    assert (len(discarded(journal)), meter(played).usage) == (6, provider.billed)
    assert provider.billed.total > 15_000
    assert played.dollars == pytest.approx(cost_limit.spent) == pytest.approx(dollars(provider.billed))


LIFETIMES = [
    ("anthropic", "claude-sonnet-4-6", {}, 1.25),
    ("anthropic", "claude-sonnet-4-6", {"cache": "1h"}, 2),
    ("anthropic", "claude-sonnet-4-6", {"cache": {"retention": "12h"}}, 2),
    ("anthropic", "claude-sonnet-4-6", {"cache": "30m"}, 1.25),
    ("anthropic", "claude-sonnet-4-6", {"anthropic_cache": "1h"}, 2),
    ("openrouter", "anthropic/claude-sonnet-4.6", {"cache": "1h"}, 2),
    ("openai", "gpt-6.1-sol", {}, 1.25),
    ("openai", "gpt-6.1-sol", {"cache": "12h"}, 2.5),
]


@pytest.mark.slow
@pytest.mark.parametrize("price", [None, Price(input=3, output=15)])
@pytest.mark.parametrize(("wire", "name", "settings", "factor"), LIFETIMES)
def test_a_cache_write_costs_what_its_lifetime_does(wire, name, settings, factor, price):
    tariff = rehearse(PlayerSpec(f"{wire}:{name}", base_url="http://127.0.0.1:9", settings=settings, price=price))
    plain, output = tariff.quote(Usage(input=10_000)), tariff.quote(Usage(output=tariff.max_tokens))
    assert tariff.quote(Usage(cache_write=10_000)) == pytest.approx(factor * plain)
    assert tariff.worst_case(10_000) == pytest.approx(factor * plain + output)


@pytest.mark.parametrize("price", [None, Price(input=3, output=15, cached=0.3)])
def test_the_bill_for_a_long_lifetime_is_the_providers(serve, journal, price):
    provider = serve("anthropic", model="claude-sonnet-4-6")
    played, billed = play(journal, provider.spec(price=price, settings={"cache": "12h"})), provider.billed
    listed = 3 * billed.input + 0.3 * billed.cache_read + 6 * billed.cache_write + 15 * billed.all_output
    assert played.dollars == pytest.approx(listed / 1e6)


def test_a_host_that_charges_more_than_the_table_raises_what_is_set_aside(serve, journal):
    def dearer(events):
        events[-2]["usage"]["cost"] = 0.4
        return events

    provider, cost_limit = serve("openrouter", edit=dearer), CostLimit(1.0)
    played = play(journal, provider.spec(settings={"max_tokens": 100}), cost_limit=cost_limit)
    assert (played.status, cost_limit.exhausted) == ("unfinished", True)
    assert 0 < cost_limit.spent <= 1.0


def test_a_reservation_waits_its_turn_for_room():
    async def contend():
        cost_limit = CostLimit(10)
        await cost_limit.reserve(6)
        large, small = asyncio.create_task(cost_limit.reserve(7)), asyncio.create_task(cost_limit.reserve(1))
        await asyncio.sleep(0)
        assert not large.done()
        assert not small.done()
        cost_limit.settle(6, billed=2)
        await asyncio.gather(large, small)
        doomed = asyncio.create_task(cost_limit.reserve(5))
        await asyncio.sleep(0)
        assert not cost_limit.exhausted
        cost_limit.settle(7, billed=4)
        with pytest.raises(Stopped):
            await doomed
        assert (cost_limit.exhausted, cost_limit.spent) == (True, 6)

    asyncio.run(contend())


@pytest.mark.slow
@pytest.mark.parametrize("context_turns", [1, 4, 20])
def test_the_estimate_is_near_the_bill_of_a_model_that_plays_as_assumed(serve, journal, monkeypatch, context_turns):
    def wordy(request):
        return replace(play_castle(request), text="word " * 450)

    provider, seats = serve("anthropic", policy=wordy), []
    spec = provider.spec(price=PRICE, context_turns=context_turns)
    played = play(journal, spec, turns=12, adjust=seats.append)
    monkeypatch.delenv(spec.api_key_env)
    texts = seats[0].briefing, seats[0].rulebook, seats[0].tools
    sights = [model.Sight(request.texts[-1]) for request in provider.requests]
    estimate = model.estimate(spec, *texts, sights, stand_alone=True)

    assert estimate.requests == 12
    assert 1 < estimate.input_tokens / provider.billed.all_input < 1.6
    assert 1 < estimate.dollars / played.dollars < 1.6
    assert model.estimate(serve().spec(), *texts, [model.Sight("Turn 1")], stand_alone=False).dollars is None


def test_the_estimate_follows_the_reasoning_effort_whichever_setting_gives_it():
    def output(name, **settings):
        spec = PlayerSpec(name, settings=settings, price=PRICE)
        return model.estimate(spec, "", [], [], [model.Sight("Turn 1")], stand_alone=False).output_tokens

    local, hosted = "chat:m@http://127.0.0.1:9/v1", "anthropic:claude-sonnet-4-5"
    assert [output(local, reasoning_effort=effort) for effort in ("none", "low", "high")] == [200, 800, 3200]
    assert output(local) == output(local, reasoning_effort="unheard-of") == 600
    assert output(hosted, reasoning_effort="high") == output(hosted, thinking="high") == 3200
    assert output(hosted, anthropic_thinking={"type": "enabled", "budget_tokens": 8000}) == 2200
    assert output(local, reasoning_effort="max", max_tokens=1000) == 1000
