"""Results, as a pure function of journals."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from offworld.analysis.results.conditions import REGRADE
from offworld.analysis.results.naming import told_apart
from offworld.analysis.results.rows import Row
from offworld.core.collection import without_collection
from offworld.core.episode import Axes, Failures, SeatOutcome
from offworld.core.errors import JournalError, UsageError
from offworld.journal.records import FIRST_GRADER, Header, Meter
from offworld.planning.inventory import Summarize, Summary, summarize, take_inventory
from offworld.planning.layout import EPISODES, episode_name, journal_paths, run_folder, stored_plan
from offworld.planning.plan import DUELS, Plan
from offworld.planning.references import BotTable, References, has_scale, reference_headers, references_for, skill_of
from offworld.planning.seed_history import Place, count_episodes, lineup_of, places_unless_fixed, read_histories
from offworld.planning.setups import fingerprint


class Run(NamedTuple):
    """What a folder holds. `headers` are by journal, and `notes` name each file that does not count, and why.

    `unstarted` counts the episodes of the latest plan that have no journal. A duel's plan is only a limit.
    """

    rows: list[Row]
    headers: dict[str, Header]
    plan: Plan | None
    unstarted: int
    notes: list[str]


@without_collection()
def read_run(path: Path, summarize: Summarize = summarize) -> Run:
    """A row for each evaluated seat in a run's folder, or in one journal. `summarize` may be a cached one."""
    folder, is_whole = run_folder(path), not path.is_file()
    inventory = take_inventory(journal_paths(path), summarize)
    summaries, notes = inventory.summaries, inventory.notes
    if not summaries:
        inner = sorted(each.parent.name for each in path.glob(f"*/{EPISODES}"))
        runs = f" Inside it are the runs {', '.join(inner[:10])}." if inner else ""
        advice = f"{path} holds no episodes. Give the --out folder of a run, or one of its journals.{runs}"
        raise UsageError("\n".join([*notes, advice]))
    plan = stored_plan(folder, notes) if is_whole else None
    placed = _places(folder, inventory.episodes.values(), notes) if is_whole else {}

    def place_of(header: Header) -> Place | None:
        return placed.get(lineup_of(header), {}).get(header.seed) if placed else None

    rows, renamed = told_apart(rows_with_skill(path, summaries, place_of, summarize))
    rows = _with_graders(rows, notes)
    planned = set(map(episode_name, plan.episodes())) if plan and plan.stopping not in DUELS else set()
    return Run(
        sorted(rows, key=lambda row: (row.world, row.scenario, row.seed, row.repeat, row.player, row.seat)),
        {str(summary.path): summary.header for summary in summaries},
        plan,
        len(planned - inventory.episodes.keys()),
        notes + renamed,
    )


def _with_graders(rows: list[Row], notes: list[str]) -> list[Row]:
    """An episode with no score belongs with the latest that have one, so that a verdict still allows for it."""
    graders: defaultdict[str, set[int]] = defaultdict(set)
    for row in rows:
        if row.answer_sets:
            graders[row.world_id].add(row.grader or FIRST_GRADER)
    notes += [
        f"Two graders marked {world}, and their scores are kept apart. {REGRADE}"
        for world in graders
        if len(graders[world]) > 1
    ]
    latest = {world: max(own) for world, own in graders.items() if max(own) > FIRST_GRADER}
    return [
        row if row.score is not None else msgspec.structs.replace(row, grader=latest.get(row.world_id)) for row in rows
    ]


def _places(folder: Path, episodes: Collection[list[Summary]], notes: list[str]) -> dict[bytes, dict[int, Place]]:
    begun = count_episodes(first.header for first, *_ in episodes)
    finished = count_episodes(files[0].header for files in episodes if all(each.result for each in files))
    histories = read_histories(folder, notes)
    placed = {name: places_unless_fixed(histories.get(name), begun[name], finished[name]) for name in begun}
    return {name: found for name, found in placed.items() if found}


def rows_with_skill(
    path: Path,
    summaries: Iterable[Summary],
    place_of: Callable[[Header], Place | None] = lambda _: None,
    summarize: Summarize = summarize,
) -> list[Row]:
    """The rows of some journals of the run at `path`."""
    references = References(path)
    found: list[tuple[Row, Header]] = []
    for summary in summaries:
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
    path: Path, summaries: Iterable[Summary], is_wanted: Callable[[Header], bool] = lambda _: True
) -> dict[Path, Header]:
    """The episodes to play, so that each finished one of these journals has its skill."""
    held = list(summaries)
    return lacking_references(path, held, (each.header for each in held if each.result and is_wanted(each.header)))


