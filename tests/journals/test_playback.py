from dataclasses import replace

import pytest

from offworld.journal.playback import playback
from tests.support.command import journals, lines, succeed
from tests.support.providers import Call, Provider, Reply, play_castle, turn_of


def test_each_frame_has_what_the_model_wrote_and_got_wrong_on_the_way_to_it(tmp_path):
    def talkative(request):
        return replace(play_castle(request), text=f"Plan {turn_of(request)}")

    with Provider(policy=talkative, script={2: Reply([Call("act", {})])}) as provider:
        succeed("run", "castle", "--player", provider.player, "--turns", 3, "--no-skill", "--out", tmp_path)
    whole = playback(journals(tmp_path)[0], None, since=2)
    assert [frame.moment for frame in whole.frames] == [2, 3]
    assert [(note.moment, note.text) for note in whole.notes if note.kind == "text"] == [
        (n, f"Plan {n + 1}") for n in range(3)
    ]
    assert [note.moment for note in whole.notes if note.kind == "mistake"] == [1]
    assert any(note.kind == "reasoning" for note in whole.notes)
    assert playback(journals(tmp_path)[0], "c2", since=0).notes == []


@pytest.mark.parametrize("seat", [None, "c1"])
def test_a_line_that_plays_several_turns_has_a_frame_for_each(tmp_path, seat):
    orders = Reply([Call("act", {"turn": 1, "standing": {"gather": "wood", "douse": True}, "until": 5})])
    with Provider(policy=lambda _request: orders) as provider:
        flags = "--turns", 4, "--opponents", "none", "--out", tmp_path
        succeed("run", "castle", "--player", provider.player, *flags)
    (journal,) = journals(tmp_path)
    assert [line["type"] for line in lines(journal)].count("call") == 1
    frames = playback(journal, seat, since=0).frames
    assert [(frame.moment, frame.picture["turn"]) for frame in frames] == [(0, 1), (1, 2), (2, 3), (3, 4), (4, 4)]
    wood = [frame.picture["colonies"]["c1"]["stock"]["wood"] for frame in frames]
    assert wood == sorted(set(wood))
    assert [frame.moment for frame in playback(journal, seat, since=3).frames] == [3, 4]
