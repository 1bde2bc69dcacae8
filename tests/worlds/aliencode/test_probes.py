import pytest

from offworld.core.streams import Key, Stream
from offworld.exploration.lab import Evidence
from offworld.worlds.aliencode import VERSIONS
from offworld.worlds.aliencode.bots.inference import behaviour_of, infer
from offworld.worlds.aliencode.language.operations import MANUAL
from offworld.worlds.aliencode.language.probing import read_probe, run_probe
from offworld.worlds.aliencode.language.tree import words_in
from offworld.worlds.aliencode.mutations.catalogue import CATALOGUE
from offworld.worlds.aliencode.mutations.drawing import draw_rules
from offworld.worlds.aliencode.probes import EXAMPLES, FIXED_PROBES
from offworld.worlds.aliencode.rules import TARGETS

pytestmark = pytest.mark.slow

V1 = VERSIONS[0].subject

PROGRAMS = {text: read_probe(text) for text in EXAMPLES + FIXED_PROBES}


@pytest.mark.parametrize("number", [2, 4, 13, 15, 20, 22, 24])
def test_the_template_probes_leave_only_the_truth(number):
    rules = draw_rules(Stream(Key().seed(V1.id, number), "rules", 0), with_reserved=True)
    evidence = tuple(Evidence(text, run_probe(program, rules.behaviours).text) for text, program in PROGRAMS.items())
    assert infer(evidence).candidates == {target: (rules.altered.get(target),) for target in TARGETS}


@pytest.mark.parametrize("target", ["PLUCK", "IMPRINT", "CARVE"])
def test_the_template_probes_tell_positions_apart_whatever_happens_to_integers(target):
    programs = [program for program in PROGRAMS.values() if target in words_in(program)]
    candidates = (None, *CATALOGUE.changes[target])
    for integers in CATALOGUE.changes["INTEGER"]:
        worlds = (MANUAL | {"INTEGER": integers.behaviour, target: behaviour_of(target, each)} for each in candidates)
        results = {tuple(run_probe(program, world).text for program in programs) for world in worlds}
        assert len(results) == len(candidates), integers
