"""Draws an exam that trusting the manual fails, and whose look does not depend on the rules.

Each operation comes up equally often, altered or not. A task's calls are drawn at random until one shows a rule, so
they are neither an even split nor look-alike pairs. A sound operation shares its task with an altered one.
"""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from typing import Any, NamedTuple

from offworld.core.streams import Stream
from offworld.worlds.aliencode.generated import operations
from offworld.worlds.aliencode.generated.operations import OPERATIONS, Call, draw_run
from offworld.worlds.aliencode.generated.rules import Level, Rules, result_of
from offworld.worlds.aliencode.generated.tasks import NUMBERS, Fill, Find, Predict, Puzzle, Slice

COUNTS = {"predict": 30, "find": 6, "fill": 4}
PRIVATE_INPUTS = 10
ON_NUMBERS = [name for name, operation in OPERATIONS.items() if operation.operands is operations.NUMBERS]

_MOST_SOLUTIONS = 3
_TRIES = 300


class NoPaper(Exception):
    """These rules leave too few tasks of some kind."""


class Item(NamedTuple):
    kind: str
    puzzle: Puzzle
    key: dict[str, Any]
    operations: tuple[str, ...]


def draw_paper(stream: Stream, rules: Rules, level: Level) -> list[Item]:
    items = []
    for pair in _pairs(stream, list(OPERATIONS), COUNTS["predict"], rules):
        predict = _prediction(stream, pair, rules)
        items.append(Item("predict", predict, predict.key(rules), pair))
    for pair in _pairs(stream, ON_NUMBERS, COUNTS["find"], rules):
        find = _find(stream, pair, rules, level.needs_conditions)
        items.append(Item("find", find, find.key(rules), pair))
    for name in islice(cycle(stream.shuffled(ON_NUMBERS)), COUNTS["fill"]):
        line, inputs = _inputs(stream, name, rules)
        items.append(Item("fill", Fill(line), Fill(line).key(rules, inputs), (name,)))
    return stream.shuffled(items)


def is_changed(rules: Rules, call: Call) -> bool:
    return bool(result_of(rules, call) != call.by_manual)


def _tries() -> Iterator[int]:
    yield from range(_TRIES)
    raise NoPaper


def _pairs(stream: Stream, names: Sequence[str], count: int, rules: Rules) -> list[tuple[str, str]]:
    slots = list(islice(cycle(stream.shuffled(names)), 2 * count))
    pairs = []
    for _ in _tries():
        slots = stream.shuffled(slots)
        drawn = list(zip(slots[::2], slots[1::2], strict=True))
        pairs = [pair for pair in drawn if pair[0] != pair[1] and not rules.keys().isdisjoint(pair)]
        if len(pairs) == count:
            break
    return pairs


def _prediction(stream: Stream, pair: Sequence[str], rules: Rules) -> Predict:
    """That each rule showed in each of its tasks would tell a reader of the paper where its condition holds."""
    drawn = (Predict(tuple(tuple(draw_run(stream, name)) for name in pair)) for _ in _tries())
    return next(each for each in drawn if any(is_changed(rules, call) for call in each.calls))


def _slices(stream: Stream, name: str) -> Iterator[Slice]:
    """The fixed operand is never so large or small that it alone gives APEX or NADIR its result."""
    return (Slice(name, stream.below(2), stream.between(20, 79)) for _ in _tries())


def _find(stream: Stream, pair: Sequence[str], rules: Rules, needs_conditions: bool) -> Find:
    def manual_fails(line: Slice, result: int) -> bool:
        return is_changed(rules, line.at(line.giving(result, {})[0]))

    drawn = ([_equation(stream, name, rules, needs_conditions) for name in pair] for _ in _tries())
    equations = next(each for each in drawn if any(manual_fails(*equation) for equation in each))
    return Find(*zip(*equations, strict=True))


def _equation(stream: Stream, name: str, rules: Rules, needs_conditions: bool) -> tuple[Slice, int]:
    """The result is one that the manual gives for just one number, so it tells nothing by itself."""

    def is_fit(line: Slice, result: int) -> bool:
        if len(by_manual := line.giving(result, {})) != 1:
            return False
        if name not in rules:
            return True
        if not 0 < len(solutions := line.giving(result, rules)) <= _MOST_SOLUTIONS:
            return False
        if not needs_conditions:
            return by_manual[0] not in solutions
        if_changed = {number for number in NUMBERS if rules[name].change.result(line.at(number)) == result}
        return not if_changed <= set(by_manual) and len(solutions) < len(if_changed | set(by_manual))

    drawn = ((line, line.at(stream.choice(NUMBERS)).by_manual) for line in _slices(stream, name))
    return next(each for each in drawn if is_fit(*each))


def _inputs(stream: Stream, name: str, rules: Rules) -> tuple[Slice, list[int]]:
    def is_fit(line: Slice, inputs: list[int]) -> bool:
        return name not in rules or 2 <= sum(is_changed(rules, line.at(each)) for each in inputs) <= len(inputs) - 2

    drawn = ((line, stream.shuffled(NUMBERS)[:PRIVATE_INPUTS]) for line in _slices(stream, name))
    return next(each for each in drawn if is_fit(*each))
