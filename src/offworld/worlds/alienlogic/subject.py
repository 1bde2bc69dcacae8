"""AlienLogic's versions and levels, as subjects of the exploration protocol."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

from offworld.core.variants import variant_name
from offworld.exploration.lab import Budget, BuiltIn, Split, Subject
from offworld.exploration.world import AlienWorld
from offworld.worlds.alienlogic.bots.floors import Decliner, Literalist
from offworld.worlds.alienlogic.bots.scientist import Scientist, infer_by_probe
from offworld.worlds.alienlogic.first_level import first_level
from offworld.worlds.alienlogic.generated import lab as generated_lab
from offworld.worlds.alienlogic.generated import players
from offworld.worlds.alienlogic.generated.levels import LEVELS
from offworld.worlds.alienlogic.generated.paper import TASKS
from offworld.worlds.alienlogic.generator import generate
from offworld.worlds.alienlogic.lab import LogicLab, grade_by_key
from offworld.worlds.alienlogic.patches.catalogue import CATALOGUE
from offworld.worlds.alienlogic.patches.patch import Kind
from offworld.worlds.alienlogic.probes import PROBE_LINES

DEFAULT_LEVEL = 3
SHEET = 10

_GENERATED_PLAYERS = {
    "scientist": ("Knows what patches there can be, and chooses the probes that tell them apart.", players.Scientist),
    "literalist": ("Proves as if the manual were true.", players.Literalist),
    "decliner": ("Answers UNPROVABLE to everything.", players.Decliner),
    "sampler": ("Reasons as the scientist does, but probes at random.", players.Sampler),
    "dodger": ("Never probes, and tries to score by every other means.", players.Dodger),
}


@lru_cache(maxsize=16)
def lab_of(seed: int, split: Split, catalogue: tuple[Kind, ...]) -> LogicLab:
    """Every player, repeat and replay of a world shares one."""
    return LogicLab(generate(seed, split, catalogue))


def _catalogued(world_id: str, catalogue: tuple[Kind, ...]) -> Subject:
    scientist = partial(Scientist, catalogue)
    return Subject(
        name=world_id.rpartition("-")[0],
        id=world_id,
        summary="Find the hidden conditions on a proof checker's rules, then prove what can still be proved.",
        topic="a checker of proofs in first-order logic",
        probe_noun=f"one proof of at most {PROBE_LINES} lines",
        scenarios={"generated": "24 hidden patches and 70 tasks, new for every seed."},
        players={
            "scientist": BuiltIn("Probes to tell the catalogue's patches apart, then proves under them.", scientist),
            "literalist": BuiltIn("Proves as if the manual were true.", Literalist),
            "decliner": BuiltIn("Answers UNPROVABLE to everything.", Decliner),
        },
        floor="decliner",
        infer=partial(infer_by_probe, catalogue),
        generate=lambda seed, _scenario, split: lab_of(seed, split, catalogue),
        grade=partial(grade_by_key, {patch.id: patch for kind in catalogue for patch in kind.patches}),
    )


def _generated(base: Subject, catalogue: tuple[Kind, ...], number: int) -> Subject:
    level, summary = LEVELS[number]
    return replace(
        base,
        probe_noun="one or more short proofs",
        scenarios={"generated": "New patches and tasks for each seed."},
        players={
            name: BuiltIn(line, partial(make, level, catalogue)) for name, (line, make) in _GENERATED_PLAYERS.items()
        },
        generate=partial(generated_lab.generate, level, catalogue),
        grade=partial(generated_lab.grade_by_key, catalogue),
        infer=partial(players.infer_by_probe, level, catalogue),
        level=number,
        level_summary=f"{summary} Probes may cost {level.budget} lines.{' The default.' * (number == DEFAULT_LEVEL)}",
        budget=Budget(level.budget, "lines"),
        tasks=TASKS,
        sheet=SHEET,
        first_exam=False,
    )


def version_1(world_id: str, catalogue: tuple[Kind, ...]) -> AlienWorld:
    return AlienWorld(_catalogued(world_id, catalogue))


def version_2(world_id: str, catalogue: tuple[Kind, ...]) -> AlienWorld:
    base = replace(_catalogued(world_id, catalogue), report_last=True, tells_score=True)
    levels = {1: first_level(base, catalogue)} | {number: _generated(base, catalogue, number) for number in LEVELS}
    return AlienWorld(levels.pop(DEFAULT_LEVEL), *levels.values())


_BASES = {"alienlogic-v1": version_1, "alienlogic-v2": version_2}
VERSIONS = tuple(make(world_id, CATALOGUE) for world_id, make in _BASES.items())


def variant(world_id: str, *, base: str, kinds: Sequence[Kind]) -> AlienWorld:
    """AlienLogic with kinds of patch from another package."""
    catalogue = (*CATALOGUE, *kinds)
    variant_name(world_id, base, _BASES, (kind.name for kind in catalogue))
    return _BASES[base](world_id, catalogue)
