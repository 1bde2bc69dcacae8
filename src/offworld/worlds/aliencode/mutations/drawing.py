"""Draws the rules of a world from the catalogue."""

from offworld.core.streams import Stream
from offworld.worlds.aliencode.mutations.catalogue import CATALOGUE, Catalogue
from offworld.worlds.aliencode.rules import LAYERS, TARGETS, Change, Rules

ALTERED = 23
RED_HERRINGS = 8
# How often an operation whose meaning was taken gets another's in turn. Otherwise a meaning is lost.
_PERMUTATION_PERCENT = 75


def draw_rules(stream: Stream, with_reserved: bool, catalogue: Catalogue = CATALOGUE) -> Rules:
    """Alters every layer. The rules may be beyond restoring, which the caller checks."""
    one_of_each = [stream.choice(layer) for layer in LAYERS.values()]
    drawn: dict[str, Change] = {}
    for target in (*one_of_each, *stream.shuffled(TARGETS)):
        room = ALTERED - len(drawn) - sum(each not in drawn for each in one_of_each if each != target)
        if target in drawn or room <= 0:
            continue
        drawn[target] = change = _draw_change(stream, catalogue.changes[target], with_reserved, catalogue)
        lender = change.acts_as
        if lender and lender not in drawn and room > 1 and stream.chance(_PERMUTATION_PERCENT):
            in_return = tuple(each for each in catalogue.changes[lender] if each.acts_as == target)
            drawn[lender] = _draw_change(stream, in_return, with_reserved, catalogue)
    return Rules(tuple(drawn[target] for target in TARGETS if target in drawn))


def _draw_change(stream: Stream, changes: tuple[Change, ...], with_reserved: bool, catalogue: Catalogue) -> Change:
    """Kinds are equally likely, however many settings each has."""
    by_kind: dict[str, list[Change]] = {}
    for change in changes:
        if with_reserved or not catalogue.kind_of[change].reserved:
            by_kind.setdefault(catalogue.kind_of[change].name, []).append(change)
    return stream.choice(stream.choice(list(by_kind.values())))


def draw_red_herrings(stream: Stream, rules: Rules) -> list[str]:
    return stream.shuffled(target for target in TARGETS if target not in rules.altered)[:RED_HERRINGS]
