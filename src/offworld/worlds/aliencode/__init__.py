"""AlienCode: a small programming language whose manual is partly wrong."""

from offworld.exploration.world import lab_of_seed
from offworld.worlds.aliencode.generated.lab import GeneratedLab
from offworld.worlds.aliencode.generated.running import Run
from offworld.worlds.aliencode.language.machine import Outcome, execute
from offworld.worlds.aliencode.mutations.catalogue import CATALOGUE
from offworld.worlds.aliencode.mutations.named import NAMED
from offworld.worlds.aliencode.subject import version_1, version_2
from offworld.worlds.aliencode.variants import variant

__all__ = ["VERSIONS", "WORLD", "Outcome", "run", "variant"]

VERSIONS = version_1("aliencode-v1", CATALOGUE), version_2("aliencode-v2", CATALOGUE)
WORLD = VERSIONS[-1]


def run(source: str, rules: str | int = "manual", *, world: str = WORLD.id, level: int | None = None) -> Outcome:
    """Runs a program under `manual`, `demo`, `classic` or a seed. A fault in it is returned, never raised.

    `world` and `level` say which version and level the seed is of.
    """
    if isinstance(rules, str) and rules in NAMED:
        return execute(source, NAMED[rules].behaviours)
    lab = lab_of_seed(VERSIONS, world, level, str(rules), NAMED)
    return execute(source, (Run(lab.rules) if isinstance(lab, GeneratedLab) else lab.rules).behaviours)
