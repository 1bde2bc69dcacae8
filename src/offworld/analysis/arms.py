"""Picks the two sides of a comparison by arm as well as by player."""

from collections.abc import Sequence
from typing import NamedTuple

from offworld.analysis.sides import Side, Source, arms_in, sides_across, sides_within
from offworld.core.errors import UsageError, unknown


class Pick(NamedTuple):
    """What the user said of one side."""

    label: str | None = None
    arm: str | None = None


def choose_sides(
    first: Source, second: Source | None, a: Pick, b: Pick, order: Sequence[str] = (), control: str | None = None
) -> tuple[Side, Side]:
    """With one source, the sides are two players, or else one player in two arms. The `control` arm is always kept."""
    if second is not None:
        return sides_across(in_arm(first, a.arm, control), in_arm(second, b.arm, control), a.label, b.label)
    one_player = len({row.player for row in first.rows}) == 1 or (a.label is not None and a.label == b.label)
    own = [row for row in first.rows if row.player == a.label] if one_player else []
    arms = [arm for arm in arms_in(own or first.rows) if arm != control]
    if a.arm == b.arm and (a.arm or not one_player or len(arms) < 2):
        return sides_within(in_arm(first, a.arm, control), a.label, b.label, order)
    others = [arm for arm in arms if arm not in (a.arm, b.arm)]
    for arm in filter(None, (a.arm, b.arm)):
        in_arm(first, arm, control)
    if not (a.arm and b.arm) and len(others) != [a.arm, b.arm].count(None):
        raise UsageError(f"{first.name} holds the arms {', '.join(arms)}. Pick two with --arm-a and --arm-b.")
    in_a, in_b = (in_arm(first, pick.arm or others.pop(0), control) for pick in (a, b))
    return sides_across(in_a, in_b, a.label or b.label, b.label or a.label)


def in_arm(source: Source, arm: str | None, control: str | None = None) -> Source:
    if arm is None:
        return source
    if not (arms := arms_in(source.rows)):
        raise UsageError(f"{source.name} holds no arms: only alien worlds have them.")
    if arm not in arms:
        raise unknown("arm", arm, arms)
    return Source(source.name, [row for row in source.rows if row.arm and row.arm in (arm, control)])