def lacking_references(path: Path, held: Iterable[Summary], episodes: Iterable[Header]) -> dict[Path, Header]:
    """The references of these episodes that are neither among those `held` nor in the run's `references` folder."""
    references = References(path)
    for summary in held:
        references.note(summary.header, summary.result)
    lacking = (header for header in references_for(episodes) if not _scores_in(references, header, summarize))
    return {references.folder / BotTable.of(header).journal_name(header.conditions.world): header for header in lacking}


def _scores_in(references: References, header: Header, summarize: Summarize) -> dict[str, int | float] | None:
    table = BotTable.of(header)
    if table not in references.scores:
        path = references.unread.pop(table.journal_name(header.conditions.world), None)
        # One that cannot be read counts as missing, and is played again.
        with suppress(JournalError):
            if found := path and summarize(path):
                references.note(found.header, found.result)
    return references.scores.get(table)


def rows_of(summary: Summary, place: Place | None = None) -> Iterator[Row]:
    header = summary.header
    conditions = header.conditions
    for seat, assignment in header.seats.items():
        if not assignment.evaluated:
            continue
        meter = summary.meters[seat]
        handover = f"{assignment.player}: the seat was handed to {meter.handed_to}." if meter.handed_to else None
        result = None if handover else summary.result
        outcome = result.outcome.seats[seat] if result else None
        has_exam_score = bool(outcome and outcome.learning and outcome.learning.answer_sets)
        kind = assignment.kind
        counted = not kind.is_outside and not meter.guessed
        priced = kind.is_priced and not meter.unpriced and not meter.guessed
        yield Row(
            world=conditions.world,
            world_id=conditions.world_id,
            scenario=conditions.options["scenario"],
            seed=header.seed,
            world_number=0 if conditions.one_world else header.seed,
            repeat=header.repeat,
            seat=seat,
            player=assignment.player,
            arm=conditions.options.get("arm"),
            level=conditions.options.get("level"),
            status="fault" if handover else summary.status,
            score=result.scores[seat] if result else None,
            floor=outcome.floor if outcome else None,
            score_range=header.score_range,
            skill_scale=header.skill_scale if has_scale(header, seat) else None,
            won=result.outcome.winner == seat if result and len(header.seats) > 1 else None,
            digest=result.digest if result else None,
            input_tokens=meter.usage.all_input if counted else None,
            output_tokens=meter.usage.all_output if counted else None,
            usage=meter.usage,
            dollars=meter.dollars if priced else None,
            requests=meter.requests,
            claimed_input_tokens=meter.claim.input_tokens if meter.claim else None,
            claimed_output_tokens=meter.claim.output_tokens if meter.claim else None,
            tool_calls=None if kind.is_built_in else meter.calls,
            thinking_seconds=None if kind.is_built_in else meter.thinking_ms / 1000,
            failure_rate=_failure_rate(outcome, meter) if outcome else None,
            axes=_axes(outcome, meter, kind.is_built_in) if outcome else {},
            curves=outcome.curves if outcome else {},
            **(msgspec.structs.asdict(outcome.learning) if outcome and outcome.learning else {}),
            model=assignment.spec.model,
            setup=fingerprint(assignment, header),
            served=tuple(meter.served),
            key=conditions.key,
            options=conditions.options,
            opponents=tuple(sorted(_who_played(summary, other) for other in header.seats if other != seat)),
            token_budget=conditions.token_budget,
            thinking_budget=conditions.thinking_budget,
            grader=result.grader if result and has_exam_score and result.grader > FIRST_GRADER else None,
            place=place,
            fault=handover or summary.fault,
            journal=str(summary.path),
        )


def _who_played(summary: Summary, seat: str) -> str:
    """Players with one model and different settings, or on different terms, are different opponents."""
    assignment, bot = summary.header.seats[seat], summary.meters[seat].handed_to
    spec, model = assignment.spec, assignment.spec.model
    if assignment.evaluated and summary.header.conditions.uneven:
        model += " (as a player)"
    if spec.settings or spec.context_turns or spec.system_prompt:
        prompt = [spec.system_prompt] if spec.system_prompt else []
        settings = msgspec.json.encode([spec.settings, spec.context_turns, *prompt], order="sorted")
        model += f" (settings {zlib.crc32(settings):08x})"
    return f"{model} then {bot}" if bot else model


def _failure_rate(outcome: SeatOutcome, meter: Meter) -> float:
    judged = outcome.failures or Failures(outcome.attempted, outcome.refused)
    slips = meter.malformed + meter.refused_calls + sum(meter.skips.values()) + meter.forfeited - (meter.unscored or 0)
    return (judged.failed + slips) / max(1, judged.attempted + slips)


def _axes(outcome: SeatOutcome, meter: Meter, built_in: bool) -> Axes:
    protocol: dict[str, int | float | None] = {
        "refused": (outcome.failures.failed if outcome.failures else outcome.refused) + meter.refused_calls,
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
            axes["cost"] |= {"tokens": None if meter.guessed else meter.usage.total, "requests": meter.requests}
    return axes
