"""The scientist. It knows the public catalogue, and nothing of the world but its own views."""

from offworld.core.streams import Stream
from offworld.worlds.aliencastle.bots import adapting
from offworld.worlds.aliencastle.bots.believer import answer
from offworld.worlds.aliencastle.bots.experiments import Experiments
from offworld.worlds.aliencastle.bots.inference import Beliefs
from offworld.worlds.aliencastle.catalogue.kinds import Catalogue
from offworld.worlds.aliencastle.evidence import Before, evidence_of
from offworld.worlds.aliencastle.view import AlienView, Answer, Quiz, as_believed
from offworld.worlds.castle.bots.steward import Steward
from offworld.worlds.castle.engine.moves import Move
from offworld.worlds.castle.rules import Rules


class Scientist:
    def __init__(self, stream: Stream, rulebook: Rules, catalogue: Catalogue) -> None:
        self.beliefs = Beliefs(rulebook, catalogue)
        self._stream = stream
        self._steward = Steward(stream)
        self._experiments = Experiments(self.beliefs, stream)
        self._before: Before | None = None

    def decide(self, view: AlienView | Quiz) -> Move | Answer:
        """It learns nothing in an exam, as a copy that is thrown away would not."""
        if isinstance(view, Quiz):
            return answer(view, self.beliefs.rulebook, self.beliefs.changes if view.told is None else view.told)
        if view.told is not None:
            return adapting.decide(self._steward, view)
        rules = self.beliefs.rules
        if self._before and (seen := evidence_of(self._before, view)):
            self.beliefs.learn(seen)
            self._experiments.note(seen)
        self._before = Before.of(view)
        if self.beliefs.rules is not rules:
            # A steward keeps the rules that it first saw.
            self._steward = Steward(self._stream)
        believed = as_believed(view, self.beliefs.rules)
        return self._experiments.amend(believed, adapting.decide(self._steward, believed))
