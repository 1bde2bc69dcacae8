"""The exploring half of a trajectory: what each arm lets a player do and see in a round."""

from collections.abc import Sequence
from typing import cast

from offworld.core.episode import Effect, Reply
from offworld.exploration import texts
from offworld.exploration.lab import Budget, Evidence, FitsProbes, Lab, Notebook, PricedLab, ProbeResult
from offworld.exploration.protocol import Terms, shares


class Rounds:
    """In `open-after` one more round, with no probes, shows the true rules."""

    def __init__(self, lab: Lab, terms: Terms, replayed: Sequence[Sequence[str]], budget: Budget | None) -> None:
        self.number = 0
        self.last = terms.rounds + (terms.arm == "open-after")
        self.evidence: list[Evidence] = []
        self.probes_by_round: list[list[str]] = []
        self.costs: list[int] = []
        self._spent = 0
        self._unit = budget.unit if budget else ""
        self._lab = lab
        self._terms = terms
        self._given = _fixed(lab, terms) if terms.arm == "fixed" else replayed if terms.arm == "replay" else ()
        self._chooses = terms.arm in ("explore", "open-after")
        # The reply to each probe by its number and text, and the numbers that this round has used.
        self._replies: dict[tuple[int, str], str] = {}
        self._numbers: set[int] = set()
        self.next_number = 1
        self._unshown: list[tuple[Evidence, int]] = []
        self._latest = ""

    @property
    def units(self) -> int:
        return sum(self.costs)

    @property
    def is_reveal(self) -> bool:
        return self.number > self._terms.rounds

    @property
    def count(self) -> int:
        """Without the round that only shows the true rules."""
        return self._terms.rounds

    @property
    def probes_left(self) -> int:
        """In this round."""
        may_probe = self._chooses and not self.is_reveal and self.budget_left != 0
        return self._terms.probes - len(self.probes_by_round[-1]) if may_probe else 0

    @property
    def budget_left(self) -> int | None:
        """Each round releases an equal part, so that a milestone means the same for every player."""
        terms = self._terms
        return terms.budget and terms.budget * min(self.number, terms.rounds) // terms.rounds - self._spent

    @property
    def budget_text(self) -> str:
        if not (self._terms.budget and self._chooses):
            return ""
        later = self._terms.budget - self._spent - (self.budget_left or 0)
        return f"Budget: {self.budget_left} {self._unit} now{f', and {later} more in later rounds' * bool(later)}. "

    @property
    def has_more_to_show(self) -> bool:
        return bool(self._unshown)

    def begin_next(self) -> None:
        self.number += 1
        self.probes_by_round.append([])
        self._numbers.clear()
        self._latest = ""
        results = [(text, self._run(text)) for text in self._given_probes()]
        self._unshown = [(Evidence(text, result.text), result.units) for text, result in results]
        if self._unshown:
            self._show_more()

    def notebook(self, exploring: bool) -> Notebook:
        later = max(0, self._terms.rounds - self.number) * self._terms.probes
        left = self.probes_left + later if exploring and self._chooses else 0
        told = self._terms.arm == "open-before" or self.is_reveal
        evidence = *self._lab.examples, *self.evidence
        return Notebook(evidence, left, self._lab.rules if told else None, (self.budget_left or 0) if left else 0)

    def notebook_pages(self) -> list[str]:
        entries = (texts.entry(f"Probe {number}", each) for number, each in enumerate(self.evidence, 1))
        return ["\n\n".join(page) for page in texts.paged(entries)] or ["There are no probes yet."]

    def observe(self) -> str:
        end = f"end_round(round={self.number})"
        if self.is_reveal:
            return f"Exploring is over. {texts.true_rules_page(self._lab.true_rules)}\n\nCall {end} to sit the exam."
        if self._unshown:
            step = f'There are more in this round: call probe(number={self.next_number}, text="next") to see them.'
        elif self.probes_left:
            step = f"Probes left: {self.probes_left}. Call probe(number={self.next_number}, text=...) or {end}."
        else:
            step = f"{'No probe is left in this round. ' if self._chooses else ''}Think it over, then call {end}."
        return "\n\n".join(
            filter(None, [f"Round {self.number} of {self._terms.rounds}.", self._latest, self.budget_text + step])
        )

    def repeat_of(self, number: int, text: str) -> Reply | None:
        """The reply to a probe that was already played, even in a round that has ended."""
        if (number, text) not in self._replies or (self._unshown and number not in self._numbers):
            return None
        return Reply(Effect.REPEAT, self._replies[number, text])

    def probe(self, number: int, text: str) -> Reply:
        """Any number that the round has not used will do, since players count by round as well as in all."""
        if not (self.probes_left or self._unshown):
            return Reply(Effect.REFUSED, f"Refused: you cannot probe now. Call end_round(round={self.number}).")
        if number in self._numbers:
            return Reply(Effect.REFUSED, f"Refused: probe {number} had another text. The next is {self.next_number}.")
        self._numbers.add(number)
        self.next_number = max(self.next_number, number) + (number >= self.next_number)
        if self._unshown:
            self._show_more()
        else:
            result = self._run(text)
            self._note(Evidence(text, result.text), result.units)
            self._latest = f"Result of probe {number}:\n{result.text}"
        self._replies[number, text] = self.observe()
        return Reply(Effect.MOVE, self._replies[number, text])

    def probe_next(self, text: str) -> None:
        self.probe(self.next_number, text)

    def _run(self, text: str) -> ProbeResult:
        if self.budget_left is None:
            return self._lab.probe(text)
        result = cast(PricedLab, self._lab).probe(text, self.budget_left)
        self._spent += result.units
        return result

    def _given_probes(self) -> Sequence[str]:
        return self._given[self.number - 1] if self.number <= len(self._given) else ()

    def _show_more(self) -> None:
        first = len(self.evidence) + 1
        entries = (texts.entry(f"Probe {number}", each) for number, (each, _) in enumerate(self._unshown, first))
        page = texts.paged(entries)[0]
        for evidence, units in self._unshown[: len(page)]:
            self._note(evidence, units)
        del self._unshown[: len(page)]
        self._latest = "\n\n".join(page)

    def _note(self, evidence: Evidence, units: int) -> None:
        self.evidence.append(evidence)
        self.probes_by_round[-1].append(evidence.probe)
        self.costs.append(units)


def _fixed(lab: Lab, terms: Terms) -> Sequence[Sequence[str]]:
    if terms.budget and isinstance(lab, FitsProbes):
        return lab.fixed_rounds(shares(terms.budget, terms.rounds), terms.probes)
    return [lab.fixed_probes[before * terms.probes : (before + 1) * terms.probes] for before in range(terms.rounds)]
