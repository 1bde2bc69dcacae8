"""How quickly AlienLogic checks proofs, and generates and certifies worlds.

Usage: uv run python -m benchmarks.alienlogic_speed [--cases DIR]

DIR holds alienlogic.jsonl, alienlogic-refuse.jsonl and sequents.jsonl. With it, their verdicts are checked too.
"""

import argparse
import json
import statistics
import sys
import time
from collections import Counter
from functools import partial
from pathlib import Path

from offworld.core.streams import Key
from offworld.worlds.alienlogic import VERSIONS, check, prove
from offworld.worlds.alienlogic.calculus import formulas, names, notation

WORLDS = 20
CACHES = (notation._parse_short, names.parse_justification, formulas.instantiate, formulas.skeleton)


def timed(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def lab(number):
    return VERSIONS[0].subject.generate(Key().seed(VERSIONS[0].subject.id, number), "generated", "all")


def check_from_cold(proofs):
    """Nothing that an earlier pass parsed is remembered."""
    for cache in CACHES:
        cache.cache_clear()
    for proof in proofs:
        check(proof, "demo")


def citing_line_one(count):
    rows = (f"{number}. p [reit 1]" for number in range(2, count + 1))
    proof = "\n".join(("PROOF", "premises: p", "goal: p", "1. p [premise]", *rows, "END"))
    assert check(proof).accepted
    return [proof]


def best_times(*corpora):
    """The corpora take turns, so that a busy moment of the machine slows them alike."""
    rounds = [[timed(partial(check_from_cold, proofs)) for proofs in corpora] for _ in range(60)]
    return [min(times) for times in zip(*rounds, strict=True)]


def rows_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def agree(folder):
    cases, refusals = rows_of(folder / "alienlogic.jsonl"), rows_of(folder / "alienlogic-refuse.jsonl")
    verdicts = [check(case["proof"], rules).accepted == case[rules] for case in cases for rules in ("standard", "demo")]
    refused = [not any(check(case["proof"], rules).accepted for rules in ("standard", "demo", 1)) for case in refusals]
    print(f"verdicts that agree: {sum(verdicts)} of {len(verdicts)}; refused: {sum(refused)} of {len(refused)}")
    proved, given, slowest = Counter(), Counter(), 0.0
    for case in rows_of(folder / "sequents.jsonl"):
        started = time.process_time()
        proof = prove(case["premises"], case["goal"])
        slowest = max(slowest, time.process_time() - started)
        group = f"valid {case['kind']}" if case["valid"] else "invalid"
        given[group] += 1
        proved[group] += proof is not None and check(proof).accepted
    counts = ", ".join(f"{proved[group]} of {given[group]} {group}" for group in given)
    print(f"proved: {counts}; the slowest search took {slowest:.2f} s")
    return all(verdicts) and all(refused) and not proved["invalid"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=Path)
    folder = parser.parse_args().cases

    if folder:
        proofs = [case["proof"] for case in rows_of(folder / "alienlogic.jsonl")]
    else:
        proofs = [exhibit.proof for pair in lab(WORLDS + 1).report_subject for exhibit in pair]
    lines = sum(proof.count("[") for proof in proofs) / len(proofs)
    # Ten short proofs run as long as one long one, so the scheduler interrupts both equally often.
    corpus, long, ten_short = best_times(proofs, citing_line_one(5000), citing_line_one(500) * 10)
    rate = len(proofs) / corpus
    print(f"{len(proofs)} proofs of {lines:.1f} lines on average: {rate:,.0f} a second")
    print(f"5,000 lines against 500: {10 * long / ten_short:.1f} times as long (target 12)")

    costs = [timed(lambda number=number: lab(number).certify()) for number in range(1, WORLDS + 1)]
    print(
        f"generating and certifying a seed: {statistics.mean(costs):.2f} s on average over {WORLDS}, "
        f"{max(costs):.2f} at most"
    )

    if folder and not agree(folder):
        sys.exit(1)


if __name__ == "__main__":
    main()
