"""What passes between a run and its runners. It goes through the scheduler, so it never holds a key."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from offworld.core.errors import OffworldError
from offworld.core.extras import release
from offworld.journal.records import Conditions, Header, Status
from offworld.planning.inventory import summarize
from offworld.players.spec import PlayerSpec


class Terms(NamedTuple):
    """What a runner checks before it plays for a run. `directory` is the one in which the command was given.

    `sources` holds a hash of each Python player's source.
    """

    lease: Path
    directory: Path
    players: dict[str, PlayerSpec]
    conditions: list[Conditions]
    capped: bool
    sources: dict[str, str]


class Batch(NamedTuple):
    """`jobs` of the episodes are played at once.

    `limit` is on all that their journals have ever cost, so a batch that Dask starts again gets no new money.
    """

    number: int
    episodes: dict[Path, Header]
    jobs: int
    limit: float | None


class Spending(NamedTuple):
    requests: int = 0
    dollars: float = 0.0


class Report(NamedTuple):
    """`statuses` lack the episodes that were not begun. `spending` is all that each journal now holds.

    The run could read that itself, but a network file system may show it a worker's writing late.
    """

    statuses: dict[Path, Status]
    spending: dict[Path, Spending]
    in_doubt: float = 0.0
    out_of_money: bool = False
    seconds: float = 0.0
    error: OffworldError | None = None


def spending_of(episodes: Iterable[tuple[Path, Header]]) -> dict[Path, Spending]:
    """Of those that have a journal and a model."""
    paid = (path for path, header in episodes if header.is_billed and path.exists())
    return {
        summary.path: Spending(sum(meter.requests for meter in summary.meters.values()), summary.dollars)
        for summary in filter(None, map(summarize, paid))
    }


def build() -> str:
    """The version and a hash of the source, since two checkouts of one version can play differently."""
    root = Path(__file__).parents[2]
    source = hashlib.blake2b(digest_size=4)
    for name in sorted(path.relative_to(root).as_posix() for path in root.rglob("[!.]*.py")):
        source.update(name.encode() + (root / name).read_bytes().replace(b"\r\n", b"\n"))
    return f"{release()} (source {source.hexdigest()})"
