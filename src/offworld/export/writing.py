"""Writes each kind of export to a file."""

from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from offworld.analysis.results.averages import grouped
from offworld.analysis.results.rows import Row
from offworld.analysis.wording import counted, seed_list
from offworld.api.reading.loading import Results
from offworld.core.errors import UsageError, unknown
from offworld.core.keys import current_key
from offworld.core.redaction import public_names
from offworld.core.streams import PUBLIC
from offworld.export.chats import chats_of
from offworld.export.files import exporting, write_lines
from offworld.export.scores import publishable, refuse_guessable_keys
from offworld.export.tasks import Given, TaskRow, tasks_of, world_with_tasks
from offworld.planning.layout import journal_paths
from offworld.planning.spec import parse_seeds
from offworld.reports.redaction import names_in
from offworld.reports.spreadsheet import write_rows


class Chats(NamedTuple):
    """`left_out` counts the unfinished episodes. `warnings` say what the chats give away."""

    written: int
    left_out: int
    warnings: list[str]


def write_tasks(
    names: Sequence[str], seeds: str, given: Given, out: Path, say: Callable[[str], None], **options: Any
) -> int:
    """Returns how many were written, and tells `say` of each seed."""
    chosen = [world_with_tasks(name, given) for name in dict.fromkeys(names)]
    numbers, key = parse_seeds(seeds), current_key()

    def rows() -> Iterator[TaskRow]:
        for number in numbers:
            for world in chosen:
                batch = tasks_of(world, key, number, given, options)
                unsettled = f", and {batch.left_out} left out that the evidence does not settle" * bool(batch.left_out)
                alike = f", and {batch.alike} left out so that no one answer earns much" * bool(batch.alike)
                say(f"{world.name}, seed {number}: {counted(len(batch.rows), 'task')}{unsettled}{alike}")
                yield from batch.rows

    with exporting(out, ".jsonl") as draft:
        return write_lines(rows(), draft)


def write_chats(results: Results, out: Path, players: Collection[str] = (), copies: bool = False) -> Chats:
    rows = results.episodes
    known = dict.fromkeys(row.player for row in rows)
    for name in players:
        if name not in known:
            raise unknown("player", name, known)
    wanted = [row for row in rows if row.player in (players or known)]
    finished = [row for row in wanted if row.status == "finished"]
    names = public_names(names_in(rows))
    with exporting(out, ".jsonl", journal_paths(results.path)) as draft:
        chats = (
            chat
            for journal, own in grouped(finished, lambda row: row.journal).items()
            for seats in [results.headers[journal].seats]
            for chat in chats_of(Path(journal), {seats[row.seat].player: names[row.player] for row in own}, copies)
        )
        if not (count := write_lines(chats, draft)):
            raise UsageError(f"{results.path} holds no finished episode that can be written as a chat.")
    return Chats(count, len(wanted) - len(finished), list(_warnings(finished)))


def write_scores(results: Results, out: Path, trust_key: bool = False) -> None:
    if results.unstarted:
        raise UsageError(
            f"{counted(results.unstarted, 'planned episode')} never started, and the file would not show that its "
            "verdicts are provisional.\nThe same `offworld run` command resumes."
        )
    if not trust_key:
        refuse_guessable_keys(results.episodes)
    with exporting(out, ".csv") as draft:
        write_rows(publishable(results.episodes), draft)


def _warnings(rows: list[Row]) -> Iterator[str]:
    for (world, key), played in grouped(rows, lambda row: (row.world, row.key)).items():
        seeds = f"{world} ({seed_list({row.seed for row in played})})"
        if key == PUBLIC:
            yield f"these are the public seeds of {seeds}. A model trained on them cannot be tested on them."
        else:
            yield f"the chats reveal the private seeds of {seeds} to whoever reads them or trains on them."
        if any(row.options.get("split") == "all" for row in played):
            yield f"{world} was played with the rules reserved for testing. To train, play with --split train."
