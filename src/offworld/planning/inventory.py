"""The episodes that a folder holds, each once, whatever else has been copied into it or has happened to its files."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from offworld.core.errors import JournalError, UsageError
from offworld.journal.file import Damaged, NoJournal, read_ends, read_journal
from offworld.journal.records import Faulted, Header, Meter, Record, Result, SeatLine, Status
from offworld.planning.layout import episode_name, has_journal_name, journal_paths
from offworld.planning.setups import setups_of

_NOTES_OF_A_KIND = 5


class Summary(NamedTuple):
    """Where one journal stands. If it has `damage`, the meters count the lines before that.

    The result's outcome has only the evaluated seats, since the opponents' would be most of a large run's memory.
    """

    path: Path
    header: Header
    meters: dict[str, Meter]
    result: Result | None
    fault: str | None
    damage: str | None = None

    @property
    def status(self) -> Status:
        if self.result:
            return "finished"
        return "unfinished" if self.fault is None else "fault"

    @property
    def dollars(self) -> float:
        """What is known to have been paid, for the opponents too."""
        return sum(meter.dollars for meter in self.meters.values())


Summarize = Callable[[Path], Summary | None]


class Inventory(NamedTuple):
    """`episodes` are by the name that a plan gives them. A name has several if different players bore one name.

    `second_plays` are of episodes that are counted from another file: they give no score, but they were paid for.
    `unreadable` has the reason for each file that may be a journal, but does not say of which episode.
    """

    episodes: dict[str, list[Summary]]
    second_plays: list[Summary]
    unreadable: dict[Path, str]
    notes: list[str]

    @property
    def summaries(self) -> list[Summary]:
        return [summary for summaries in self.episodes.values() for summary in summaries]

    @property
    def spent(self) -> float:
        return sum(summary.dollars for summary in (*self.summaries, *self.second_plays))


def summarize(path: Path) -> Summary | None:
    """None for a journal whose writer was killed before it had written the header."""
    if ends := read_ends(path):
        return Summary(path, ends[0], ends[1].meters, _evaluated(*ends), None)
    try:
        records, damage = read_journal(path), None
    except Damaged as error:
        if not error.sound:
            raise
        records, damage = error.sound, error
    if not records:
        return None
    header, last = records[0], records[-1]
    assert isinstance(header, Header)
    meters = {seat: Meter() for seat in header.seats}
    for record in records:
        if isinstance(record, SeatLine):
            meters[record.seat].count(record)
    if damage:
        return Summary(path, header, meters, None, f"The journal is damaged at {damage.place}.", str(damage))
    fault = f"{header.seats[last.seat].player}: {last.message}" if isinstance(last, Faulted) else None
    return Summary(path, header, meters, _evaluated(header, last) if isinstance(last, Result) else None, fault)


def _evaluated(header: Header, result: Result) -> Result:
    for seat, assignment in header.seats.items():
        if not assignment.evaluated:
            result.outcome.seats.pop(seat, None)
    return result


def take_inventory(journals: Iterable[Path], summarize: Summarize = summarize) -> Inventory:
    """It changes no file. `summarize` may be a cached one."""
    found: defaultdict[str, list[Summary]] = defaultdict(list)
    unreadable: dict[Path, str] = {}
    strays, empty = [], []
    for path in journals:
        try:
            if summary := summarize(path):
                found[episode_name(summary.header)].append(summary)
            elif has_journal_name(path):
                empty.append(f"{path} is empty, so its episode counts as not started.")
        except JournalError as error:
            if isinstance(error, NoJournal) and not has_journal_name(path):
                strays.append(f"{path} is no journal, and is ignored.")
            else:
                unreadable[path] = str(error)
    copies, repeated, second_plays = [], [], []
    for name in [name for name, files in found.items() if len(files) > 1]:
        kept: list[Summary] = []
        for summary in sorted(found[name], key=lambda each: _preference(each, name)):
            original = next((each for each in kept if _same_players(each, summary)), None)
            if original is None:
                kept.append(summary)
            elif _is_copy(summary, original):
                copies.append(f"{summary.path} is a copy of {original.path.name}, and counts once.")
            else:
                second_plays.append(summary)
                repeated.append(f"{summary.path} is another play of the episode in {original.path.name}, which counts.")
        found[name] = kept
    damaged = [f"{each.damage} It has no score." for files in found.values() for each in files if each.damage]
    damaged += [f"{reason} It is left out." for reason in unreadable.values()]
    notes = [note for kind in (damaged, empty, repeated, copies, strays) for note in first_few(kind)]
    return Inventory(dict(found), second_plays, unreadable, notes)


def without_strays(journals: Iterable[Path]) -> list[Path]:
    """Those that are journals, or are named as journals are, whatever state they are in."""

    def is_journal(path: Path) -> bool:
        try:
            return bool(summarize(path))
        except JournalError as error:
            return not isinstance(error, NoJournal)

    return [path for path in journals if has_journal_name(path) or is_journal(path)]


def journals_at(path: Path) -> list[Path]:
    """Raises `UsageError` if there is none."""
    if not (journals := without_strays(journal_paths(path))):
        raise UsageError(f"{path} holds no episodes. Give the --out folder of a run, or one of its journals.")
    return journals


def first_few(notes: list[str]) -> list[str]:
    more = len(notes) - _NOTES_OF_A_KIND
    return notes[:_NOTES_OF_A_KIND] + ([f"The same goes for {more:,} more."] if more > 0 else [])


def _preference(summary: Summary, name: str) -> tuple[object, ...]:
    """The one that has got furthest, and of finished ones the one with the plan's own name. Scores have no say."""
    progress = 0 if summary.result else len(_sound_lines(summary.path))
    return bool(summary.damage), not summary.result, -progress, summary.path.name != name, summary.path


def _same_players(one: Summary, other: Summary) -> bool:
    served = ((set(meter.served), set(other.meters[seat].served)) for seat, meter in one.meters.items())
    return setups_of(one.header) == setups_of(other.header) and all(a <= b or b <= a for a, b in served)


def _is_copy(summary: Summary, original: Summary) -> bool:
    """Whether it holds nothing that the original lacks."""
    if summary.result:
        return summary.result == original.result
    earlier, later = map(_sound_lines, (summary.path, original.path))
    return earlier == later[: len(earlier)]


def _sound_lines(path: Path) -> list[Record]:
    try:
        return read_journal(path)
    except Damaged as error:
        return error.sound
