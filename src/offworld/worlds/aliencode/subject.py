"""AlienCode as a subject of the exploration protocol."""

from collections.abc import Mapping
from functools import partial

from offworld.exploration.lab import BuiltIn, Subject
from offworld.worlds.aliencode.answer_keys import grade_by_key
from offworld.worlds.aliencode.bots.literalist import Literalist
from offworld.worlds.aliencode.bots.scientist import Scientist
from offworld.worlds.aliencode.lab import SCENARIOS, generate
from offworld.worlds.aliencode.mutations.catalogue import CATALOGUE, Catalogue


def subject_of(name: str, world_id: str, catalogue: Catalogue, scenarios: Mapping[str, str]) -> Subject:
    scientist = partial(Scientist, catalogue)
    return Subject(
        name=name,
        id=world_id,
        summary="Find out by experiment how a programming language differs from its manual, then write programs in it.",
        topic="AlienCode, a small programming language",
        probe_noun="a program",
        scenarios=scenarios,
        players={
            "literalist": BuiltIn("Answers as if the manual were true.", Literalist),
            "scientist": BuiltIn("Knows the catalogue of changes, and probes until one candidate is left.", scientist),
        },
        generate=partial(generate, catalogue=catalogue),
        fixed_scenarios=("classic",),
        grade=partial(grade_by_key, catalogue),
    )


SUBJECT = subject_of("aliencode", "aliencode-v1", CATALOGUE, SCENARIOS)
