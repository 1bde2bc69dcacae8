"""Why a player did no better in one episode."""

from pathlib import Path

from offworld.analysis.results.explanation import Explanation, explain_journal
from offworld.api.reading.loading import PathLike
from offworld.core.errors import UsageError
from offworld.planning.inventory import journals_at


def explain(journal: PathLike, seat: str | None = None) -> Explanation:
    """The costliest decisions, idle probes and missed rules of a seat, by default the first one under test."""
    path = Path(journal).expanduser()
    first, *others = journals_at(path)
    if others:
        raise UsageError(f"{path} holds {len(others) + 1:,} episodes. Give the journal of one, such as {first}")
    return explain_journal(first, seat)
