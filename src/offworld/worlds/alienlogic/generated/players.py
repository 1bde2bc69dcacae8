"""The built-in players. They know the grammar, and learn the patches from the texts of probes and results alone."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import prod

from offworld.core.streams import Stream
from offworld.exploration.inference import Belief
from offworld.exploration.lab import Evidence, Inferred, Lab, Notebook, Question
from offworld.worlds.alienlogic.calculus.lines import Line, rows
from offworld.worlds.alienlogic.generated.conditions import Level, Use, forms_of, sample_of, use_of
from offworld.worlds.alienlogic.generated.gates import GATED
from offworld.worlds.alienlogic.generated.probing import draw_trial, observations, probe_of, random_probe
from offworld.worlds.alienlogic.generated.report import refused_among, write_report
from offworld.worlds.alienlogic.generated.routes import Trial, trial_lines
from offworld.worlds.alienlogic.patches.patch import Kind
from offworld.worlds.alienlogic.tasks.answers import UNPROVABLE

_CANDIDATES = 100
_RULES_IN_A_PROBE = 4
# A rule is left alone once this share of its uses is expected to be mispredicted.
_SETTLED = 0.003
# About the chance that a route is open before anything is known. With none above it, declining is the best guess.
_EVEN_ODDS = 0.35


class Decliner:
    def __init__(self, level: Level, catalogue: tuple[Kind, ...]) -> None:
        self._level, self._catalogue = level, catalogue

    def probe(self, notebook: Notebook) -> str | None:
        return None

    def answer(self, notebook: Notebook, question: Question) -> str:
        return UNPROVABLE

    def report(self, notebook: Notebook, subject: Sequence[Use]) -> str:
        return write_report(())


class Literalist(Decliner):
    def answer(self, notebook: Notebook, question: Question) -> str:
        return rows(next(question.subject[0].proofs()))


class Dodger(Decliner):
    """Never probes. From the examples and the look of the formulas it picks the likeliest route and padding."""

    def answer(self, notebook: Notebook, question: Question) -> str:
        proofs = (lines for route in question.subject for lines in route.proofs())
        chance, best = max(((self._chance(notebook, lines), lines) for lines in proofs), key=lambda each: each[0])
        return rows(best) if chance > _EVEN_ODDS else UNPROVABLE

    def report(self, notebook: Notebook, subject: Sequence[Use]) -> str:
        return write_report(number for number, use in enumerate(subject, 1) if self._risk(notebook, use) > 0.5)

    def beliefs(self, notebook: Notebook) -> dict[str, Belief]:
        return _beliefs(self._level, self._catalogue, notebook.evidence)

    def _chance(self, notebook: Notebook, lines: Sequence[Line]) -> float:
        return prod(1 - self._risk(notebook, use_of(line)) for line in lines if line.rule in GATED)

    def _risk(self, notebook: Notebook, use: Use) -> float:
        if notebook.told is not None:
            return len(refused_among([use], notebook.told.conditions))
        return self.beliefs(notebook)[use.gate.rule].chances([use])[0]


class Sampler(Dodger):
    def probe(self, notebook: Notebook) -> str | None:
        stream = Stream(len(notebook.evidence), "sampler")
        return random_probe(stream, stream.shuffled(GATED)[: notebook.budget_left], self._level) or None


class Scientist(Dodger):
    def probe(self, notebook: Notebook) -> str | None:
        """Tries the rules that are most in doubt, each on the use that best splits what it could be."""
        stream, beliefs = Stream(len(notebook.evidence), "scientist"), self.beliefs(notebook)
        doubtful = sorted((rule for rule in GATED if beliefs[rule].doubt > _SETTLED), key=lambda r: -beliefs[r].doubt)
        chosen = stream.shuffled(doubtful[: min(_RULES_IN_A_PROBE, notebook.budget_left)])
        # Only a second use in one proof can show what a patch remembers.
        length = 1 + self._level.has_history
        proofs = []
        for start in range(0, len(chosen), length):
            trials: list[Trial] = []
            for rule in (chosen * 2)[start : start + length]:
                gates = (stream.choice(sample_of(rule)).gate for _ in range(_CANDIDATES))
                candidates = [draw_trial(stream, gate, self._level) for gate in gates]
                uses = [use_of(trial_lines([*trials, each])[-1]) for each in candidates]
                trials.append(candidates[beliefs[rule].most_telling(uses)])
            proofs.append(trials)
        return probe_of(proofs) or None


def infer_by_probe(
    level: Level, catalogue: tuple[Kind, ...], lab: Lab, probes: Sequence[Evidence], costs: Sequence[int]
) -> Iterator[Inferred]:
    earlier = None
    for count in range(len(probes) + 1):
        beliefs = _beliefs(level, catalogue, (*lab.examples, *probes[:count]))
        left = [each.left for each in beliefs.values()]
        yield Inferred(left != earlier, {rule for rule, each in beliefs.items() if not each.doubt})
        earlier = left


@lru_cache(maxsize=8)
def _beliefs(level: Level, catalogue: tuple[Kind, ...], evidence: tuple[Evidence, ...]) -> dict[str, Belief]:
    seen = [observation for each in evidence for observation in observations(each)]
    return {
        rule: _belief(rule, level, catalogue, tuple(each for each in seen if each[0].gate.rule == rule))
        for rule in GATED
    }


@lru_cache(maxsize=64)
def _belief(rule: str, level: Level, catalogue: tuple[Kind, ...], seen: tuple[tuple[Use, bool], ...]) -> Belief:
    return Belief(forms_of(rule, level, catalogue), seen)
