import pytest

import offworld
from offworld.players import kinds
from offworld.players.spec import PlayerSpec


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        (kinds.BuiltIn, ["steward", "py", "cmd", "mcpx"]),
        (kinds.Python, ["py:agent:Agent", "py:"]),
        (kinds.Model, ["openai:gpt", "chat:py:x@http://127.0.0.1:1", "humane:x", ":"]),
        (kinds.CommandAgent, ["cmd:agent --url {url}"]),
        (kinds.McpAgent, ["mcp", "mcp:human"]),
        (kinds.Person, ["human", "human:Ada"]),
    ],
)
def test_a_players_text_names_its_kind(kind, texts):
    assert {type(kinds.kind_of(PlayerSpec(text))) for text in texts} == {kind}


def test_a_new_kind_is_one_class(monkeypatch, tmp_path):
    monkeypatch.setattr(kinds, "_BY_PREFIX", dict(kinds._BY_PREFIX))

    class Passer(kinds.Kind, prefix="passer"):
        is_priced = True

        def player(self, cost_limit):
            async def play(seat):
                for turn in range(1, 4):
                    await seat.call("act", {"turn": turn, "actions": []})

            return play

    results = offworld.run("castle-v1", players=["passer", "idle"], seeds="1", turns=3, skill=False, out=tmp_path)
    rows = {row.player: row for row in results.episodes}
    assert (rows["passer"].score, rows["passer"].tool_calls, rows["passer"].dollars) == (rows["idle"].score, 3, 0)
