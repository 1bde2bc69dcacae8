"""Times Gymnasium steps for `waits`, on whichever checkout is first on the import path.

Its input is JSON with the actions for each seed, and where those are null it plays random legal ones. It prints the CPU
seconds of `reset` and `step`, the number of steps, and a hash of all that they returned.
"""

import hashlib
import json
import sys
import time

import gymnasium
import numpy as np

import offworld.adapters.gymnasium  # noqa: F401 (registers the ids)

if __name__ == "__main__":
    env, seen = gymnasium.make(sys.argv[1]), hashlib.sha256()
    # Gymnasium checks an environment's first reset and step.
    env.reset(seed=0)
    env.step(0)
    seconds, steps = 0.0, 0
    for seed, script in json.load(sys.stdin):
        draws, scripted = np.random.default_rng(seed), iter(script or ())
        seconds -= time.process_time()
        (observation, _), ended = env.reset(seed=seed), False
        seconds += time.process_time()
        while not ended:
            action = next(scripted) if script else draws.choice(np.flatnonzero(observation["action_mask"]))
            seconds -= time.process_time()
            observation, reward, ended, _, _ = env.step(action)
            seconds += time.process_time()
            steps += 1
            seen.update(repr(reward).encode() + b"".join(observation[name].tobytes() for name in sorted(observation)))
    print(seconds, steps, seen.hexdigest())
