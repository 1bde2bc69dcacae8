"""Makes rows of a CSV file's scores. A file that `report --csv` wrote also gives their conditions."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, cast, get_args
from unicodedata import normalize

import msgspec

from offworld.analysis.results.rows import Row
from offworld.analysis.sheets.grid import Line, read_grid
from offworld.analysis.sheets.numbers import read_numbers, read_whole
from offworld.core.episode import ScoreRange
from offworld.core.errors import unknown
from offworld.core.seat import Usage
from offworld.core.streams import PUBLIC
from offworld.journal.records import Status
from offworld.planning.plan import Stopping
from offworld.planning.seed_history import Place

RANGE_COLUMNS = ("score_min", "score_max")
UNNAMED_WORLD = "the given scores"

_NAMING = ("player", "world", "seat")
_NUMBERS = ("score", "floor", "dollars", *RANGE_COLUMNS)
# Another tool may mean something else by `status` or `key`, so those count only beside these.
_OWN_COLUMNS = {"world_id", "world_number", "journal"}
_OWN_NUMBERS = ("thinking_budget", "failure_rate", "skill", "score_at_0", "score_at_100")
# The apostrophe that keeps our own text from running as a formula.
_GUARD = re.compile(r"""(^|;)'(?=[\s"]*[=+\-@])""")
_TOTAL = re.compile(r"(.* )?(sub)?totals?:?|(sum|average|avg|mean|median|overall):?", re.IGNORECASE)


def read_sheet(path: Path) -> list[Row]:
    """With no `player` column the file is one player's, named after it. A row with an empty score is unfinished."""
    delimiter, lines = read_grid(path)
    own = lines[0].cells.keys() >= _OWN_COLUMNS
    if not own:
        _refuse_totals(lines)
        _refuse_near_names(lines)
        _refuse_players_by_another_name(lines)
    columns = {name: read_numbers(lines, name, delimiter) for name in (*_NUMBERS, *(_OWN_NUMBERS if own else ()))}
    seen: dict[tuple[object, ...], list[Line]] = {}
    rows = []
    for index, line in enumerate(lines):
        numbers = {name: values[index] for name, values in columns.items()}
        fields = _common_fields(line, numbers)
        identity = tuple(fields[name] for name in (*_NAMING, "seed", "repeat"))
        earlier = seen.setdefault((*identity, line.cells["journal"]) if own else identity, [])
        if earlier and "repeat" in line.cells:
            raise line.error(f"it is the same episode as row {earlier[0].number}. Remove one, or correct its repeat.")
        # With no `repeat` column, a seed that comes again is its next repeat.
        if earlier and (column := _telling_apart(earlier[0], line)):
            raise line.error(
                f"it has the seed of row {earlier[0].number} and another {column}. Rename that column to player or "
                "world, or add a repeat column if the rows are repeats."
            )
        fields["repeat"] += len(earlier)
        earlier.append(line)
        rows.append(Row(**fields | (_own_fields(line, numbers) if own else {})))
    return rows


def _refuse_totals(lines: Sequence[Line]) -> None:
    """A spreadsheet sums the seeds too, so its row of totals can pass for an episode. A real player has more seeds."""
    for column in _NAMING:
        totals = [line for line in lines if _TOTAL.fullmatch(_text(line, column))]
        for line in {_text(line, column): line for line in totals}.values():
            name, seed = line.cells[column], line.cells["seed"]
            if all(other.cells["seed"] == seed for other in totals if other.cells[column] == name):
                raise line.error(f"{name!r} looks like a row of totals. Remove the row, or rename that {column}.")


def _refuse_near_names(lines: Sequence[Line]) -> None:
    """A slip in typing a name would quietly take its row out of the comparison."""
    for column in _NAMING:
        spellings: dict[str, Line] = {}
        for line in lines:
            name = _text(line, column)
            plain = "".join(filter(str.isprintable, normalize("NFKC", name))).casefold().rstrip(".")
            first = spellings.setdefault(plain, line)
            if (earlier := _text(first, column)) != name:
                raise line.error(
                    f"the {column} {name!r} is nearly {earlier!r} of row {first.number}. Spell them alike."
                )


