"""AlienCode: a small programming language whose manual is partly wrong."""

from offworld.core.errors import UsageError
from offworld.core.keys import current_key
from offworld.exploration.world import AlienWorld
from offworld.worlds.aliencode.lab import generate
from offworld.worlds.aliencode.language.machine import Outcome, execute
from offworld.worlds.aliencode.mutations.named import NAMED
from offworld.worlds.aliencode.rules import Rules
from offworld.worlds.aliencode.subject import SUBJECT
from offworld.worlds.aliencode.variants import variant

__all__ = ["SUBJECT", "WORLD", "Outcome", "run", "variant"]

WORLD = AlienWorld(SUBJECT)


def run(source: str, rules: str | int = "manual") -> Outcome:
    """Runs a program under `manual`, `demo`, `classic` or a world number. A fault in it is returned, never raised."""
    return execute(source, _rules(rules).behaviours)


def _rules(name: str | int) -> Rules:
    if isinstance(name, str) and name in NAMED:
        return NAMED[name]
    text = str(name)
    if not (text.isascii() and text.isdigit() and len(text) < 100):
        raise UsageError(f"Unknown rules {text!r}. Give {', '.join(NAMED)} or a world number.")
    return generate(current_key().seed(SUBJECT.id, int(text)), "generated", "all").rules
