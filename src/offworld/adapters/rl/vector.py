"""Many copies of a Gymnasium environment, shared out over the cores.

Gymnasium's asynchronous vector has a process for each copy, and a message to each costs about as much as a step.
"""

import multiprocessing
import os
import signal
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from multiprocessing.connection import Connection
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space

from offworld.core.errors import OffworldError, UsageError
from offworld.planning.spec import whole_seed

Maker = Callable[[], gymnasium.Env[Any, Any]]
Infos = dict[str, Any]
# A method of a share's own vector, and its keywords.
_Order = tuple[str, dict[str, Any]]


class Vector(VectorEnv[Any, Any, Any]):
    """Gives what a `SyncVectorEnv` of the same copies gives. This process steps the first share of them itself."""

    def __init__(self, make: Maker, num_envs: int, jobs: int | None, autoreset_mode: AutoresetMode | str) -> None:
        self._workers: list[tuple[multiprocessing.Process, Connection]] = []
        jobs = len(os.sched_getaffinity(0)) if jobs is None else jobs
        for name, count in {"num_envs": num_envs, "jobs": jobs}.items():
            if not isinstance(count, int | np.integer) or count < 1:
                raise UsageError(f"{name} must be a whole number from 1 up, not {count!r}.")
        shares = min(jobs, num_envs)
        self._shares = [slice(*ends) for ends in pairwise(num_envs * index // shares for index in range(shares + 1))]
        # It is made first, so that a wrong option is refused here.
        self._own = SyncVectorEnv([make] * self._shares[0].stop, copy=False, autoreset_mode=autoreset_mode)
        self.num_envs, self.metadata, self.render_mode = num_envs, self._own.metadata, self._own.render_mode
        self.single_observation_space = self._own.single_observation_space
        self.single_action_space = self._own.single_action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._observations: list[Any] = [None] * shares
        for share in self._shares[1:]:
            near, far = multiprocessing.Pipe()
            terms = far, near, [make] * (share.stop - share.start), autoreset_mode
            process = multiprocessing.Process(target=_serve, args=terms, daemon=True)
            process.start()
            far.close()
            self._workers.append((process, near))

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Infos]:
        seeds: Sequence[int | None] = [None] * self.num_envs
        if seed is not None:
            seeds = seed if isinstance(seed, Sequence) else range(whole_seed(seed), whole_seed(seed) + self.num_envs)
        mask = (options or {}).get("reset_mask", np.ones(self.num_envs, bool))
        self._check_length(seeds=seeds, reset_mask=mask)
        # Only a share with copies to reset is asked.
        orders = {
            index: ("reset", {"seed": list(seeds[share]), "options": {} if all(own) else {"reset_mask": own}})
            for index, share in enumerate(self._shares)
            if any(own := mask[share])
        }
        infos: list[Infos] = [{} for _ in self._shares]
        for index, reply in self._ask(orders).items():
            self._observations[index], infos[index] = reply
        return _joined(self._observations), self._joined_infos(infos)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Infos]:
        self._check_length(actions=actions)
        orders = {index: ("step", {"actions": actions[share]}) for index, share in enumerate(self._shares)}
        observations, rewards, terminations, truncations, infos = zip(*self._ask(orders).values(), strict=True)
        self._observations = list(observations)
        flags = _joined(terminations), _joined(truncations)
        return _joined(observations), _joined(rewards), *flags, self._joined_infos(infos)

    def render(self) -> Any:
        return _joined(list(self._ask({index: ("render", {}) for index in range(len(self._shares))}).values()))

    def close_extras(self, **_: Any) -> None:
        for process, connection in self._workers:
            connection.close()
            process.kill()
            process.join()

    def _check_length(self, **given: Any) -> None:
        for name, values in given.items():
            if not hasattr(values, "__len__") or isinstance(values, str) or len(values) != self.num_envs:
                raise UsageError(f"{name} must have an entry for each of the {self.num_envs} environments.")

    def _ask(self, orders: dict[int, _Order]) -> dict[int, Any]:
        """Every reply is taken in before an error is raised, so that none is left over for the next call."""
        if self.closed:
            raise UsageError("The environments are closed.")
        asked = {index: self._workers[index - 1][1] for index in orders if index}
        try:
            for index, connection in asked.items():
                connection.send(orders[index])
            replies = {0: _carry_out(self._own, orders[0])} if 0 in orders else {}
            replies |= {index: connection.recv() for index, connection in asked.items()}
        except BaseException as error:
            self.close()
            if isinstance(error, EOFError | ConnectionError):
                raise OffworldError("A process that steps the environments has ended.") from None
            raise
        for reply in replies.values():
            if isinstance(reply, Exception):
                raise reply
        return replies

    def _joined_infos(self, parts: Sequence[Infos]) -> Infos:
        """A key has an array over the copies, and `_key` says which of them have it."""
        joined: Infos = {}
        for key in dict.fromkeys(key for part in parts for key in part):
            example = next(part[key] for part in parts if key in part)
            if isinstance(example, dict):
                joined[key] = self._joined_infos([part.get(key, {}) for part in parts])
                continue
            joined[key] = np.full(self.num_envs, None if example.dtype == object else 0, example.dtype)
            for share, part in zip(self._shares, parts, strict=True):
                if key in part:
                    joined[key][share] = part[key]
        return joined


def _joined(parts: Sequence[Any]) -> Any:
    if isinstance(parts[0], dict):
        return {name: _joined([part[name] for part in parts]) for name in parts[0]}
    return sum(parts, ()) if isinstance(parts[0], tuple) else np.concatenate(parts)


def _carry_out(envs: SyncVectorEnv[Any, Any], order: _Order) -> Any:
    try:
        return getattr(envs, order[0])(**order[1])
    except Exception as error:
        return error


def _serve(connection: Connection, parents_end: Connection, makers: list[Maker], mode: AutoresetMode | str) -> None:
    """Ends when its parent does. Ctrl-C is the parent's to handle."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parents_end.close()
    envs = SyncVectorEnv(makers, copy=False, autoreset_mode=mode)
    with suppress(EOFError, ConnectionError):
        while True:
            connection.send(_carry_out(envs, connection.recv()))
