from itertools import combinations
from math import prod

import pytest

from offworld.core.streams import Stream
from offworld.worlds.aliencode.language.machine import Machine
from offworld.worlds.aliencode.language.operations import MANUAL
from offworld.worlds.aliencode.language.parser import parse
from offworld.worlds.aliencode.language.tokens import literal_text
from offworld.worlds.aliencode.language.vocabulary import ARITHMETIC, EXTREMES, SIGNATURES
from offworld.worlds.aliencode.mutations.catalogue import CATALOGUE
from offworld.worlds.aliencode.mutations.drawing import draw_rules
from offworld.worlds.aliencode.mutations.named import NAMED
from offworld.worlds.aliencode.restoration.prelude import Prelude
from offworld.worlds.aliencode.restoration.template import craft
from offworld.worlds.aliencode.rules import LAYERS, TARGETS, Rules
from offworld.worlds.aliencode.samples import SAMPLES, effect, observe
from offworld.worlds.aliencode.tasks.grading import fresh, matches


def adds(rules):
    """Whether some single operation adds."""
    operands = [(7, 3), (12, 4), (2, 9)]
    return any(
        all(observe(each, rules.behaviours[each], pair) == sum(pair) for pair in operands) for each in ARITHMETIC
    )


def test_the_catalogue_is_large_and_a_quarter_is_reserved():
    assert len({kind.name for kind in CATALOGUE.kinds}) == len(CATALOGUE.kinds) >= 60
    assert sum(kind.reserved for kind in CATALOGUE.kinds) == len(CATALOGUE.kinds) // 4
    assert len(CATALOGUE.kind_of) == sum(len(kind.changes) for kind in CATALOGUE.kinds)
    assert all(
        any(not CATALOGUE.kind_of[change].reserved for change in CATALOGUE.changes[target]) for target in TARGETS
    )


def test_one_choice_of_targets_already_gives_a_trillion_worlds():
    # Literals always can be restored, and these others can whenever arithmetic and comparison are sound.
    targets = [target for layer in ("literals", "positions", "mutation", "aggregates") for target in LAYERS[layer]]
    assert prod(len(CATALOGUE.changes[target]) for target in targets) > 10**12


@pytest.mark.parametrize("target", TARGETS)
def test_the_samples_tell_all_candidates_apart(target):
    samples = [*SAMPLES[target].usual, *SAMPLES[target].unusual]
    behaviours = [MANUAL[target], *(change.behaviour for change in CATALOGUE.changes[target])]
    seen = [repr([observe(target, behaviour, sample) for sample in samples]) for behaviour in behaviours]
    assert all(first != second for first, second in combinations(seen, 2))


def assert_restored(target, rules):
    prelude, machine = Prelude(rules), Machine(rules.behaviours)
    for sample in (*SAMPLES[target].usual[-8:], *SAMPLES[target].unusual):
        if target in ("RESIDUE", "COIL") and sample[1] < 0:
            continue
        if target in SIGNATURES:
            spread = SIGNATURES[target].most is None and not (target in EXTREMES and len(sample[0]) % 2)
            operands = fresh(list(sample[0] if spread else sample))
            names = ", ".join(f"p{place}" for place in range(len(operands)))
            textbook, expected = (
                craft("f", names, f"DELIVER {target}({names})"),
                observe(target, MANUAL[target], sample),
            )
        else:
            operands, expected = [], sample[0]
            textbook = craft("f", "", f"DELIVER {literal_text(expected)}")
        result = machine.call(machine.compile(parse(prelude.translate(textbook))), "f", operands)
        assert target == "EMIT" or matches(expected, effect(target, result, operands)), (rules, sample)


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS)
def test_every_change_can_be_undone(target):
    for change in CATALOGUE.changes[target]:
        in_return = (
            [each for each in CATALOGUE.changes[change.acts_as] if each.acts_as == target] if change.acts_as else []
        )
        rules = Rules((change, *in_return[:1]))
        assert not Prelude(rules).lost
        assert_restored(target, rules)
        assert_restored(change.acts_as or target, rules)


def test_drawn_rules_alter_every_layer_and_some_have_nothing_that_adds():
    worlds = [draw_rules(Stream(seed, "rules"), with_reserved=seed % 2 == 0) for seed in range(200)]
    assert {len(rules.altered) for rules in worlds} == {23}
    assert all(not rules.altered.keys().isdisjoint(layer) for rules in worlds for layer in LAYERS.values())
    assert not any(CATALOGUE.kind_of[change].reserved for rules in worlds[1::2] for change in rules.changes)
    assert {adds(rules) for rules in worlds if not Prelude(rules).lost} == {True, False}


def test_operations_are_restored_from_each_other():
    worlds = (draw_rules(Stream(seed, "together"), with_reserved=True) for seed in range(8))
    whole = [rules for rules in (NAMED["classic"], *worlds) if not Prelude(rules).lost]
    assert len(whole) > 2
    for rules in whole:
        for target in rules.altered:
            assert_restored(target, rules)


def test_nothing_adds_in_classic():
    assert not adds(NAMED["classic"])


def test_a_meaning_that_nothing_supplies_is_lost():
    (multiplying,) = (change for change in CATALOGUE.changes["HALVE"] if change.acts_as == "PARE")
    assert Prelude(Rules((multiplying,))).lost == {"HALVE"}
