"""Naming a model, and the mistakes that are caught before any request."""

import subprocess
import sys

import pytest

from offworld.core.errors import UsageError
from offworld.players import model
from offworld.players.model.connection import rehearse
from offworld.players.spec import PlayerSpec, Price
from tests.players.model.match import play
from tests.support.providers import KEY

URL = "http://127.0.0.1:9/v1"
CHAT = f"chat:m@{URL}"
SECRET = "hunter2hunter2"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        (PlayerSpec("antropic:claude"), "Did you mean 'anthropic'"),
        (PlayerSpec("gemini:pro"), "google:MODEL"),
        (PlayerSpec("openai:"), "names no model"),
        (PlayerSpec("openrouter:bare", base_url=URL), "prefixed"),
        (PlayerSpec("cohere:command"), "not installed"),
        (PlayerSpec("chat:m"), "chat:MODEL@URL"),
        (PlayerSpec("chat:m@localhost:8000"), "chat:MODEL@URL"),
        (PlayerSpec(f"chat:@{URL}"), "chat:MODEL@URL"),
        (PlayerSpec("chat:m@http://127.0.0.1:port"), "not a valid URL"),
        (PlayerSpec(f"openai:m@{URL}"), "Only a chat: player"),
        (PlayerSpec(CHAT, base_url=URL), "twice"),
        (PlayerSpec(f"chat:m@http://me:{SECRET}@127.0.0.1:9"), "api_key_env"),
        (PlayerSpec("openai:m", base_url=f"{URL}?key={SECRET}"), "api_key_env"),
        (PlayerSpec(CHAT, api_key_env=SECRET), "not the key"),
        (PlayerSpec(CHAT, settings={"extra_headers": {"Authorization": SECRET}}), "credential"),
        (PlayerSpec(CHAT, settings={"extra_headers": {"X-Lab-Token": SECRET}}), "credential"),
        (PlayerSpec(CHAT, settings={"extra_body": {"pass": [f"Bearer {SECRET}"]}}), "credential"),
        (PlayerSpec(CHAT, settings={"api_key": SECRET}), "credential"),
        (PlayerSpec(CHAT, settings={"temprature": 1}), "Did you mean 'temperature'"),
        (PlayerSpec(CHAT, settings={"anthropic_effort": "low"}), "Unknown setting"),
        (PlayerSpec(CHAT, settings={"temperature": "hot"}), "temperature must be a valid number"),
        (PlayerSpec(CHAT, settings={"temperature": float("nan")}), "finite"),
        (PlayerSpec(CHAT, settings={"max_tokens": 0}), "above 0"),
        (PlayerSpec(CHAT, settings={"max_retries": 9}), "OFFWORLD_RETRY_WAITS"),
        (PlayerSpec(CHAT, settings={"extra_body": {"n": 4}}), "Remove n"),
        (PlayerSpec("openai:gpt-6.1-sol", base_url=URL, settings={"reasoning_effort": "lots"}), "effort must be.*high"),
        (PlayerSpec("openai:gpt-4o", base_url=URL, settings={"reasoning_effort": "low"}), "would be ignored"),
    ],
)
@pytest.mark.parametrize("entry", [model.check, model.connect])
def test_a_mistake_is_named_briefly_and_no_secret_is_repeated(entry, spec, cause, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENROUTER_API_KEY", KEY)
    with pytest.raises(UsageError, match=cause) as raised:
        entry(spec)
    assert SECRET not in str(raised.value)
    assert len(str(raised.value).splitlines()) <= 2


@pytest.mark.parametrize(
    ("spec", "variable"),
    [
        (PlayerSpec("anthropic:m", base_url=URL), "ANTHROPIC_API_KEY"),
        (PlayerSpec("openai:m", base_url=URL), "OPENAI_API_KEY"),
        (PlayerSpec("google:m", base_url=URL), "GOOGLE_API_KEY or GEMINI_API_KEY"),
        (PlayerSpec("openrouter:a/m", base_url=URL), "OPENROUTER_API_KEY"),
        (PlayerSpec("deepseek:m", base_url=URL), "DEEPSEEK_API_KEY"),
        (PlayerSpec(CHAT, api_key_env="LAB_API_KEY"), "LAB_API_KEY"),
    ],
)
def test_a_missing_key_is_named_and_a_dry_run_needs_none(spec, variable):
    model.check(spec)
    with pytest.raises(UsageError, match=variable):
        model.connect(spec)


def test_bad_retry_waits_are_named(monkeypatch):
    monkeypatch.setenv("OFFWORLD_RETRY_WAITS", "1,soon")
    with pytest.raises(UsageError, match="OFFWORLD_RETRY_WAITS"):
        model.connect(PlayerSpec(CHAT))


def test_another_provider_plays_by_its_pydantic_ai_name_with_its_usual_key(serve, journal, monkeypatch):
    provider = serve("chat", model="deepseek-flash")
    monkeypatch.setenv("DEEPSEEK_API_KEY", KEY)
    assert play(journal, PlayerSpec("deepseek:deepseek-flash", base_url=provider.url)).status == "finished"
    assert provider.requests[0].key == KEY


@pytest.mark.parametrize(("variable", "key"), [(None, None), ("OFFWORLD_TEST_KEY", KEY)])
def test_a_chat_server_gets_no_ambient_credentials(serve, journal, monkeypatch, variable, key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", SECRET)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"Authorization: Bearer {SECRET}\nX-Proxy: {SECRET}\nX-Team: {SECRET}")
    provider = serve("chat", model="@vendor/model:7b")
    play(journal, provider.spec(api_key_env=variable, settings={"extra_headers": {"X-Team": "red"}}), turns=1)
    (request,) = provider.requests
    assert (request.key, request.headers["x-team"]) == (key, "red")
    assert SECRET not in str(request.headers)


@pytest.mark.slow
def test_settings_reach_the_provider(serve, wire, journal):
    provider = serve(wire)
    play(journal, provider.spec(settings={"max_tokens": 9000, "reasoning_effort": "low"}), turns=1)
    (request,) = provider.requests
    where = {
        "anthropic": ["output_config", "effort"],
        "openai": ["reasoning", "effort"],
        "google": ["generationConfig", "thinkingConfig", "thinking_level"],
        "openrouter": ["reasoning", "effort"],
        "chat": ["reasoning_effort"],
    }
    effort = request.body
    for name in where[wire]:
        effort = effort[name]
    assert (request.max_tokens, effort.lower()) == (9000, "low")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "settings", "max_tokens"),
    [
        ("openai:gpt-4o", {}, 16_000),
        ("openai:gpt-6.1-sol", {}, 32_000),
        ("openai:gpt-6.1-sol", {"reasoning_effort": "xhigh"}, 64_000),
        ("openai:gpt-6.1-sol", {"openai_reasoning_effort": "xhigh"}, 64_000),
        ("openai:gpt-6.1-sol", {"reasoning_effort": "max", "openai_reasoning_effort": "low"}, 32_000),
        ("anthropic:claude-sonnet-5-5", {"anthropic_effort": "max"}, 64_000),
        ("anthropic:claude-haiku-4-5", {"anthropic_thinking": {"type": "enabled", "budget_tokens": 40_000}}, 56_000),
        ("google:gemini-3.8-flash", {}, 32_000),
        ("openrouter:openai/gpt-4o", {}, 16_000),
        ("openrouter:meta-llama/llama-3.3-70b-instruct", {}, 16_000),
        ("openrouter:anthropic/claude-haiku-4.5", {}, 32_000),
        ("openrouter:deepseek/deepseek-r1", {}, 32_000),
        ("openrouter:lab/unheard-of", {"reasoning_effort": "low"}, 32_000),
        ("openrouter:openai/gpt-6.1-sol", {"openrouter_reasoning": {"effort": "xhigh"}}, 64_000),
        ("chat:m", {"reasoning_effort": "max"}, 16_000),
    ],
)
def test_max_tokens_defaults_to_what_the_manual_says(name, settings, max_tokens):
    assert rehearse(PlayerSpec(name, base_url=URL, settings=settings)).max_tokens == max_tokens


