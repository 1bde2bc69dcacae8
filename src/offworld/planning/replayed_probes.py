"""The probes that the `replay` arm shows: those of the player's own best trajectory on the same seed and terms."""

from collections.abc import Iterable
from pathlib import Path

from offworld.core.episode import ListsProbes
from offworld.core.errors import UsageError
from offworld.journal.file import read_ends, read_journal
from offworld.journal.records import Conditions
from offworld.journal.state import rebuild_state
from offworld.planning.layout import journal_paths

_SAME = ("scenario", "level", "split", "rounds", "probes", "budget")


def best_probes(folder: Path, conditions: Conditions, player: str, seeds: Iterable[int]) -> dict[int, list[list[str]]]:
    """Of equal scores the first repeat is taken."""
    best: dict[int, tuple[float, int, Path]] = {}
    for path in journal_paths(folder):
        if not (ends := read_ends(path)):
            continue
        header, result = ends
        theirs = header.conditions
        same_world = (theirs.world_id, theirs.key) == (conditions.world_id, conditions.key)
        same_terms = all(theirs.options.get(name) == conditions.options.get(name) for name in _SAME)
        for seat, score in result.scores.items():
            if same_world and same_terms and theirs.options["arm"] == "explore" and header.seats[seat].player == player:
                rank = -score, header.repeat, path
                best[header.seed] = min(rank, best.get(header.seed, rank))
    probes = {}
    for seed in seeds:
        if seed not in best:
            terms = ", ".join(f"{name} {value}" for name in _SAME if (value := conditions.options.get(name)))
            raise UsageError(
                f"{folder} holds no finished explore trajectory of {player!r} on seed {seed} of {conditions.world_id} "
                f"with this key and {terms}. Play --arm explore there first, with the same options."
            )
        episode = rebuild_state(best[seed][2], read_journal(best[seed][2])).episode
        assert isinstance(episode, ListsProbes)
        probes[seed] = episode.probes_by_round()
    return probes
