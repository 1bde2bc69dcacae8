"""Writes probes of one target."""

from math import inf
from typing import Any, NamedTuple

from offworld.core.streams import Stream
from offworld.worlds.aliencode.bots.inference import Candidate, behaviour_of
from offworld.worlds.aliencode.language.limits import PROBE_LINES, PROBE_UNITS, Meter
from offworld.worlds.aliencode.language.tokens import literal_text
from offworld.worlds.aliencode.language.values import Function
from offworld.worlds.aliencode.language.vocabulary import SIGNATURES
from offworld.worlds.aliencode.rules import Rules
from offworld.worlds.aliencode.samples import ITSELF, REFUSED, SAMPLES, Operands, observe


class _Trial(NamedTuple):
    """One sample, with what each candidate would print for it."""

    sample: Operands
    outcomes: list[str]
    units: int
    calls: int
    may_fail: bool


def splitting_probe(
    target: str, candidates: tuple[Candidate, ...], believed: Rules, most_calls: int | None
) -> str | None:
    """Adds the trial that splits most for its units until they or the calls run out. None if no trial splits."""
    trials = [_trial(target, candidates, sample) for sample in _samples(target)]
    told_apart: list[tuple[str, ...]] = [()] * len(candidates)
    units, calls = PROBE_UNITS, most_calls or inf
    statements: list[str] = []

    def gain(trial: _Trial) -> int:
        return len(set(zip(told_apart, trial.outcomes, strict=True))) - len(set(told_apart))

    while useful := [trial for trial in trials if trial.units <= units and trial.calls <= calls and gain(trial)]:
        # An error ends the probe, so a trial that risks one comes last.
        best = max(useful, key=lambda trial: (not trial.may_fail, gain(trial) / (trial.units + 2)))
        statements.append(_statement(target, best.sample, believed))
        told_apart = [(*earlier, outcome) for earlier, outcome in zip(told_apart, best.outcomes, strict=True)]
        units = 0 if best.may_fail else units - best.units
        calls -= best.calls
    return "\n".join(statements) or None


def random_probe(target: str, stream: Stream, believed: Rules) -> str:
    """As many trials as a probe could print, each of at most three lines. What does not fit is cut off as it runs."""
    samples = stream.shuffled(_samples(target))[: min(PROBE_UNITS, PROBE_LINES // 3)]
    return "\n".join(_statement(target, sample, believed) for sample in samples)


def _samples(target: str) -> list[Operands]:
    return [sample for group in SAMPLES[target] for sample in group if _can_be_written(sample)]


def _can_be_written(sample: Operands) -> bool:
    return all(operand is ITSELF or not isinstance(operand, Function) for operand in sample)


def _trial(target: str, candidates: tuple[Candidate, ...], sample: Operands) -> _Trial:
    effects = [observe(target, behaviour_of(target, candidate), sample) for candidate in candidates]
    if target == "EXPEL":
        # The item that comes out tells as much as the list that is left.
        effects = [each if each is REFUSED else each[0] for each in effects]
    outcomes = ["" if each is REFUSED else repr(each) for each in effects]
    # One call for the target, and one to build each list.
    calls = 1 + sum(isinstance(operand, list) for operand in sample)
    return _Trial(sample, outcomes, max(1, *map(_units, effects)), calls, "" in outcomes)


def _units(value: Any) -> int:
    return sum(map(_units, value)) if isinstance(value, list | tuple) else 1


def _statement(target: str, sample: Operands, believed: Rules) -> str:
    if target not in SIGNATURES:
        value, inside = sample
        emit = f"EMIT({literal_text(value)})"
        return f"CRAFT body(): {emit}\nbody()" if inside else emit
    operands = [_written(operand, believed) for operand in (sample if SIGNATURES[target].most else sample[0])]
    if target in ("ANNEX", "IMPRINT"):
        return f"SET s AS {operands[0]}\n{target}(s, {', '.join(operands[1:])})\nEMIT(s)"
    call = f"{target}({', '.join(operands)})"
    if target == "EMIT":
        return call
    return f"CRAFT itself(x): DELIVER x\nEMIT({call})" if target == "STRAIN" else f"EMIT({call})"


def _written(value: Any, believed: Rules) -> str:
    """An expression that has this value if the belief is true."""
    if value is ITSELF:
        return "itself"
    if not isinstance(value, list):
        return literal_text(believed.spelling(value, inside=False))
    sources = believed.behaviours["STRAND"](Meter(), list(range(len(value))))
    return f"STRAND({', '.join(_written(value[sources.index(place)], believed) for place in range(len(value)))})"
