"""Keeps the set of changes that best accounts for every turn seen so far."""

from offworld.worlds.aliencastle.catalogue.kinds import Catalogue, Change, changes_by_topic, rules_with
from offworld.worlds.aliencastle.evidence import Evidence
from offworld.worlds.castle.rules import Rules

# A surprise that nothing explains is not looked into again for this many turns, unless it changes.
_PATIENCE = 6


class Beliefs:
    """Starts from the rulebook, and changes one topic at a time while that leaves fewer readings unexplained."""

    def __init__(self, rulebook: Rules, catalogue: Catalogue) -> None:
        self.candidates = changes_by_topic(catalogue)
        self.changes: dict[str, Change] = {}
        self.rules = self.rulebook = rulebook
        self._evidence: list[Evidence] = []
        self._errors: list[int] = []
        self._puzzled_on: dict[tuple[tuple[str, ...], ...], int] = {}

    def learn(self, seen: Evidence) -> None:
        surprises, turn = tuple(seen.surprises(self.rules)), seen.position.turn
        self._evidence.append(seen)
        self._errors.append(len(surprises))
        if surprises and turn - self._puzzled_on.get(surprises, -_PATIENCE) >= _PATIENCE:
            while self._errors[-1] and self._revise():
                pass
            if self._errors[-1]:
                self._puzzled_on[tuple(seen.surprises(self.rules))] = turn

    def with_change(self, topic: str, change: Change | None) -> dict[str, Change]:
        changes = {other: each for other, each in self.changes.items() if other != topic}
        return changes if change is None else changes | {topic: change}

    def _revise(self) -> bool:
        """Adopts the best of the changes that help with the latest turn. Of equals it takes the first."""
        best, best_errors = None, self._errors
        for topic, changes in self.candidates.items():
            for change in (None, *changes):
                if change is self.changes.get(topic):
                    continue
                trial = self.with_change(topic, change)
                if (errors := self._errors_of(trial, sum(best_errors))) is not None:
                    best, best_errors = trial, errors
        if best is None:
            return False
        self.changes, self.rules, self._errors = best, rules_with(self.rulebook, best.values()), best_errors
        return True

    def _errors_of(self, changes: dict[str, Change], to_beat: int) -> list[int] | None:
        """None as soon as they prove no better."""
        rules = rules_with(self.rulebook, changes.values())
        errors: list[int] = []
        for seen in reversed(self._evidence):
            errors.append(len(seen.surprises(rules)))
            if errors[0] >= self._errors[-1] or sum(errors) >= to_beat:
                return None
        return errors[::-1]
