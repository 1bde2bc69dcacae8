"""AlienCode's versions and levels, as subjects of the exploration protocol."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from offworld.exploration.lab import Budget, BuiltIn, Subject
from offworld.exploration.world import AlienWorld
from offworld.worlds.aliencode.answer_keys import grade_by_key
from offworld.worlds.aliencode.bots.dodger import Dodger
from offworld.worlds.aliencode.bots.inference import infer_by_probe
from offworld.worlds.aliencode.bots.literalist import Literalist
from offworld.worlds.aliencode.bots.sampler import Sampler
from offworld.worlds.aliencode.bots.scientist import Scientist
from offworld.worlds.aliencode.generated import hindsight, players, tasks
from offworld.worlds.aliencode.generated import lab as generated_lab
from offworld.worlds.aliencode.generated.levels import LEVELS
from offworld.worlds.aliencode.generated.paper import COUNTS
from offworld.worlds.aliencode.lab import SCENARIOS, generate
from offworld.worlds.aliencode.mutations.catalogue import Catalogue
from offworld.worlds.aliencode.safeguards import GUARDED

DEFAULT_LEVEL = 3
SHEET = 10

_PLAYERS = {
    "literalist": "Answers as if the manual were true.",
    "scientist": "Knows what rules there can be, and chooses the probes that tell them apart.",
    "sampler": "Reasons as the scientist does, but probes at random.",
    "dodger": "Never probes, and tries to score by every other means.",
}


def version_1(world_id: str, catalogue: Catalogue, scenarios: Mapping[str, str] = SCENARIOS) -> AlienWorld:
    return AlienWorld(_catalogued(world_id, catalogue, scenarios))


def version_2(world_id: str, catalogue: Catalogue, scenarios: Mapping[str, str] = SCENARIOS) -> AlienWorld:
    base = replace(_catalogued(world_id, catalogue, scenarios), report_last=True, tells_score=True)
    levels = {number: _generated(base, catalogue, number) for number in LEVELS}
    return AlienWorld(levels.pop(DEFAULT_LEVEL), _guarded(base, catalogue), *levels.values())


def _catalogued(world_id: str, catalogue: Catalogue, scenarios: Mapping[str, str]) -> Subject:
    return Subject(
        name=world_id.rpartition("-")[0],
        id=world_id,
        summary="Find out by experiment how a programming language differs from its manual, then sit an exam on it.",
        topic="AlienCode, a small programming language",
        probe_noun="a program",
        scenarios=scenarios,
        players={
            "literalist": BuiltIn(_PLAYERS["literalist"], Literalist),
            "scientist": BuiltIn(_PLAYERS["scientist"], partial(Scientist, catalogue)),
        },
        generate=partial(generate, catalogue=catalogue),
        fixed_scenarios=("classic",),
        grade=partial(grade_by_key, catalogue),
        infer=partial(infer_by_probe, catalogue, None),
    )


def _guarded(base: Subject, catalogue: Catalogue) -> Subject:
    reasoners = {"scientist": Scientist, "sampler": Sampler, "dodger": Dodger}
    return replace(
        base,
        players=dict(base.players)
        | {
            name: BuiltIn(_PLAYERS[name], partial(make, catalogue, GUARDED.probe_calls))
            for name, make in reasoners.items()
        },
        generate=partial(generate, catalogue=catalogue, safeguards=GUARDED),
        infer=partial(infer_by_probe, catalogue, GUARDED.probe_calls),
        level=1,
        level_summary="Rules from a catalogue, the published counts, and programs to write. For small models.",
    )


def _generated(base: Subject, catalogue: Catalogue, number: int) -> Subject:
    level, summary = LEVELS[number]
    makers = players.Literalist, players.Scientist, players.Sampler, players.Dodger
    return replace(
        base,
        scenarios={"generated": "New rules for each seed."},
        players={
            name: BuiltIn(line, partial(make, level, catalogue))
            for (name, line), make in zip(_PLAYERS.items(), makers, strict=True)
        },
        generate=partial(generated_lab.generate, level, catalogue),
        grade=tasks.grade_by_key,
        infer=partial(hindsight.infer, level, catalogue),
        level=number,
        level_summary=f"{summary} Probes may make {level.budget} calls.{' The default.' * (number == DEFAULT_LEVEL)}",
        budget=Budget(level.budget, "calls"),
        tasks=sum(COUNTS.values()),
        sheet=SHEET,
        first_exam=False,
    )
