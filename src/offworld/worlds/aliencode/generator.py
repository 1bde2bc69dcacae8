"""Makes a world from a seed. No built-in player takes part."""

from itertools import count
from typing import NamedTuple

from offworld.core.streams import Stream
from offworld.exploration.lab import Split
from offworld.worlds.aliencode.language.stack import HEADROOM
from offworld.worlds.aliencode.mutations.catalogue import CATALOGUE, Catalogue
from offworld.worlds.aliencode.mutations.drawing import draw_red_herrings, draw_rules
from offworld.worlds.aliencode.mutations.named import NAMED
from offworld.worlds.aliencode.restoration.prelude import Prelude
from offworld.worlds.aliencode.rules import Rules
from offworld.worlds.aliencode.tasks.needs import Ablation
from offworld.worlds.aliencode.tasks.selection import Chosen, choose_tasks


class Design(NamedTuple):
    rules: Rules
    red_herrings: list[str]
    tasks: list[Chosen]


def design_world(seed: int | None, split: Split, catalogue: Catalogue = CATALOGUE) -> Design:
    """Draws again until the rules can be undone and each is needed by some task. No seed gives `classic`."""
    classic, with_reserved = seed is None, split == "all"
    seed = seed or 0
    attempts = count()
    with HEADROOM:
        while True:
            attempt = next(attempts)
            rules = (
                NAMED["classic"] if classic else draw_rules(Stream(seed, "rules", attempt), with_reserved, catalogue)
            )
            if Prelude(rules).lost:
                continue
            if tasks := choose_tasks(Ablation(rules), Stream(seed, "tasks", attempt), with_reserved):
                return Design(rules, draw_red_herrings(Stream(seed, "red herrings"), rules), tasks)
