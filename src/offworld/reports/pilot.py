"""What `--dry-run --pilot` adds to the forecast."""

from collections.abc import Sequence

from offworld.analysis.pilot import Basis, Detectable
from offworld.analysis.wording import counted
from offworld.reports.numbers import number
from offworld.reports.page import Page

_BASES: dict[Basis, str] = {
    "pairs": "as in the pilot's pairs",
    "repeats": "from one player's repeats, which is a lower bound",
    "seeds": "from one player's seeds, which pairing should improve on",
}


def print_detectable(gaps: Sequence[Detectable]) -> None:
    page = Page()
    for each in gaps:
        page.blank()
        page.say(f"On {each.title}, {_finds(each.planned, each.gap)}.")
        if each.affordable is not None:
            page.say(f"The cost limit buys fewer: {_finds(each.affordable, each.affordable_gap)}.")
        page.say(f"That takes the sd of a difference to be {number(each.sd)}, {_BASES[each.basis]}.")


def _finds(seeds: int, gap: float | None) -> str:
    if gap is None:
        return f"no gap can be detected with {counted(seeds, 'seed')}"
    return f"the smallest gap that {counted(seeds, 'seed')} detect with 80% power is about {number(gap)} points"
