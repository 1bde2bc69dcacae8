"""Times Gymnasium steps for `waits`, on whichever checkout is first on the import path.

It plays random legal actions on the seeds that it is given, and prints the CPU seconds of `reset` and `step`, the
number of steps and a hash of all that they returned.
"""

import hashlib
import sys
import time

import gymnasium
import numpy as np

import offworld.adapters.gymnasium  # noqa: F401 (registers the ids)

if __name__ == "__main__":
    env, seen = gymnasium.make(sys.argv[1]), hashlib.sha256()
    env.reset(seed=0)
    seconds, steps = 0.0, 0
    for seed in map(int, sys.argv[2:]):
        draws = np.random.default_rng(seed)
        seconds -= time.process_time()
        (observation, _), ended = env.reset(seed=seed), False
        seconds += time.process_time()
        while not ended:
            action = draws.choice(np.flatnonzero(observation["action_mask"]))
            seconds -= time.process_time()
            observation, reward, ended, _, _ = env.step(action)
            seconds += time.process_time()
            steps += 1
            seen.update(
                b"".join([repr(reward).encode(), *(observation[name].tobytes() for name in sorted(observation))])
            )
    print(seconds, steps, seen.hexdigest())
