"""Every feature on a small and a large input: `uv run python -m benchmarks.features [FEATURE ...]`.

Each is timed as a command, beside the release if that has it, and as a Python program. Both include their start-up.
"""

import shlex
import sys
from functools import partial
from subprocess import DEVNULL
from typing import NamedTuple

from benchmarks import wait_inputs, waits
from benchmarks.release import TODAY, cpu_seconds
from benchmarks.waits import Figure, Figures, Side


class Feature(NamedTuple):
    """`{size}` stands for each of the `sizes`, which may name one of `wait_inputs`, and `{out}` for a new path.

    `{castle}` and the like stand for the `-v1` worlds. A feature that `is_new` is not asked of the release.
    """

    command: str
    python: str | None
    sizes: tuple[str, str]
    is_new: bool = False


_RUNS = "few_episodes", "many_episodes"
_JOURNALS = "few_episodes", "long_match"
FEATURES = {
    "run": Feature(
        "run {castle} --player steward --seeds {size} --no-skill --jobs 1 --out {out}",
        "run('{castle}', 'steward', seeds='{size}', skill=False, jobs=1, out='{out}')",
        ("2711", "2711-2910"),
    ),
    "run_alien": Feature(
        "run {aliencode} --player literalist --seeds {size} --jobs 1 --out {out}",
        "run('{aliencode}', 'literalist', seeds='{size}', jobs=1, out='{out}')",
        ("2711", "2711-2715"),
    ),
    "dry_run": Feature(
        "run {castle} --player steward --seeds {size} --dry-run --out {out}",
        "estimate('{castle}', 'steward', seeds='{size}', out='{out}')",
        ("1", "1-50000"),
    ),
    "duel": Feature(
        "duel {castle} steward idle --turns {size} --no-skill --jobs 1 --out {out}",
        "duel('{castle}', 'steward', 'idle', turns={size}, skill=False, jobs=1, out='{out}')",
        ("10", "500"),
    ),
    "report": Feature("report {size}", "load('{size}').summaries", _RUNS),
    "json": Feature("report {size} --json", "load('{size}').to_json()", _RUNS),
    "csv": Feature("report {size} --csv {out}.csv", "load('{size}').write_csv('{out}.csv')", _RUNS),
    "html": Feature("report {size} --html {out}.html", "load('{size}').write_html('{out}.html')", _RUNS),
    "rank": Feature("rank {size}", "rank(offworld.load('{size}'))", _RUNS),
    "scores": Feature("export scores {size} --out {out}.csv", None, _RUNS),
    "replay": Feature("replay {size}", "replay('{size}')", ("few_episodes", "paper_trajectory")),
    "chats": Feature("export chats {size} --out {out}.jsonl", None, _JOURNALS),
    "tasks": Feature("export tasks {alienlogic} --seeds {size} --out {out}.jsonl", None, ("2711", "2711-2715")),
    "certify": Feature("certify {alienlogic} --seeds {size}", None, ("2711", "2711-2720")),
    "show": Feature(
        "show aliencode --seed 2711 --level {size}", "show('aliencode', 2711, level={size})", ("2", "4"), is_new=True
    ),
    "tournament": Feature(
        "tournament {castle} --player steward --player raider --seeds {size} --jobs 1 --out {out}",
        "tournament('{castle}', ['steward', 'raider'], seeds='{size}', jobs=1, out='{out}')",
        ("2711", "2711-2760"),
        is_new=True,
    ),
    "bench": Feature(
        "bench floor --max-rounds {size} --jobs 1 --out {out}",
        "bench('floor', max_rounds={size}, jobs=1, out='{out}')",
        ("1", "3"),
        is_new=True,
    ),
    "explain": Feature("explain {size}", "explain('{size}')", ("paper_trajectory", "long_match"), is_new=True),
    "messages": Feature("export messages {size} --out {out}.jsonl", None, _JOURNALS, is_new=True),
    "dealings": Feature("report {size} --dealings", "load('{size}').accounts", _JOURNALS, is_new=True),
    "regrade": Feature(
        "regrade {size} --out {out}", "regrade('{size}', '{out}')", ("few_episodes", "paper_trajectory"), is_new=True
    ),
}


def time_feature(name: str, side: Side) -> Figures:
    feature, figures = FEATURES[name], {}
    if feature.is_new and side.checkout is not TODAY:
        return figures
    worlds = {world: side.world(world) for world in ("castle", "aliencode", "alienlogic")}
    for size in feature.sizes:
        given = side.input(getattr(wait_inputs, size)) if hasattr(wait_inputs, size) else size
        words = [word.format(size=given, out=side.scratch / size, **worlds) for word in shlex.split(feature.command)]
        figures[Figure(f"{name}, {size}")] = side.seconds(*words)
        if feature.python and side.checkout is TODAY:
            call = feature.python.format(size=given, out=side.scratch / f"python-{size}", **worlds)
            program = side.checkout.python("-c", f"import offworld; offworld.{call}", stderr=DEVNULL)
            figures[Figure(f"{name}, {size}, in Python")] = cpu_seconds(program)
    return figures


def main() -> int:
    return waits.main({name: partial(time_feature, name) for name in FEATURES}, __doc__)


if __name__ == "__main__":
    sys.exit(main())
