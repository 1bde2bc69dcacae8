"""AlienLogic as a subject of the exploration protocol."""

from collections.abc import Sequence
from functools import lru_cache, partial

from offworld.core.variants import variant_name
from offworld.exploration.lab import BuiltIn, Split, Subject
from offworld.exploration.world import AlienWorld
from offworld.worlds.alienlogic.bots.floors import Decliner, Literalist
from offworld.worlds.alienlogic.bots.scientist import Scientist
from offworld.worlds.alienlogic.generator import generate
from offworld.worlds.alienlogic.lab import LogicLab, grade_by_key
from offworld.worlds.alienlogic.patches.catalogue import CATALOGUE
from offworld.worlds.alienlogic.patches.patch import Kind
from offworld.worlds.alienlogic.probes import PROBE_LINES


@lru_cache(maxsize=16)
def lab_of(seed: int, split: Split, catalogue: tuple[Kind, ...]) -> LogicLab:
    """Every player, repeat and replay of a world shares one."""
    return LogicLab(generate(seed, split, catalogue))


def _subject_of(name: str, world_id: str, catalogue: tuple[Kind, ...]) -> Subject:
    scientist = partial(Scientist, catalogue)
    return Subject(
        name=name,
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
        generate=lambda seed, _scenario, split: lab_of(seed, split, catalogue),
        grade=partial(grade_by_key, {patch.id: patch for kind in catalogue for patch in kind.patches}),
    )


SUBJECT = _subject_of("alienlogic", "alienlogic-v1", CATALOGUE)


def variant(world_id: str, *, base: str, kinds: Sequence[Kind]) -> AlienWorld:
    """AlienLogic with kinds of patch from another package."""
    catalogue = (*CATALOGUE, *kinds)
    name = variant_name(world_id, base, [SUBJECT.id], (kind.name for kind in catalogue))
    return AlienWorld(_subject_of(name, world_id, catalogue))
