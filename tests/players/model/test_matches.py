"""Whole matches through the command."""

import re

import msgspec
import pytest

from offworld.core.seat import Usage
from tests.support.command import journals, rows, succeed
from tests.support.providers import KEY, turn_of

pytestmark = pytest.mark.slow


def run(folder, players, entry, world="castle"):
    experiment = folder / "experiment.toml"
    experiment.write_text(f'out = "{folder / "out"}"\n{players}\n[[runs]]\nworld = "{world}"\nseeds = "1"\n{entry}')
    succeed("run", experiment)
    return {row["player"]: row for row in rows(folder / "out")}


def test_a_model_plays_eighty_turns_and_its_tokens_equal_the_bill(serve, wire, tmp_path):
    provider = serve(wire)
    row = run(tmp_path, provider.toml("model"), 'opponents = "none"\nskill = false', "castle-v1")["model"]

    assert [turn_of(request) for request in provider.requests] == list(range(1, 81))
    assert (row["status"], row["requests"], row["served"]) == ("finished", 80, [provider.served])
    billed = provider.billed
    assert msgspec.convert(row["usage"], Usage) == billed
    assert (row["input_tokens"], row["output_tokens"]) == (billed.all_input, billed.all_output)
    assert billed.reasoning > 0
    assert billed.cache_read > 0.8 * billed.all_input
    assert (row["dollars"] is None) == (wire == "chat")
    assert provider.rejections == []
    assert all(re.fullmatch("[a-z_]+", name) for name in provider.requests[0].tools)
    assert KEY not in journals(tmp_path / "out")[0].read_text()
    succeed("replay", tmp_path / "out")


def test_two_models_share_one_match(serve, tmp_path):
    providers = {"one": serve("anthropic"), "two": serve("google")}
    players = "".join(provider.toml(name) for name, provider in providers.items())
    played = run(tmp_path, players, 'seats = "one,steward,two"\nturns = 12')

    assert len(journals(tmp_path / "out")) == 1
    for name, provider in providers.items():
        assert (played[name]["status"], played[name]["requests"]) == ("finished", 12)
        assert msgspec.convert(played[name]["usage"], Usage) == provider.billed


def test_a_chat_player_needs_no_key_and_no_settings(serve, tmp_path):
    provider = serve("chat")
    succeed("run", "castle", "--player", provider.player, "--turns", 2, "--seeds", 1, "--out", tmp_path)
    assert [row["status"] for row in rows(tmp_path)] == ["finished"]


def test_a_dry_run_sends_nothing(serve, tmp_path):
    provider = serve("chat")
    ran = succeed("run", "castle", "--player", provider.player, "--turns", 3, "--out", tmp_path, "--dry-run")
    assert "to play" in ran.out
    assert provider.requests == []
