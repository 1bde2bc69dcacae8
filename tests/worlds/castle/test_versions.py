"""A version is a row of values, and the engine reads nothing past it."""

import pytest
from msgspec.structs import replace

from offworld.core.episode import Branch
from offworld.core.play import play
from offworld.core.streams import Stream
from offworld.worlds import aliencastle, castle
from offworld.worlds.aliencastle.world import AlienCastle
from offworld.worlds.castle.rules.changes import change_rules
from offworld.worlds.castle.world import Castle

pytestmark = pytest.mark.slow

CHANGES = "costs.wall.stone = 77, yields.farm.amount = 4"
RULES = change_rules(castle.V1.rules, CHANGES).rules


def digest_of(world, bot, given):
    episode = world.start(3, world.resolve({"turns": 20} | given), 1)
    play(episode, {"c1": world.bot(bot, Stream(3))})
    return episode.digest()


def test_another_row_of_castle_plays_by_its_own_values():
    other = Castle(replace(castle.V1, id="castle-v9", rules=RULES, default_opponents=("builder",)))
    assert (other.id, other.default_opponents) == ("castle-v9", ("builder",))
    first = Castle(castle.V1)
    digest = digest_of(other, "steward", {})
    assert digest == digest_of(first, "steward", {"rules": CHANGES})
    assert digest != digest_of(first, "steward", {})


def test_another_row_of_alien_castle_shows_and_alters_its_own_rulebook():
    other = AlienCastle(replace(aliencastle.V1, id="aliencastle-v9", rules=RULES))
    episode = other.start(3, other.resolve({"exam": "none"}), 1)
    assert "- wall: 77 stone" in episode.rulebook("c1")[0]
    assert episode.view(Branch("c1")).rules == RULES
    examiner = other.examiner(3, "all")
    assert examiner.laws.rules.costs["wall"]["stone"] == 77
    floors = [examiner.floor_answer(task) for task in examiner.tasks]
    assert floors == [str(task.question.subject.answer(RULES)) for task in examiner.tasks]
    assert floors != [str(task.question.subject.answer(castle.V1.rules)) for task in examiner.tasks]
