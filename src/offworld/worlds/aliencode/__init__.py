"""AlienCode: a small programming language whose manual is partly wrong."""

from offworld.core.errors import UsageError
from offworld.core.keys import current_key
from offworld.worlds.aliencode.lab import generate
from offworld.worlds.aliencode.language.machine import Outcome, execute
from offworld.worlds.aliencode.mutations.catalogue import CATALOGUE
from offworld.worlds.aliencode.mutations.named import NAMED
from offworld.worlds.aliencode.rules import Rules
from offworld.worlds.aliencode.subject import version_1, version_2
from offworld.worlds.aliencode.variants import variant

__all__ = ["VERSIONS", "WORLD", "Outcome", "run", "variant"]

VERSIONS = version_1("aliencode-v1", CATALOGUE), version_2("aliencode-v2", CATALOGUE)
WORLD = VERSIONS[-1]


def run(source: str, rules: str | int = "manual") -> Outcome:
    """Runs a program under `manual`, `demo`, `classic` or a world number. A fault in it is returned, never raised."""
    return execute(source, _rules(rules).behaviours)


def _rules(name: str | int) -> Rules:
    if isinstance(name, str) and name in NAMED:
        return NAMED[name]
    text = str(name)
    if not (text.isascii() and text.isdigit() and len(text) < 100):
        raise UsageError(f"Unknown rules {text!r}. Give {', '.join(NAMED)} or a world number.")
    return generate(current_key().seed(VERSIONS[0].id, int(text)), "generated", "all").rules