def test_openrouter_is_told_not_to_shorten_a_prompt(serve, journal):
    provider = serve("openrouter")
    play(journal, provider.spec(), turns=1)
    assert provider.requests[0].body["transforms"] == []


def test_sampling_settings_reach_a_chat_server(serve, journal):
    provider = serve()
    play(journal, provider.spec(settings={"temperature": 1, "top_k": 5, "extra_body": {"min_p": 0.1}}), turns=1)
    assert provider.requests[0].body.items() >= {"temperature": 1, "top_k": 5, "min_p": 0.1}.items()


@pytest.mark.parametrize("settings", [{"reasoning_effort": "high"}, {"reasoning_effort": "max"}, {"max_tokens": 900}])
def test_anthropic_takes_thinking_budgets_and_small_limits(serve, journal, settings):
    provider = serve("anthropic", model="claude-haiku-4-5")
    played = play(journal, provider.spec(settings=settings), turns=2)
    assert (played.status, played.meters["c1"].usage) == ("finished", provider.billed)


@pytest.mark.slow
def test_only_the_sdk_in_use_is_imported_and_only_when_needed():
    script = f"""
import sys
from offworld.players import model, spec
print(*sorted({{"pydantic_ai", "openai"}} & sys.modules.keys()))
model.connect(spec.PlayerSpec({CHAT!r}))
print(*sorted({{"anthropic", "google.genai", "openai"}} & sys.modules.keys()))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "\nopenai\n"


@pytest.mark.parametrize("price", [None, Price(1, 5)])
def test_a_plain_chat_model_is_estimated_as_its_connection_would_price_it(price):
    spec = PlayerSpec("chat:local@http://127.0.0.1:9/v1", price=price)
    assert vars(model._rehearse(spec)) == vars(rehearse(spec))
