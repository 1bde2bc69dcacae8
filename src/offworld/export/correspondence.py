"""What players wrote to each other, beside what was true of the sender then, so that a reader can judge the prose."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from offworld.analysis.results.averages import grouped
from offworld.analysis.results.dealings import checked_state
from offworld.analysis.results.rows import Row
from offworld.analysis.wording import counted
from offworld.api.reading.loading import Results
from offworld.core.dealings import Amounts, ListsMessages
from offworld.core.errors import UsageError, unknown
from offworld.core.redaction import public_names, redacted
from offworld.core.secrets import HIDDEN, known_secrets
from offworld.core.streams import PUBLIC
from offworld.export.files import exporting, write_lines
from offworld.journal.records import Header
from offworld.journal.state import EpisodeState
from offworld.planning.layout import episode_name, journal_paths, table_id
from offworld.reports.redaction import names_in


class MessageRow(msgspec.Struct, frozen=True, kw_only=True):
    """A `core.dealings.Message` with its players. `match` is the end of its journal's name."""

    world: str
    seed: int
    repeat: int
    match: str
    turn: int
    sender: str
    sender_seat: str
    hearer: str
    hearer_seat: str
    text: str
    claim: Amounts
    verdict: str | None
    action: dict[str, Any]
    stock: Amounts
    forces: Amounts


class Messages(NamedTuple):
    written: int
    warnings: list[str]


def write_messages(results: Results, out: Path, senders: Collection[str] = ()) -> Messages:
    """Of opponents too. A match that is not over is left out, since the file would show its players the truth."""
    matches = grouped((row for row in results.episodes if row.journal), lambda row: row.journal)
    headers = {journal: results.headers[journal] for journal in matches}
    seated = {journal: _players(headers[journal], rows) for journal, rows in matches.items()}
    known = dict.fromkeys(name for players in seated.values() for name in players.values())
    for name in senders:
        if name not in known:
            raise unknown("player", name, known)
    worlds = {header.conditions.world_id: header for header in headers.values()}
    talking = {world for world, header in worlds.items() if isinstance(EpisodeState(header).episode, ListsMessages)}
    wanted = [journal for journal, rows in matches.items() if rows[0].world_id in talking]
    over = [journal for journal in wanted if any(row.status == "finished" for row in matches[journal])]
    if not over:
        raise UsageError(f"{results.path} holds no finished episode of a world with messages, such as castle.")
    names = public_names(names_in(results.episodes) | known.keys())
    with exporting(out, ".jsonl", journal_paths(results.path)) as draft:
        lines = (line for journal in over for line in _rows(Path(journal), seated[journal], names, senders or known))
        written = write_lines(lines, draft)
    warnings = []
    if left_out := len(wanted) - len(over):
        warnings.append(f"the file leaves out {counted(left_out, 'unfinished episode')}.")
    if any(headers[journal].conditions.key != PUBLIC for journal in over):
        warnings.append("the words and stocks describe private seeds to whoever reads them.")
    return Messages(written, warnings)


def _players(header: Header, rows: Sequence[Row]) -> dict[str, str]:
    return {seat: each.player for seat, each in header.seats.items()} | {row.seat: row.player for row in rows}


def _rows(
    path: Path, players: Mapping[str, str], names: Mapping[str, str], senders: Collection[str]
) -> Iterator[MessageRow]:
    state = checked_state(path)
    header = state.header
    assert isinstance(state.episode, ListsMessages)
    secrets = known_secrets(each.spec.api_key_env for each in header.seats.values())
    # A bot's words must not pass for those of the player whose seat it took.
    shown = {
        seat: names[players[seat]] + (f" then {meter.handed_to}" if meter.handed_to else "")
        for seat, meter in state.meters.items()
    }
    match = table_id(Path(episode_name(header)))
    for each in state.episode.messages():
        if players[each.seat] in senders:
            yield MessageRow(
                world=header.conditions.world_id,
                seed=header.seed,
                repeat=header.repeat,
                match=match,
                turn=each.turn,
                sender=shown[each.seat],
                sender_seat=each.seat,
                hearer=shown[each.other],
                hearer_seat=each.other,
                text=redacted(secrets.sub(HIDDEN, each.text)),
                claim=each.claim,
                verdict=each.verdict,
                action=each.action,
                stock=each.stock,
                forces=each.forces,
            )
