"""Level 1 of version 2: the catalogue's patches and the published counts, with no score to be had without probing."""

from dataclasses import replace
from functools import partial

from offworld.exploration.lab import BuiltIn, Split, Subject
from offworld.worlds.alienlogic.bots.dodger import Dodger
from offworld.worlds.alienlogic.bots.planner import Planner, Sampler
from offworld.worlds.alienlogic.certificate import certify
from offworld.worlds.alienlogic.design import Design
from offworld.worlds.alienlogic.generator import Generated, draws
from offworld.worlds.alienlogic.lab import LogicLab
from offworld.worlds.alienlogic.patches.patch import Kind
from offworld.worlds.alienlogic.tasks.twins import select_twins

DESIGN = Design(
    drafts=1400,
    select=select_twins,
    bands={"sanity": (0, 0), "single": (0, 45), "double": (0, 45), "hard": (0, 45), "unprovable": (25, 25)},
    fewest_valid_unprovable=25,
    guarded=True,
    stops_at_refusal=True,
)


def generate(seed: int, split: Split, catalogue: tuple[Kind, ...]) -> Generated:
    """It draws again until the certificate passes."""
    return next(world for world in draws(seed, split, catalogue, DESIGN) if not certify(world).problems)


def first_level(base: Subject, catalogue: tuple[Kind, ...]) -> Subject:
    return replace(
        base,
        players={
            **base.players,
            "scientist": BuiltIn(
                "Knows what patches there can be, and chooses the probes that tell them apart.",
                partial(Planner, catalogue),
            ),
            "sampler": BuiltIn("Reasons as the scientist does, but probes at random.", partial(Sampler, catalogue)),
            "dodger": BuiltIn("Never probes, and tries to score by every other means.", partial(Dodger, catalogue)),
        },
        generate=lambda seed, _scenario, split: LogicLab(generate(seed, split, catalogue)),
        level=1,
        level_summary="The published counts: 24 patches from a fixed catalogue, 70 tasks and 48 probes.",
    )
