"""The experiment files that play a folder's episodes again.

They come from the journals' headers, since a folder's `plan.json` holds only the latest of its plans.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
import tomli_w

from offworld.analysis.results.rows import hides_rules
from offworld.analysis.wording import counted
from offworld.core.keys import VARIABLE
from offworld.core.redaction import ELIDED, redacted_settings
from offworld.core.secrets import HIDDEN
from offworld.core.streams import PUBLIC
from offworld.journal.records import Header
from offworld.planning.plan import Plan
from offworld.players.spec import PlayerSpec
from offworld.reports.html.entries import Entries, entries_of, given_name, tournament_entries

OUT = "runs/again"


class ExperimentFile(NamedTuple):
    """`notes` say what it takes beside the file, and where it is not exact."""

    name: str
    text: str
    notes: list[str]
    command: str = "run"


def experiment_files(
    headers: Iterable[Header], names: Mapping[str, str], entries: Entries | None = None
) -> list[ExperimentFile]:
    """In the order in which to run them. `names` gives the name to show for each of `given_names(headers)`.

    A run has one key, and replayed probes have to exist before they are planned, so either takes a file of its own.
    """
    groups = defaultdict(list)
    for header in headers:
        groups[header.replayed is not None, header.conditions.key].append(header)
    private = {
        each.spec.system_prompt
        for own in groups.values()
        for header in own
        if hides_rules(header.conditions.key, header.conditions.options.get("arm"))
        for each in header.seats.values()
        if each.spec.system_prompt
    }
    keys = sorted({key for _, key in groups})
    return [
        _file(
            "again.toml" if len(groups) == 1 else f"again-{number}.toml",
            OUT if len(keys) == 1 else f"{OUT}-{keys.index(key) + 1}",
            own,
            names,
            private,
            entries or entries_of(own, names),
        )
        for number, ((_, key), own) in enumerate(sorted(groups.items()), 1)
    ]


def tournament_files(plan: Plan, names: Mapping[str, str]) -> list[ExperimentFile]:
    files = experiment_files(plan.episodes(), names, tournament_entries(plan, names))
    return [file._replace(command=f"tournament --table-size {len(plan.series[0].seat_names)}") for file in files]


def given_names(headers: Iterable[Header]) -> set[str]:
    return {given_name(assignment)[0] for header in headers for assignment in header.seats.values()}


def _file(
    name: str, out: str, headers: Sequence[Header], names: Mapping[str, str], private: set[str], entries: Entries
) -> ExperimentFile:
    """The `private` prompts may tell the rules of a private seed. A file that the reader lacks stands for each."""
    specs: dict[str, list[PlayerSpec]] = defaultdict(list)
    for assignment in (assignment for header in headers for assignment in header.seats.values()):
        if assignment.spec not in (known := specs[names[given_name(assignment)[0]]]):
            known.append(assignment.spec)
    players = {player: msgspec.to_builtins(own[0]) for player, own in sorted(specs.items())}
    withheld = [player for player in players if specs[player][0].system_prompt in private]
    for number, player in enumerate(withheld, 1):
        players[player]["system_prompt"] = {"file": f"prompt-{number}.txt"}
    shown = {player: _without_nulls(redacted_settings(spec)) for player, spec in players.items()}
    replays = {"from": out} if headers[0].replayed is not None else {}
    parts = [
        tomli_w.dumps({"out": out}),
        *(tomli_w.dumps({"players": {player: spec}}) for player, spec in shown.items() if spec != {"model": player}),
        *(f"[[runs]]\n{''.join(map(_line, (table | replays).items()))}" for table in entries.tables),
    ]
    notes = list(_notes(headers, entries.episodes, out))
    if withheld:
        notes.append(
            f"Get the system prompts of {', '.join(withheld)} from whoever sent this page, and save them as the files "
            "named here. They are withheld, since they may describe a private seed."
        )
    if changed := [player for player in players if shown[player] != players[player]]:
        notes.append(
            f"Complete {', '.join(changed)} first: folders are shown as {ELIDED}, what looks like a secret as "
            f"{HIDDEN}, and TOML cannot hold a null setting."
        )
    if ambiguous := [player for player, own in specs.items() if len(own) > 1]:
        notes.append(f"The journals define {', '.join(ambiguous)} in more than one way. This file has the first.")
    return ExperimentFile(name, "\n".join(parts), notes)


def _notes(headers: Sequence[Header], planned: int, out: str) -> Iterator[str]:
    versions = sorted({header.conditions.world_id for header in headers})
    yield f"It plans {counted(planned, 'episode')} of {', '.join(versions)}."
    if planned > len(headers):
        yield f"{planned - len(headers):,} of them complete a rotation or repeats that these results hold only in part."
    if (key := headers[0].conditions.key) != PUBLIC:
        yield f"These seeds are private. Set {VARIABLE} to the key whose fingerprint is {key}."
    if headers[0].replayed is not None:
        yield f"It replays the probes of explore trajectories, which must be in {out} first."


def _line(item: tuple[str, Any]) -> str:
    """tomli_w gives every name of a list a line of its own."""
    key, value = item
    if isinstance(value, tuple):
        quoted = (tomli_w.dumps({"name": name}).partition("=")[2].strip() for name in value)
        return f"{key} = [{', '.join(quoted)}]\n"
    return tomli_w.dumps({key: value})


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(inner) for key, inner in value.items() if inner is not None}
    return [_without_nulls(inner) for inner in value if inner is not None] if isinstance(value, list) else value
