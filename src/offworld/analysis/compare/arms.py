"""Which conditions of different arms may be set against each other, and how to state the two as one."""

from collections.abc import Collection, Iterable
from itertools import product

import msgspec

from offworld.analysis.results.conditions import ACROSS_ARMS, Conditions
from offworld.exploration.protocol import WITH_PROBES, WITHOUT_ROUNDS


def _without_arm(conditions: Conditions) -> Conditions:
    options = {name: value for name, value in conditions.options.items() if name != "arm"}
    return msgspec.structs.replace(conditions, arm=None, options=options)


def to_agree(one: Conditions, other: Conditions) -> tuple[Conditions, Conditions]:
    """What has to be equal between two arms. If both probe, more probing would pass for a better arm."""
    if one.arm in WITH_PROBES and other.arm in WITH_PROBES:
        return _without_arm(one), _without_arm(other)
    return one.without(ACROSS_ARMS), other.without(ACROSS_ARMS)


def _fit(one: Conditions, other: Conditions) -> bool:
    mine, theirs = to_agree(one, other)
    return mine == theirs


def pairs_across_arms(a: Collection[Conditions], b: Collection[Conditions]) -> list[tuple[Conditions, Conditions]]:
    """Two that each have a partner on just their own terms are not also set against each other."""
    on_both = set(map(_without_arm, a)) & set(map(_without_arm, b))
    return [
        (one, other)
        for one, other in product(a, b)
        for terms in [{_without_arm(one), _without_arm(other)}]
        if _fit(one, other) and (len(terms) == 1 or not terms <= on_both)
    ]


def controls_for(pair: tuple[Conditions, Conditions], controls: Iterable[Conditions]) -> list[Conditions]:
    """One that was played on the pair's own terms is taken alone."""
    fitting = [control for control in controls if all(_fit(control, each) for each in pair)]
    return [control for control in fitting if _without_arm(control) in map(_without_arm, pair)] or fitting


def joined(a: Conditions, b: Conditions, *control: Conditions) -> Conditions:
    """States the terms of every arm with rounds. One in which they differ is named for each, as `rounds in think`."""
    if a == b and not control:
        return a
    terms = {each.arm: _without_arm(each).options for each in (a, b, *control) if each.arm not in WITHOUT_ROUNDS}
    common = a if a == b else a.without(ACROSS_ARMS)
    options = dict(common.options)
    for name in dict.fromkeys(name for own in terms.values() for name in own):
        first, *rest = (own.get(name) for own in terms.values())
        if all(value == first for value in rest):
            options[name] = first
        else:
            options.pop(name, None)
            options |= {f"{name} in {arm}": own[name] for arm, own in terms.items() if name in own}
    return msgspec.structs.replace(common, options=options)
