"""What exporting tasks costs, how many the evidence settles, and how quickly rows are graded in any order.

uv run python -m benchmarks.export [WORLDS]
"""

import sys
from statistics import mean, median
from time import process_time

import msgspec

from offworld.core.streams import Key, Stream
from offworld.export import grade
from offworld.export.tasks import tasks_of, world_with_tasks


def main(worlds: int = 8) -> None:
    for name in ("aliencode-v1", "alienlogic-v1"):
        world, start = world_with_tasks(name, "evidence"), process_time()
        batches = [tasks_of(world, Key(), number, "evidence", {}) for number in range(1, worlds + 1)]
        seconds = (process_time() - start) / worlds
        rows = Stream(0, "order").shuffled(msgspec.structs.asdict(row) for batch in batches for row in batch.rows)
        took = []
        for row in rows:
            start = process_time()
            if not grade(row, row["reference"]):
                raise SystemExit(f"The reference answer to {row['id']} is graded wrong.")
            took.append(1000 * (process_time() - start))
        print(
            f"{name}: {seconds:.2f} s a world; {len(rows)} tasks kept, {sum(each.left_out for each in batches)} left "
            f"out; prompts of {mean(len(row['prompt'][0]['content']) for row in rows):,.0f} characters; grading takes "
            f"{mean(took):.1f} ms (median {median(took):.1f}, most {max(took):.0f})"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
