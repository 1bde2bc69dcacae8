"""Changes to where ANNEX adds and EXPEL removes."""

from collections.abc import Callable
from typing import Any

from offworld.worlds.aliencode.language.limits import Meter
from offworld.worlds.aliencode.mutations.kinds import altered, kind
from offworld.worlds.aliencode.rules import Change

# Both move items along by one, between position p and the last position n.
_TOWARDS_FRONT = "WHILE UNDER(p, n):\n    SET q AS SHATTER(p, 1)\n    IMPRINT(s, p, PLUCK(s, q))\n    SET p AS q\n"
_TOWARDS_END = "WHILE OVER(n, p):\n    SET q AS WEAVE(n, 1)\n    IMPRINT(s, n, PLUCK(s, q))\n    SET n AS q\n"


def _annexing(where: str, place: Callable[[int], int], find: str) -> Change:
    """`place` and the statements `find` give the position p, from the manual's position n."""

    def behave(meter: Meter, s: Any, v: Any) -> None:
        meter.allocate(1)
        meter.spend(len(s) >> 6)
        list.insert(s, place(len(s)), v)

    start = f"SET n AS GAUGE(s)\n{find}\n"
    return altered(
        "ANNEX",
        f"inserts v {where}",
        behave,
        f"{start}ANNEX(s, v)\n{_TOWARDS_END}IMPRINT(s, p, v)",
        f"{start}@(s, v)\n{_TOWARDS_FRONT}IMPRINT(s, n, v)",
    )


def _expelling(which: str, place: Callable[[int], int], find: str) -> Change:
    def behave(meter: Meter, s: Any) -> Any:
        meter.spend(len(s) >> 6)
        return list.pop(s, place(len(s) - 1))

    start = f"SET n AS WEAVE(GAUGE(s), 1)\n{find}\n"
    return altered(
        "EXPEL",
        f"removes and gives {which}",
        behave,
        f"{start}SET v AS PLUCK(s, p)\n{_TOWARDS_FRONT}EXPEL(s)\nDELIVER v",
        f"{start}SET v AS PLUCK(s, n)\n{_TOWARDS_END}IMPRINT(s, p, v)\nDELIVER @(s)",
    )


_ONE_BEFORE = "SET p AS 0\nUPON n:\n    SET p AS WEAVE(n, 1)"


def _front_from(position: int) -> str:
    return f"SET p AS n\nUPON ATOP(n, {position}):\n    SET p AS 0"


@kind()
def added_at_the_front() -> Change:
    return _annexing("at the front", lambda n: 0, "SET p AS 0")


@kind(reserved=True)
def added_before_the_last() -> Change:
    return _annexing("before the last item, if there is one", lambda n: max(n - 1, 0), _ONE_BEFORE)


@kind((2, 3, 4))
def added_at_the_front_of_long_lists(length: int) -> Change:
    where = f"at the front if s already has {length} items or more, and otherwise at the end"
    return _annexing(where, lambda n: 0 if n >= length else n, _front_from(length))


@kind()
def removed_from_the_front() -> Change:
    return _expelling("the first item", lambda n: 0, "SET p AS 0")


@kind()
def removed_before_the_last() -> Change:
    return _expelling("the last item but one, or the only item", lambda n: max(n - 1, 0), _ONE_BEFORE)


@kind((2, 3, 4), reserved=True)
def removed_from_the_front_of_long_lists(length: int) -> Change:
    which = f"the first item if s has more than {length} items, and otherwise the last"
    return _expelling(which, lambda n: 0 if n >= length else n, _front_from(length))
