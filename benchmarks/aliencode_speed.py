"""How quickly AlienCode runs programs, loops, stops runaways, and makes certified worlds.

Usage: uv run python -m benchmarks.aliencode_speed [--cases DIR] [--worlds N]

DIR holds aliencode.jsonl, with a `program` on each line and its output under `manual` and `demo` (null for an error).
"""

import argparse
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean

from offworld.core.streams import Key
from offworld.worlds.aliencode import VERSIONS, run
from offworld.worlds.aliencode.probes import EXAMPLES, FIXED_PROBES

V1 = VERSIONS[0].subject

RULES = ("manual", "demo")
LOOPS = {
    "SWEEP": "SET total AS 0\nSWEEP i IN EXTENT(100000):\n    SET total AS SHATTER(total, i)\nEMIT(total)",
    "WHILE": "SET i, total AS 0, 0\nWHILE UNDER(i, 100000):\n    SET total AS SHATTER(total, i)\n"
    "    SET i AS SHATTER(i, 1)\nEMIT(total)",
}
RUNAWAYS = {
    "endless loop": "WHILE YES:\n    SET x AS 1",
    "endless calls": "CRAFT f(a):\n    DELIVER STRAND(a)\nWHILE YES:\n    FUSE(f(2.5))",
    "deep recursion": "CRAFT f(n):\n    DELIVER f(n)\nf(1)",
    "power tower": "EMIT(COIL(9, COIL(9, 9)))",
    "doubling list": "SET a AS STRAND(1)\nWHILE YES:\n    SET a AS SHATTER(a, a)",
    "10,000 brackets": "EMIT(" + "STRAND(" * 5000 + "(" * 5000,
    "10 MB source": "EMIT(1)\n" * 1_250_000,
    "Python": "import os\nprint(1 + 2)",
}


def seconds_for(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def best_of_five(work: Callable[[], object]) -> float:
    return min(seconds_for(work) for _ in range(5))


def disagreements(cases: list[dict[str, str]]) -> int:
    wrong = 0
    for case in cases:
        for rules in RULES:
            outcome = run(case["program"], rules)
            if (None if outcome.error else outcome.output) != case[rules]:
                wrong += 1
                print(f"{case['id']} under {rules}: {outcome}, not {case[rules]!r}")
    print(f"{len(RULES) * len(cases) - wrong} of {len(RULES) * len(cases)} outputs agree")
    return wrong


def time_worlds(count: int) -> int:
    generating, whole, failed = [], [], 0
    for number in range(1, count + 1):
        started = time.process_time()
        lab = V1.generate(Key().seed(V1.id, number), "generated", "all")
        generating.append(time.process_time() - started)
        problems = lab.certify().problems
        whole.append(time.process_time() - started)
        if problems:
            failed += 1
            print(f"World {number}: {' '.join(problems)}")
    print(f"{count - failed} of {count} worlds certified")
    print(f"  generate and certify: {mean(whole):.2f} s, {max(whole):.2f} at most")
    print(f"  generate alone: {mean(generating):.2f} s")
    return failed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=Path, metavar="DIR")
    parser.add_argument("--worlds", type=int, default=10, metavar="N")
    options = parser.parse_args()
    programs, wrong = [*EXAMPLES, *FIXED_PROBES], 0
    if options.cases:
        cases = [json.loads(line) for line in (options.cases / "aliencode.jsonl").read_text().splitlines()]
        programs, wrong = [case["program"] for case in cases], disagreements(cases)
    seconds = best_of_five(lambda: [run(program, rules) for program in programs for rules in RULES])
    rate = len(RULES) * len(programs) / seconds
    print(f"{rate:,.0f} programs a second, source to output")
    for name, loop in LOOPS.items():
        wrong += run(loop).output != str(sum(range(100_000)))
        print(f"100,000 turns of {name}: {best_of_five(lambda loop=loop: run(loop)):.3f} s")
    for name, program in RUNAWAYS.items():
        started = time.process_time()
        error = run(program).error
        wrong += error is None
        print(f"{name}: {time.process_time() - started:.3f} s (target 1). {error}")
    if options.worlds:
        wrong += time_worlds(options.worlds)
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
