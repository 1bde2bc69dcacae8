"""Makes a world from a seed. No built-in player takes part."""

from collections.abc import Iterator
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
from offworld.worlds.aliencode.safeguards import UNGUARDED, Safeguards
from offworld.worlds.aliencode.tasks.binding import Binder
from offworld.worlds.aliencode.tasks.needs import Ablation
from offworld.worlds.aliencode.tasks.selection import Chosen, choose_tasks


class Design(NamedTuple):
    rules: Rules
    red_herrings: list[str]
    tasks: list[Chosen]


def designs(
    seed: int | None, split: Split, catalogue: Catalogue = CATALOGUE, safeguards: Safeguards = UNGUARDED
) -> Iterator[Design]:
    """The draws whose rules can be undone, and are each needed by some task. No seed gives `classic`."""
    classic, with_reserved = seed is None, split == "all"
    seed = seed or 0
    for attempt in count():
        with HEADROOM:
            rules = (
                NAMED["classic"] if classic else draw_rules(Stream(seed, "rules", attempt), with_reserved, catalogue)
            )
            if Prelude(rules).lost:
                continue
            ablation = Ablation(rules)
            binder = Binder(ablation.prelude, catalogue, with_reserved, Stream(seed, "bounds", attempt))
            stream = Stream(seed, "tasks", attempt)
            tasks = choose_tasks(ablation, stream, with_reserved, binder if safeguards.bound_answers else None)
        if tasks:
            yield Design(rules, draw_red_herrings(Stream(seed, "red herrings"), rules), tasks)
