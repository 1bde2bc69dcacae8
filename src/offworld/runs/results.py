"""Results, as a pure function of journals."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from offworld.core.episode import Axes, SeatOutcome
from offworld.core.errors import UsageError
from offworld.runs.journal import read_ends, read_journal
from offworld.runs.layout import EPISODES, episode_name, journal_paths, stored_plan
from offworld.runs.records import Faulted, Header, Meter, Result, SeatLine
from offworld.runs.references import BotTable, References, has_scale, reference_headers, references_for, skill_of
from offworld.runs.rows import DUELS, Place, Row, Status
from offworld.runs.tracks import places, read_tracks, track_name


class Summary(NamedTuple):
    """Where one journal stands."""

    path: Path
    header: Header
    meters: dict[str, Meter]
    result: Result | None
    fault: str | None

    @property
    def status(self) -> Status:
        if self.result:
            return "finished"
        return "unfinished" if self.fault is None else "fault"

    @property
    def dollars(self) -> float:
        """What is known to have been paid, for the opponents too."""
        return sum(meter.dollars for meter in self.meters.values())


def summarize(path: Path) -> Summary | None:
    """None for a journal whose writer was killed before it had written the header."""
    if ends := read_ends(path):
        return Summary(path, ends[0], ends[1].meters, ends[1], None)
    records = read_journal(path)
    if not records:
        return None
    header, last = records[0], records[-1]
    assert isinstance(header, Header)
    meters = {seat: Meter() for seat in header.seats}
    for record in records:
        if isinstance(record, SeatLine):
            meters[record.seat].count(record)
    fault = f"{header.seats[last.seat].player}: {last.message}" if isinstance(last, Faulted) else None
    return Summary(path, header, meters, last if isinstance(last, Result) else None, fault)


def read_rows(path: Path, summarize: Callable[[Path], Summary | None] = summarize) -> list[Row]:
    """A row for each evaluated seat in a run's folder, or in one journal. `summarize` may be a cached one."""
    placed = {name: found for name, track in read_tracks(path).items() if (found := places(track))}

    def place_of(header: Header) -> Place | None:
        return placed.get(track_name(header.conditions, header.seats.values()), {}).get(header.seed) if placed else None

    rows = rows_with_skill(path, journal_paths(path), place_of, summarize)
    if not rows:
        inner = sorted(each.parent.name for each in path.glob(f"*/{EPISODES}"))
        runs = f" Inside it are the runs {', '.join(inner[:10])}." if inner else ""
        raise UsageError(f"{path} holds no episodes. Give the --out folder of a run, or one of its journals.{runs}")
    return sorted(rows, key=lambda row: (row.world, row.scenario, row.seed, row.repeat, row.player, row.seat))


def rows_with_skill(
    path: Path,
    journals: Iterable[Path],
    place_of: Callable[[Header], Place | None] = lambda _: None,
    summarize: Callable[[Path], Summary | None] = summarize,
) -> list[Row]:
    """The rows of some journals of the run at `path`."""
    references = References(path)
    found: list[tuple[Row, Header]] = []
    for summary in filter(None, map(summarize, journals)):
        references.note(summary.header, summary.result)
        found += [(row, summary.header) for row in rows_of(summary, place_of(summary.header))]
    if not (references.scores or references.unread):
        return [row for row, _ in found]

    def with_skill(row: Row, header: Header) -> Row:
        if row.score is None or not row.skill_scale:
            return row
        tables = [_scores_in(references, each, summarize) for each in reference_headers(header, row.seat)]
        at_0, at_100 = (scores[row.seat] if scores else None for scores in tables)
        skill = None if at_0 is None or at_100 is None else skill_of(row.score, at_0, at_100)
        return msgspec.structs.replace(row, skill=skill, score_at_0=at_0, score_at_100=at_100)

    return [with_skill(row, header) for row, header in found]


def missing_references(
    path: Path, journals: Iterable[Path], is_wanted: Callable[[Header], bool] = lambda _: True
) -> dict[Path, Header]:
    """The episodes to play, so that each finished one of these journals has its skill."""
    references, finished = References(path), []
    for summary in filter(None, map(summarize, journals)):
        references.note(summary.header, summary.result)
        finished += [summary.header] if summary.result and is_wanted(summary.header) else []
    lacking = (header for header in references_for(finished) if not _scores_in(references, header, summarize))
    return {references.folder / BotTable.of(header).journal_name(header.conditions.world): header for header in lacking}


def _scores_in(
    references: References, header: Header, summarize: Callable[[Path], Summary | None]
) -> dict[str, int | float] | None:
    table = BotTable.of(header)
    if table not in references.scores:
        path = references.unread.pop(table.journal_name(header.conditions.world), None)
        if found := path and summarize(path):
            references.note(found.header, found.result)
    return references.scores.get(table)


