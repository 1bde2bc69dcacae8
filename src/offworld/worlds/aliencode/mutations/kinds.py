"""What the layers share in declaring their kinds of change."""

from collections.abc import Callable, Iterable
from typing import Any

from offworld.worlds.aliencode.language.operations import MANUAL, Behaviour
from offworld.worlds.aliencode.language.vocabulary import SIGNATURES
from offworld.worlds.aliencode.rules import Change, Kind, Remedy


def kind(*settings: Iterable[Any], reserved: bool = False) -> Callable[[Callable[..., Change | None]], Kind]:
    """Makes a kind from a function, by calling it with every combination of settings. It may decline one."""

    def declare(make: Callable[..., Change | None]) -> Kind:
        combinations: list[tuple[Any, ...]] = [()]
        for choices in settings:
            combinations = [(*combination, choice) for choice in choices for combination in combinations]
        changes = (make(*combination) for combination in combinations)
        return Kind(make.__name__.replace("_", "-"), reserved, tuple(filter(None, changes)))

    return declare


def operands(target: str) -> str:
    return ", ".join(SIGNATURES[target].parameters)


def altered(target: str, does: str, behaviour: Behaviour, meaning: str, remedy: Remedy | None = None) -> Change:
    """`does` completes a sentence that begins with the call."""
    call = f"{target}({'...' if SIGNATURES[target].most is None else operands(target)})"
    return Change(target, f"{call} {does}.", behaviour, meaning, remedy)


def borrowed(target: str, other: str, does: str) -> Change:
    """The target does what the manual says of the other operation."""
    plain = altered(target, does, MANUAL[other], f"DELIVER {other}({operands(target)})")
    return Change(
        target, plain.description, plain.behaviour, plain.meaning, lambda names: f"DELIVER @({', '.join(names)})", other
    )


def plus(term: str, amount: int) -> str:
    return f"{term} {'-' if amount < 0 else '+'} {abs(amount)}" if amount else term


def shifted(code: str, amount: int) -> str:
    return f"{'WEAVE' if amount < 0 else 'SHATTER'}({code}, {abs(amount)})" if amount else code


def reversal(source: str) -> str:
    """Statements that leave the items of `source`, last first, in a new list called `turned`."""
    return (
        f"SET items, turned AS {source}, STRAND()\n"
        "SWEEP place IN EXTENT(GAUGE(items)):\n"
        "    ANNEX(turned, PLUCK(items, WEAVE(-1, place)))\n"
    )


def delivered_backwards(source: str) -> str:
    return f"{reversal(source)}DELIVER turned"
