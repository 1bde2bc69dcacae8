"""The inputs of a task: the words that describe them, and how to draw one."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from offworld.core.streams import Stream

# Edge cases come from the first three.
Mood = Literal["least", "most", "alike", "any"]


class Shape(NamedTuple):
    singular: str
    plural: str
    draw: Callable[[Stream, Mood], Any]


def _size(stream: Stream, mood: Mood, low: int, high: int) -> int:
    return low if mood == "least" else high if mood == "most" else stream.between(low, high)


def _count(low: int, high: int) -> str:
    return str(low) if low == high else f"{low} to {high}"


def integer(low: int, high: int) -> Shape:
    bounds = f"from {low} to {high}"
    return Shape(f"an integer {bounds}", f"integers {bounds}", lambda stream, mood: _size(stream, mood, low, high))


def one_of(*words: str) -> Shape:
    listed = ", ".join(map(repr, words))
    return Shape(f"one of the strings {listed}", f"strings among {listed}", lambda stream, mood: stream.choice(words))


def _items(item: Shape, low: int, high: int) -> Callable[[Stream, Mood], list[Any]]:
    def draw(stream: Stream, mood: Mood) -> list[Any]:
        length = _size(stream, mood, low, high)
        if mood == "alike":
            return [item.draw(stream, "any")] * length
        return [item.draw(stream, "any") for _ in range(length)]

    return draw


def list_of(item: Shape, low: int, high: int) -> Shape:
    holding = f"of {_count(low, high)} {item.plural}"
    return Shape(f"a list {holding}", f"lists {holding}", _items(item, low, high))


def integers(low: int = 0, high: int = 9, least: int = -9, most: int = 15) -> Shape:
    """`low` and `high` bound the length."""
    return list_of(integer(least, most), low, high)


def text(letters: str, low: int, high: int) -> Shape:
    draw = _items(one_of(*letters), low, high)
    holding = f"of {_count(low, high)} characters from {letters!r}"
    return Shape(f"a string {holding}", f"strings {holding}", lambda stream, mood: "".join(draw(stream, mood)))


def tuple_of(**parts: Shape) -> Shape:
    holding = f"({', '.join(parts)}), where " + " and ".join(
        f"{name} is {part.singular}" for name, part in parts.items()
    )
    return Shape(
        f"a tuple {holding}",
        f"tuples {holding}",
        lambda stream, mood: tuple(part.draw(stream, mood) for part in parts.values()),
    )


def grid(item: Shape, low: int, high: int) -> Shape:
    def draw(stream: Stream, mood: Mood) -> list[Any]:
        width = _size(stream, mood, low, high)
        return _items(list_of(item, width, width), low, high)(stream, mood)

    holding = f"of {_count(low, high)} rows, which are equally long lists of {_count(low, high)} {item.plural}"
    return Shape(f"a list {holding}", f"lists {holding}", draw)


def shaped(shape: Shape, words: str, mould: Callable[[Any], Any]) -> Shape:
    """The shape with each value moulded to meet a further condition, which `words` add to its description."""
    return Shape(shape.singular + words, shape.plural + words, lambda stream, mood: mould(shape.draw(stream, mood)))


def either(first: Shape, second: Shape) -> Shape:
    """Described as `first`, which must take in `second`. For answers that chance alone would seldom reach."""
    return first._replace(draw=lambda stream, mood: (first if stream.chance(50) else second).draw(stream, mood))
