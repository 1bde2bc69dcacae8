"""The reference's inference on any player's probes, which may loop, nest calls and print them in any layout."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from offworld.exploration.lab import Evidence, Inferred
from offworld.worlds.aliencode.generated.lab import GeneratedLab
from offworld.worlds.aliencode.generated.operations import OPERATIONS, Call
from offworld.worlds.aliencode.generated.players import Observation, Theory
from offworld.worlds.aliencode.generated.rules import Level, Rules, forms_of
from offworld.worlds.aliencode.generated.running import PROBE_CHARACTERS, PROBE_VALUES, Run
from offworld.worlds.aliencode.language.errors import LimitReached
from offworld.worlds.aliencode.language.limits import Meter
from offworld.worlds.aliencode.language.operations import Behaviour
from offworld.worlds.aliencode.language.output import ProbeOutput
from offworld.worlds.aliencode.language.probing import probe
from offworld.worlds.aliencode.mutations.catalogue import Catalogue
from offworld.worlds.aliencode.tasks.grading import fresh

# What stands for a result of each type, to see where it goes. No call that the rules cover gives one of them.
_MARKS = {int: 7391, str: "zqxzq", list: [7391]}


class _Traced(NamedTuple):
    """One operation that a probe ran. `call` is None if no rule covers its operands."""

    asked: str
    result: Any
    call: Call | None


def infer(
    level: Level, catalogue: Catalogue, lab: GeneratedLab, probes: Sequence[Evidence], costs: Sequence[int]
) -> Iterator[Inferred]:
    """Both doubts go to the player: a probe is credited with every call that it ran, but only those that it plainly
    showed can settle a rule.
    """
    ran: list[Observation] = []
    known: list[int] = []

    @cache
    def theory(name: str, positions: tuple[int, ...]) -> Theory:
        return Theory(forms_of(name, level, catalogue), [ran[position] for position in positions])

    def theories(positions: Sequence[int]) -> dict[str, Theory]:
        return {name: theory(name, tuple(p for p in positions if ran[p][0].operation == name)) for name in OPERATIONS}

    for number, (evidence, cost) in enumerate(
        [*((each, None) for each in lab.examples), *zip(probes, costs, strict=True)], 1
    ):
        trace, first = _trace(evidence.probe, lab.rules, cost), len(ran)
        covered = {index: first + place for place, index in enumerate(i for i, each in enumerate(trace) if each.call)}
        ran += [(each.call, each.result) for each in trace if each.call]
        before = known
        known = [*known, *(covered[index] for index in _shown(evidence, trace) if index in covered)]
        if number >= len(lab.examples):
            earlier, at_most = theories(before), theories([*before, *covered.values()])
            yield Inferred(
                any(earlier[name].left != at_most[name].left for name in OPERATIONS),
                {name for name, each in theories(known).items() if not each.doubt},
            )


def _trace(text: str, rules: Rules, allowance: int | None) -> list[_Traced]:
    run, trace = Run(rules, allowance), []

    def traced(name: str) -> Behaviour:
        def behave(meter: Meter, *given: Any) -> Any:
            asked, previous = f"{name}{given!r}", run.latest.get(name)
            result = run.behaviours[name](meter, *given)
            call = run.latest.get(name)
            trace.append(_Traced(asked, fresh(result), None if call is previous else call))
            return result

        return behave

    _printed(text, run.behaviours | {name: traced(name) for name in OPERATIONS})
    return trace


def _shown(evidence: Evidence, trace: Sequence[_Traced]) -> list[int]:
    """The calls whose results were printed as they are, and whose operands owe nothing to a result that was not.

    Each takes a run of the probe, so it looks at no more of them than a probe can print.
    """
    shown, unknown = [], set[int]()
    for index, each in enumerate(trace[:PROBE_VALUES]):
        mark = _MARKS.get(type(each.result))
        if each.call is None and index not in unknown:
            continue
        printed, asked = _with_result(evidence.probe, trace, index, mark)
        head, found, _ = printed.partition(str(mark))
        if mark is not None and found and evidence.result.startswith(f"{head}{each.result}"):
            shown += [index] * (index not in unknown)
        else:
            unknown.update(
                later for later in range(index, len(trace)) if asked[later : later + 1] != [trace[later].asked]
            )
    # A rule may remember the previous call, so one with unknown operands spoils the later ones of its operation.
    spoilt = {call.operation: index for index in sorted(unknown, reverse=True) if (call := trace[index].call)}
    return [index for index in shown if (call := trace[index].call) and index < spoilt.get(call.operation, len(trace))]


def _with_result(text: str, trace: Sequence[_Traced], index: int, result: Any) -> tuple[str, list[str]]:
    """What the probe prints and asks if this one call gives another result, and each other gives what it gave."""
    asked: list[str] = []

    def scripted(name: str) -> Behaviour:
        def behave(meter: Meter, *given: Any) -> Any:
            if len(asked) == len(trace):
                raise LimitReached("the probe ended here")
            asked.append(f"{name}{given!r}")
            return fresh(result if len(asked) == index + 1 else trace[len(asked) - 1].result)

        return behave

    return _printed(text, Run({}).behaviours | {name: scripted(name) for name in OPERATIONS}), asked


def _printed(text: str, behaviours: dict[str, Behaviour]) -> str:
    return probe(text, behaviours, ProbeOutput(PROBE_VALUES, PROBE_CHARACTERS)).text
