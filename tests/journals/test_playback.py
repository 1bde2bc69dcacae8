from dataclasses import replace

from offworld.journal.playback import playback
from tests.support.command import journals, succeed
from tests.support.providers import Call, Provider, Reply, play_castle, turn_of


def test_each_frame_has_what_the_model_wrote_and_got_wrong_on_the_way_to_it(tmp_path):
    def talkative(request):
        return replace(play_castle(request), text=f"Plan {turn_of(request)}")

    with Provider(policy=talkative, script={2: Reply([Call("act", {})])}) as provider:
        succeed("run", "castle", "--player", provider.player, "--turns", 3, "--out", tmp_path)
    whole = playback(journals(tmp_path)[0], None, since=2)
    assert [frame.moment for frame in whole.frames] == [2, 3]
    assert [(note.moment, note.text) for note in whole.notes if note.kind == "text"] == [
        (n, f"Plan {n + 1}") for n in range(3)
    ]
    assert [note.moment for note in whole.notes if note.kind == "mistake"] == [1]
    assert any(note.kind == "reasoning" for note in whole.notes)
    assert playback(journals(tmp_path)[0], "c2", since=0).notes == []
