"""A link that takes one person through a fixed list of episodes. How far they have got is read from the journals."""

import logging
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from offworld import worlds
from offworld.core.errors import OffworldError, UsageError
from offworld.core.keys import current_key
from offworld.journal.records import Header
from offworld.planning import suite
from offworld.planning.folder import writing
from offworld.planning.inventory import summarize
from offworld.planning.layout import SERVER, episode_path, read_stored
from offworld.planning.plan import Series
from offworld.planning.resolving import make_plan
from offworld.planning.spec import RunSpec, parse_seeds
from offworld.players.invitation import write_private
from offworld.server.guests import CLOSED
from offworld.server.tokens import token_hash

# As many rounds as `bench` gives one player, and the fewest seeds on which `rank` puts players in order.
USUAL_SEEDS = "1-10"
MAX_GUEST_SEEDS = 100

_NAME = re.compile(r"\w[\w.-]{0,39}")

_log = logging.getLogger(__name__)

# A `closed` episode has no score, and only the operator can have made it so.
State = Literal["not begun", "begun", "finished", "closed"]
# Each world's options, by its name or id.
WorldOptions = Mapping[str, Mapping[str, Any]]


class Step(NamedTuple):
    header: Header
    journal: Path
    state: State


class GuestLink(msgspec.Struct, frozen=True):
    """The `series` are resolved, so no later default changes them. `token_hash` is None once the link is revoked."""

    name: str
    series: list[Series]
    token_hash: str | None = None

    def steps(self, folder: Path) -> list[Step]:
        """A round is one seed of each world, so a guest who stops early has played whole rounds of a bench."""
        headers = [header for each in zip(*(own.episodes() for own in self.series), strict=True) for header in each]
        return [Step(header, path := episode_path(folder, header), _state(path)) for header in headers]


def next_step(steps: Sequence[Step]) -> Step | None:
    """The only one that the guest may play."""
    return next((step for step in steps if step.state in ("not begun", "begun")), None)


def player_of(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise UsageError("A guest's name is one word of up to 40 letters and digits, which may hold '.', '-' and '_'.")
    return f"human:{name}"


def guest_seeds(given: str) -> list[int]:
    if len(seeds := parse_seeds(given)) > MAX_GUEST_SEEDS:
        raise UsageError(f"A guest plays at most {MAX_GUEST_SEEDS} seeds of each world.")
    return seeds


def plan_link(name: str, seeds: str, chosen: WorldOptions) -> GuestLink:
    """With no world `chosen`, it has all of the suite's. What their options leave open is as in the suite."""
    players, numbers = [player_of(name)], guest_seeds(seeds)
    in_suite = {each.world_id: each for each in suite.SUITE.worlds}
    runs = []
    by_id = {worlds.load(world).id: given for world, given in chosen.items()} or {world: {} for world in in_suite}
    for world, given in by_id.items():
        run = RunSpec(world, numbers, players)
        if own := in_suite.get(world):
            level = worlds.load(world).resolve({"level": own.first_level, **given}, copies=False)["level"]
            run = own.run(level, numbers, players)
        runs.append(replace(run, options={**run.options, **given}, repeats=1, deadline=0))
    planned = make_plan(runs, {}, current_key()).series
    for conditions in (series.lineups[0].conditions for series in planned):
        if conditions.one_world and len(numbers) > 1:
            raise UsageError(
                f"The scenario {conditions.options['scenario']} is the same on every seed, so a guest would play it "
                "again knowing the answers. Choose another scenario, or one seed."
            )
    return GuestLink(name, planned)


def read_links(folder: Path) -> dict[str, GuestLink]:
    """By the guests' names."""
    notes: list[str] = []
    files = (folder / SERVER / "guests").glob("[!.]*.json")
    links = [link for file in files if (link := read_stored(file, GuestLink, "That guest's link fails.", notes))]
    for note in notes:
        _log.warning("%s", note)
    return {link.name: link for link in sorted(links, key=lambda link: link.name)}


def write_link(folder: Path, link: GuestLink) -> None:
    # Some file systems would take two names that differ in case for one.
    file = folder / SERVER / "guests" / f"{token_hash(link.name)[:16]}.json"
    with writing(file.parent):
        file.parent.mkdir(exist_ok=True)
        write_private(file, msgspec.json.encode(link).decode())


def _state(journal: Path) -> State:
    try:
        found = journal.stat()
        return _read_state(journal, found.st_size, found.st_mtime_ns)
    except FileNotFoundError:
        return "not begun"
    except (OSError, OffworldError):
        return "begun"


@lru_cache(4096)
def _read_state(journal: Path, _size: int, _changed: int) -> State:
    if not (summary := summarize(journal)):
        return "not begun"
    if summary.result:
        return "closed" if any(meter.handed_to for meter in summary.meters.values()) else "finished"
    return "closed" if str(summary.fault).endswith(CLOSED) else "begun"
