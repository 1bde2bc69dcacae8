"""Makes a kind of patch from its wording, its test and its way round.

A kind has a patch for each of its `rules` and each of its `values`. The value is the last argument of the test.
In the wording, `{rule}` is the rule, `{n}` the value, `{shape}` the value as a main connective in words, and
`{principal}` the formula that the rule builds or takes apart.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from offworld.worlds.alienlogic.calculus.formulas import Formula, skeleton
from offworld.worlds.alienlogic.calculus.lines import Box, Line
from offworld.worlds.alienlogic.patches.patch import Kind, Move, Patch, Way

SHAPES = {
    "ATOM": "an atom or predicate",
    "BOT": "BOT",
    "NOT": "a NOT formula",
    "AND": "an AND formula",
    "OR": "an OR formula",
    "IMPL": "an IMPL formula",
    "FORALL": "a FORALL formula",
    "EXISTS": "an EXISTS formula",
}
NO_VALUE = (None,)
PAD = (Move(Way.PAD), Move(Way.PAD, 1), Move(Way.PAD, 2))
COPY_EITHER = (Move(Way.COPY, 0), Move(Way.COPY, 1))

Ways = Sequence[Move] | Callable[[Line, Any], Sequence[Move]]


def _labels(name: str, wording: str, rule: str, value: Any) -> tuple[str, str, str, str]:
    patch_id = f"{name}:{rule}" if value is None else f"{name}:{rule}:{value}"
    principal = f"the {rule.partition('_')[0]} formula that it {'gives' if '_I' in rule else 'takes apart'}"
    return patch_id, name, rule, wording.format(rule=rule, n=value, shape=SHAPES.get(value), principal=principal)


def on_line(
    name: str,
    wording: str,
    rules: Sequence[str],
    refuses: Callable[[Line, Any], bool],
    ways: Ways,
    values: Sequence[Any] = NO_VALUE,
    *,
    reserved: bool = False,
) -> Kind:
    """A detour that tests the line as a whole."""

    def patch(rule: str, value: Any) -> Patch:
        return Patch(
            *_labels(name, wording, rule, value),
            reserved,
            lambda line: refuses(line, value),
            lambda line: ways(line, value) if callable(ways) else ways,
        )

    return Kind(name, tuple(patch(rule, value) for rule in rules for value in values))


def _on_each(
    members: Callable[[Line], Sequence[Any]],
    name: str,
    wording: str,
    rules: Sequence[str],
    refuses: Callable[[Line, Any, Any], bool],
    ways: Sequence[Way],
    values: Sequence[Any],
    reserved: bool,
) -> Kind:
    def refuses_any(line: Line, value: Any) -> bool:
        each = members(line)
        return refuses(line, each[0], value) or (len(each) > 1 and refuses(line, each[1], value))

    def moves(line: Line, value: Any) -> list[Move]:
        which = 0 if refuses(line, members(line)[0], value) else 1
        return [Move(way, 0 if way is Way.PAD else which) for way in ways]

    return on_line(name, wording, rules, refuses_any, moves, values, reserved=reserved)


def on_cited(
    name: str,
    wording: str,
    rules: Sequence[str],
    refuses: Callable[[Line, Line, Any], bool],
    ways: Sequence[Way] = (Way.COPY,),
    values: Sequence[Any] = NO_VALUE,
    *,
    reserved: bool = False,
) -> Kind:
    """A detour that tests each cited line. Its ways apply to the one that fails."""
    return _on_each(lambda line: line.cited, name, wording, rules, refuses, ways, values, reserved)


def on_box(
    name: str,
    wording: str,
    rules: Sequence[str],
    refuses: Callable[[Box, Any], bool],
    ways: Sequence[Way] = (Way.RESTATE,),
    values: Sequence[Any] = NO_VALUE,
    *,
    reserved: bool = False,
) -> Kind:
    """A detour that tests each cited box. Its ways apply to the one that fails."""
    return _on_each(
        lambda line: line.boxes, name, wording, rules, lambda _, box, n: refuses(box, n), ways, values, reserved
    )


def cut(
    name: str,
    wording: str,
    rules: Sequence[str],
    bans: Callable[[Formula, Any], bool] | None = None,
    values: Sequence[Any] = NO_VALUE,
    *,
    reserved: bool = False,
) -> Kind:
    """Turns a rule off for the principal formulas that `bans` picks, or without it for all.

    `bans` is shown the formula with its constants made alike. Countermodels are sound only for cuts that cannot tell
    constants apart.
    """

    def banned(value: Any, formula: Formula) -> bool:
        return bans is None or bans(skeleton(formula) if formula.constants else formula, value)

    def patch(rule: str, value: Any) -> Patch:
        return Patch(
            *_labels(name, wording, rule, value),
            reserved,
            lambda line: banned(value, line.principal),
            lambda _: (Move(Way.REPLACE),),
            partial(banned, value),
            total=bans is None,
        )

    return Kind(name, tuple(patch(rule, value) for rule in rules for value in values))
