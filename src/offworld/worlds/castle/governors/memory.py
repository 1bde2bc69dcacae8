"""What a governor holds for and against each rival."""

from offworld.core.streams import Stream
from offworld.worlds.castle.engine.moves import Claim
from offworld.worlds.castle.engine.records import Rival
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.governors.strategy import Character

_GRUDGE_TURNS = 20
_CLAIM_TURNS = 15
_KEPT_PER_BROKEN = 4


class Memory:
    def __init__(self, stream: Stream, character: Character) -> None:
        self._stream = stream
        self._character = character
        self._order: list[str] = []
        self._claims: dict[str, tuple[int, Claim]] = {}

    def note(self, view: View) -> None:
        for letter in view.inbox:
            if letter.claim:
                self._claims[letter.sender] = letter.sent_on, letter.claim

    def rivals(self, view: View) -> list[Rival]:
        """The living ones, in an order of this governor's own, so that no tie is settled by a seat's number."""
        if not self._order:
            self._order = self._stream.shuffled(view.rivals)
        return [rival for name in self._order if not (rival := view.rivals[name]).fallen]

    def trusts(self, view: View, name: str) -> bool:
        if self._character.trust != "by_record":
            return self._character.trust == "everyone"
        record = view.affairs.records.get(name)
        return not cheated_on(view, name) and (record is None or record.kept >= _KEPT_PER_BROKEN * record.broken)

    def claim_of(self, view: View, name: str) -> Claim:
        """Its latest, if that is fresh and comes from a rival that is trusted."""
        turn, claim = self._claims.get(name, (0, {}))
        return claim if view.turn - turn <= _CLAIM_TURNS and self.trusts(view, name) else {}

    def resents(self, view: View, name: str) -> bool:
        wronged_on = cheated_on(view, name)
        return self._character.retaliates and wronged_on > 0 and view.turn - wronged_on <= _GRUDGE_TURNS


def cheated_on(view: View, name: str) -> int:
    """The last turn on which the rival broke a promise to this colony, or 0."""
    promises = (promise for pact in view.affairs.ended for promise in pact.promises)
    return max((each.judged_on for each in promises if each.maker == name and each.verdict == "broken"), default=0)


def repaid(view: View, name: str) -> int:
    """The worth of what the rival has sent this colony under promises that it kept."""
    promises = (promise for pact in view.affairs.ended for promise in pact.promises)
    return sum(view.rules.worth(each.sent) for each in promises if each.maker == name and each.verdict == "kept")
