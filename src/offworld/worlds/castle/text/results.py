"""What happened, in words: the results of actions, the ledger and the news."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from offworld.worlds.castle.basics.goods import RESOURCES, Stock
from offworld.worlds.castle.engine import moves
from offworld.worlds.castle.engine.records import DONE, MISSED, Entry, News, Past, Result, Source
from offworld.worlds.castle.text.pages import listed

_LONGEST_ID = 12
# The observation shows what these lead to.
_ROUTINE_RESULTS = (
    moves.Wait, moves.Gather, moves.Message, moves.SetJobs, moves.SetPolicy, moves.Build, moves.Scout, moves.Repair,
    moves.Extinguish,
)  # fmt: skip
_ROUTINE_NEWS = ("a colonist joined", " recovered", " finished", " repaired", "scout is home")
_DEALINGS: tuple[Source, ...] = ("trade", "pacts", "raids")


def last_turn(results: Sequence[Result], ledger: Sequence[Entry], news: Sequence[News]) -> list[str]:
    return [*result_lines(results), *listed("Ledger", ledger_lines(ledger)), *listed("News", [n.text for n in news])]


def since_asked(turns: Sequence[Past], whole_ledger: bool = True) -> Iterator[str]:
    """Several turns in brief. Only what is out of the ordinary has a line of its own."""
    if not turns:
        return
    first, last = turns[0].turn, turns[-1].turn
    yield f"Turn {first}:" if first == last else f"Turns {first}-{last}:"
    built = [
        f"{each.action.structure} {each.text.partition(' at ')[2] or f'{each.action.x},{each.action.y}'}"
        for past in turns
        for each in past.results
        if each.code == DONE and isinstance(each.action, moves.Build)
    ]
    yield from listed("Began", built)
    for past in turns:
        notable = [each for each in past.results if each.code != DONE or not _is_routine(each.action)]
        yield from (f"- t{past.turn}{line[1:]}" for line in result_lines(notable)[1:])
    ledger = [entry for past in turns for entry in past.ledger if whole_ledger or entry[0] in _DEALINGS]
    yield from listed("Ledger", ledger_lines(ledger))
    news = Counter(
        (past.turn, each.text) for past in turns for each in past.news if not each.text.endswith(_ROUTINE_NEWS)
    )
    yield from listed(
        "News", [f"t{turn} {text}" + f" (x{count})" * (count > 1) for (turn, text), count in news.items()]
    )


def _is_routine(action: moves.Action) -> bool:
    return isinstance(action, _ROUTINE_RESULTS) or not getattr(action, "accept", True)


def result_lines(results: Sequence[Result]) -> list[str]:
    lines = []
    for result in results:
        verdict = {DONE: "", MISSED: "too late, "}.get(result.code, f"REFUSED ({result.code}), ")
        lines.append(f"- {order_text(result.action)}: {verdict}{result.text}")
    runs = [(line, len(list(alike))) for line, alike in groupby(lines)]
    return ["Last turn:", *(line + f" (x{count})" * (count > 1) for line, count in runs)] if lines else []


def quoted(text: str) -> str:
    """A JSON string in which nothing breaks the line, ends the quotation or hides."""
    encoded = json.dumps(text, ensure_ascii=False)
    if encoded.isprintable():
        return encoded
    return "".join(character if character.isprintable() else json.dumps(character)[1:-1] for character in encoded)


def order_text(action: moves.Action) -> str:
    """The action in brief. An id is echoed only if it looks like one."""
    words = [moves.kind_of(action)]
    for name in ("structure", "operation", "policy", "value"):
        words.append(getattr(action, name, ""))
    for name in ("structure_id", "target_colony_id", "proposal_id", "offer_id", "pact_id"):
        given = getattr(action, name, "")
        words.append(given if given.isalnum() and len(given) <= _LONGEST_ID else "")
    if isinstance(action, moves.Gather | moves.Build | moves.Scout) and action.x is not None:
        words.append(f"{action.x},{action.y}")
    return " ".join(filter(None, words))


def ledger_lines(ledger: Sequence[Entry]) -> list[str]:
    totals: dict[Source, Stock] = {}
    for source, moved, sign in ledger:
        total = totals.setdefault(source, dict.fromkeys(RESOURCES, 0))
        for resource, amount in moved.items():
            total[resource] += sign * amount
    return [
        " ".join([source, *(f"{change:+} {resource}" for resource, change in goods.items() if change)])
        for source, goods in totals.items()
        if any(goods.values())
    ]
