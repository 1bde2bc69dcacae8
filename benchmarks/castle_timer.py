"""Times `castle-v1` matches for `castle_speed`, on whichever checkout is first on the import path.

For each line of input with a seed's number and a scenario, it prints a `Timing`.
It uses only names that the release has too.
"""

import hashlib
import sys
import time

import msgspec

from benchmarks.castle_matches import CASTLE, DEFAULT_TABLE
from offworld.core.play import play
from offworld.core.streams import Key, Stream


class Timing(msgspec.Struct):
    """In seconds of CPU. `results` is a hash of every seat's score, floor and curves."""

    whole: float
    playing: float
    turns: int
    digest: str
    results: str


def time_match(number: int, scenario: str) -> Timing:
    # A run resolves its options once, for all of its matches.
    seed, options = Key().seed(CASTLE.id, number), CASTLE.resolve({"scenario": scenario})
    started = time.process_time()
    match = CASTLE.start(seed, options, len(DEFAULT_TABLE))
    table = zip(match.seats, DEFAULT_TABLE, strict=True)
    bots = {seat: CASTLE.bot(name, Stream(seed, "bot", seat)) for seat, name in table}
    opening = time.process_time() - started

    # `play` ends by asking for the outcome, which is timed apart from the turns.
    find_outcome, match.outcome = match.outcome, lambda: None
    started = time.process_time()
    play(match, bots)
    playing = time.process_time() - started

    started = time.process_time()
    outcome, digest = find_outcome(), match.digest()
    closing = time.process_time() - started
    results = msgspec.json.encode([(seat.score, seat.floor, seat.curves) for seat in outcome.seats.values()])
    return Timing(opening + playing + closing, playing, match.state.turn, digest, hashlib.sha256(results).hexdigest())


if __name__ == "__main__":
    for line in sys.stdin:
        number, scenario = line.split()
        print(msgspec.json.encode(time_match(int(number), scenario)).decode(), flush=True)