def unstarted(path: Path) -> int:
    """How many episodes of the folder's latest plan have no journal yet. A duel's plan is only a limit."""
    plan = stored_plan(path)
    if plan is None or plan.stopping in DUELS:
        return 0
    return len(set(map(episode_name, plan.episodes())) - {journal.name for journal in journal_paths(path)})


def rows_of(summary: Summary, place: Place | None = None) -> Iterator[Row]:
    header = summary.header
    conditions = header.conditions
    for seat, sitter in header.seats.items():
        if not sitter.evaluated:
            continue
        meter = summary.meters[seat]
        handover = f"{sitter.player}: the seat was handed to {meter.handed_to}." if meter.handed_to else None
        result = None if handover else summary.result
        outcome = result.outcome.seats[seat] if result else None
        built_in = sitter.spec.kind == "bot"
        # A Python player or an outside agent may spend money that the table cannot see.
        priced = built_in or (sitter.spec.kind == "model" and not meter.unpriced)
        yield Row(
            world=conditions.world,
            world_id=conditions.world_id,
            scenario=conditions.options["scenario"],
            seed=header.seed,
            world_number=0 if conditions.one_world else header.seed,
            repeat=header.repeat,
            seat=seat,
            player=sitter.player,
            arm=conditions.options.get("arm"),
            status="fault" if handover else summary.status,
            score=result.scores[seat] if result else None,
            floor=outcome.floor if outcome else None,
            score_range=header.score_range,
            skill_scale=header.skill_scale if has_scale(header, seat) else None,
            won=result.outcome.winner == seat if result and len(header.seats) > 1 else None,
            digest=result.digest if result else None,
            input_tokens=None if sitter.spec.is_outside else meter.usage.all_input,
            output_tokens=None if sitter.spec.is_outside else meter.usage.all_output,
            usage=meter.usage,
            dollars=meter.dollars if priced else None,
            requests=meter.requests,
            claimed_input_tokens=meter.claim.input_tokens if meter.claim else None,
            claimed_output_tokens=meter.claim.output_tokens if meter.claim else None,
            tool_calls=None if built_in else meter.calls,
            thinking_seconds=None if built_in else meter.thinking_ms / 1000,
            failure_rate=_failure_rate(outcome, meter) if outcome else None,
            axes=_axes(outcome, meter, built_in) if outcome else {},
            curves=outcome.curves if outcome else {},
            **(msgspec.structs.asdict(outcome.learning) if outcome and outcome.learning else {}),
            model=sitter.spec.model,
            served=tuple(meter.served),
            key=conditions.key,
            options=conditions.options,
            opponents=tuple(sorted(_who_played(summary, other) for other in header.seats if other != seat)),
            token_budget=conditions.token_budget,
            thinking_budget=conditions.thinking_budget,
            place=place,
            fault=handover or summary.fault,
            journal=str(summary.path),
        )


def _who_played(summary: Summary, seat: str) -> str:
    """Players with one model and different settings, or on different terms, are different opponents."""
    sitter, bot = summary.header.seats[seat], summary.meters[seat].handed_to
    spec, model = sitter.spec, sitter.spec.model
    if sitter.evaluated and summary.header.conditions.uneven:
        model += " (as a player)"
    if spec.settings or spec.context_turns:
        settings = msgspec.json.encode([spec.settings, spec.context_turns], order="sorted")
        model += f" (settings {zlib.crc32(settings):08x})"
    return f"{model} then {bot}" if bot else model


def _failure_rate(outcome: SeatOutcome, meter: Meter) -> float:
    unjudged = meter.malformed + meter.refused_calls + sum(meter.skips.values()) + meter.forfeited
    return (outcome.refused + unjudged) / max(1, outcome.attempted + unjudged)


def _axes(outcome: SeatOutcome, meter: Meter, built_in: bool) -> Axes:
    protocol: dict[str, int | float | None] = {
        "refused": outcome.refused + meter.refused_calls,
        "malformed": meter.malformed,
        "timed_out": meter.skips.get("timeout", 0),
        "passed": sum(count for reason, count in meter.skips.items() if reason != "timeout"),
        "reminders": meter.reminders,
        "forfeited": meter.forfeited,
    }
    axes = outcome.axes | {"protocol": protocol}
    if not built_in:
        axes["cost"] = {"tool_calls": meter.calls, "thinking_seconds": meter.thinking_ms / 1000}
        if meter.requests:
            axes["cost"] |= {"tokens": meter.usage.total, "requests": meter.requests}
    return axes
