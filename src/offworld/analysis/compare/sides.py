"""Which two players a comparison is about, and what to call them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from offworld.analysis.results.averages import grouped
from offworld.analysis.results.rows import Row, in_bench
from offworld.core.errors import UsageError, unknown
from offworld.core.redaction import player_meant
from offworld.exploration.protocol import ARMS


class Source(NamedTuple):
    """The results found at a path, under the name that the user gave it."""

    name: str
    rows: Sequence[Row]


class Side(NamedTuple):
    """`control` holds the episodes of the arm that gains are measured over."""

    label: str
    rows: Sequence[Row]
    control: Sequence[Row] = ()


def arms_in(rows: Sequence[Row]) -> list[str]:
    """In the protocol's order, which puts `explore` first."""
    found = {row.arm for row in rows if row.arm}
    return [*(arm for arm in ARMS if arm in found), *sorted(found.difference(ARMS))]


def in_different_arms(a: Sequence[Row], b: Sequence[Row]) -> bool:
    """Whether each side is in one arm of its own, so that it is the arms that are compared."""
    arms_a, arms_b = arms_in(a), arms_in(b)
    return len(arms_a) == len(arms_b) == 1 and arms_a != arms_b


def with_arms_named(a: Side, b: Side) -> tuple[Side, Side]:
    if not in_different_arms(a.rows, b.rows):
        return a, b
    a, b = (side._replace(label=f"{side.label} ({arms_in(side.rows)[0]})") for side in (a, b))
    return a, b


def with_control(side: Side, arm: str) -> Side:
    control = [row for row in side.rows if row.arm == arm]
    rest = [row for row in side.rows if row.arm != arm]
    if not (control and rest):
        held = ", ".join(arms_in(side.rows)) or "no arm"
        raise UsageError(
            f"--gain-over {arm} needs {side.label}'s episodes in that arm and in another, and it has played {held}."
        )
    return Side(side.label, rest, control)


def sides_within(
    source: Source, label_a: str | None, label_b: str | None, order: Sequence[str] = ()
) -> tuple[Side, Side]:
    """Two players of one source. A label has to name one of them: a mistyped one could swap the sides unseen.

    With no labels they are the two of its bench, if it has one. A is the first in `order`, or else in the alphabet.
    """
    players = _players(source)
    benched = {row.player for row in source.rows if in_bench(row)}
    if label_a is None and label_b is None and len(benched) == 2:
        players = {player: players[player] for player in benched}
    if len(players) < 2:
        raise UsageError(f"{_holding(source)}, and a comparison needs two players. Give a second path.")
    label_a, label_b = (label if label is None else meant(label, players) for label in (label_a, label_b))
    if label_a is not None and label_a == label_b:
        raise UsageError(f"--label-a and --label-b both pick {label_a!r}. Pick two different players.")
    if len(players) > 2 and None in (label_a, label_b):
        raise UsageError(f"{_holding(source)}. Pick two with --label-a and --label-b.")
    ranked = dict.fromkeys([*order, *sorted(players)])
    others = (player for player in ranked if player in players and player not in (label_a, label_b))
    a, b = (next(others) if label is None else label for label in (label_a, label_b))
    return Side(a, players[a]), Side(b, players[b])


def sides_across(a: Source, b: Source, label_a: str | None, label_b: str | None) -> tuple[Side, Side]:
    """One player of each source. Sides that would have the same name are told apart by their source or arm."""
    side_a, side_b = _side(a, label_a, "--label-a"), _side(b, label_b, "--label-b")
    if side_a.label != side_b.label or in_different_arms(side_a.rows, side_b.rows):
        return side_a, side_b
    where_a, where_b = (a.name, b.name) if a.name != b.name else ("A", "B")
    return Side(f"{side_a.label} ({where_a})", side_a.rows), Side(f"{side_b.label} ({where_b})", side_b.rows)


def _side(source: Source, label: str | None, flag: str) -> Side:
    players = _players(source)
    if len(players) == 1:
        return Side(label or source.rows[0].player, source.rows)
    if label is None:
        raise UsageError(f"{_holding(source)}. Pick one with {flag}.")
    return Side(label, players[meant(label, players)])


def _players(source: Source) -> dict[str, list[Row]]:
    if not source.rows:
        raise UsageError(f"{source.name} holds no episodes yet.")
    return grouped(source.rows, lambda row: row.player)


def meant(label: str, players: Collection[str]) -> str:
    if (player := player_meant(label, players)) is None:
        raise unknown("player", label, players)
    return player


def _holding(source: Source) -> str:
    players = _players(source)
    return f"{source.name} holds {'only ' if len(players) == 1 else ''}{', '.join(players)}"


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