def _refuse_players_by_another_name(lines: Sequence[Line]) -> None:
    for column in () if "player" in lines[0].cells else ("model", "agent", "system"):
        for line in lines:
            if line.cells.get(column) != lines[0].cells.get(column):
                raise line.error(f"the {column} changes, and there is no player column. Rename {column} to player.")


def _telling_apart(first: Line, second: Line) -> str | None:
    """A column of words that is not read, and in which two rows differ. They may be no repeats at all."""
    unread = (name for name in first.cells if name and name not in (*_NAMING, *_NUMBERS, "seed"))
    differing = (name for name in unread if _text(first, name) != _text(second, name))
    return next((name for name in differing if all(line.cells[name][:1].isalpha() for line in (first, second))), None)


def _common_fields(line: Line, numbers: dict[str, float | None]) -> dict[str, Any]:
    for name in _NAMING:
        if line.cells.get(name) == "":
            raise line.error(f"the {name} is empty. Fill it in on every row, or remove the column.")
    seed = read_whole(line, "seed")
    player, world = _text(line, "player") or line.path.stem, _text(line, "world") or UNNAMED_WORLD
    unknown_fields = "arm won digest input_tokens output_tokens tool_calls thinking_seconds failure_rate fault"
    return dict.fromkeys([*unknown_fields.split(), "token_budget", "thinking_budget"]) | {
        "world": world,
        "world_id": world,
        "scenario": "",
        "seed": seed,
        "world_number": seed,
        "repeat": read_whole(line, "repeat") if "repeat" in line.cells else 1,
        "seat": _text(line, "seat"),
        "player": player,
        "model": player,
        "status": "unfinished" if numbers["score"] is None else "finished",
        "score": numbers["score"],
        "floor": numbers["floor"],
        "score_range": _score_range(line, numbers),
        "dollars": numbers["dollars"],
        "usage": Usage(),
        "requests": 0,
        "axes": {},
        "served": (),
        "key": PUBLIC,
        "options": {},
        "opponents": (),
        "journal": "",
    }


def _own_fields(line: Line, numbers: dict[str, float | None]) -> dict[str, Any]:
    status = _choice(line, "status", get_args(Status))
    if (status == "finished") != (numbers["score"] is not None):
        raise line.error(f"the status is {status}, and an episode has a score if and only if it is finished.")
    counts = ("world_number", "token_budget", "input_tokens", "output_tokens", "requests", "level", "grader")
    options = (name for name, cell in line.cells.items() if name.startswith("options.") and cell)
    return {
        **{name: _text(line, name) for name in ("world_id", "scenario", "model", "key", "journal")},
        **{name: _text(line, name) or None for name in ("arm", "fault")},
        **{name: read_whole(line, name) for name in counts if line.cells.get(name)},
        **{name: numbers[name] for name in _OWN_NUMBERS},
        "setup": _text(line, "setup"),
        "status": status,
        "opponents": tuple(_text(line, "opponents").split()),
        "options": {name.removeprefix("options."): _option(_text(line, name)) for name in options},
        "place": _place(line) if line.cells.get("place.stopping") else None,
    }


def _score_range(line: Line, numbers: dict[str, float | None]) -> ScoreRange | None:
    low, high = (numbers[name] for name in RANGE_COLUMNS)
    if low is None and high is None:
        return None
    if low is None or high is None or low >= high:
        raise line.error("score_min and score_max go together, and the first is the lower.")
    return low, high


def _place(line: Line) -> Place:
    if not line.cells.keys() >= {"place.index", "place.episodes"}:
        raise line.error("place.stopping needs the columns place.index and place.episodes. Put them back.")
    stopping = cast(Stopping, _choice(line, "place.stopping", get_args(Stopping)))
    return Place(stopping, read_whole(line, "place.index"), read_whole(line, "place.episodes"))


def _choice(line: Line, column: str, valid: tuple[str, ...]) -> str:
    if (text := _text(line, column)) not in valid:
        raise line.error(str(unknown(column, text, valid)))
    return text


def _option(text: str) -> object:
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(text, type=int)
    return text


def _text(line: Line, column: str) -> str:
    """Two spellings of one accented letter look alike, so they are made alike."""
    return _GUARD.sub(r"\1", normalize("NFC", line.cells.get(column, "")))
