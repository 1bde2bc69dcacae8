"""AlienLogic as a subject of the exploration protocol."""

from functools import lru_cache

from offworld.exploration.lab import BuiltIn, Split, Subject
from offworld.worlds.alienlogic.bots.floors import Decliner, Literalist
from offworld.worlds.alienlogic.bots.scientist import Scientist
from offworld.worlds.alienlogic.generator import generate
from offworld.worlds.alienlogic.lab import LogicLab
from offworld.worlds.alienlogic.probes import PROBE_LINES


@lru_cache(maxsize=16)
def lab_of(seed: int, split: Split) -> LogicLab:
    """Every player, repeat and replay of a world shares one."""
    return LogicLab(generate(seed, split))


SUBJECT = Subject(
    name="alienlogic",
    id="alienlogic-v1",
    summary="Find the hidden conditions on a proof checker's rules, then prove what can still be proved.",
    topic="a checker of proofs in first-order logic",
    probe_noun=f"one proof of at most {PROBE_LINES} lines",
    scenarios={"generated": "24 hidden patches and 70 tasks, new for every seed."},
    players={
        "scientist": BuiltIn("Probes to tell the catalogue's patches apart, then proves under them.", Scientist),
        "literalist": BuiltIn("Proves as if the manual were true.", Literalist),
        "decliner": BuiltIn("Answers UNPROVABLE to everything.", Decliner),
    },
    generate=lambda seed, _scenario, split: lab_of(seed, split),
)
