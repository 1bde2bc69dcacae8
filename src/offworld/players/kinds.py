"""The kinds of player. Other code asks a kind a question and never which it is, so a new kind is one class here."""

import os
from collections.abc import Awaitable, Callable, Iterable
from functools import cached_property

from offworld.core.errors import UsageError
from offworld.core.seat import RecordingSeat
from offworld.players import model
from offworld.players.command import Command
from offworld.players.cost_limit import CostLimit
from offworld.players.model.keys import KEY_ADVICE
from offworld.players.python import PythonPlayer, source_of
from offworld.players.secrets import refuse_keys_in_command, refuse_keys_in_settings
from offworld.players.spec import PlayerSpec

SeatPlay = Callable[[RecordingSeat], Awaitable[None]]

# How `--player` names the kinds that are not built in, as a user is told.
FORMS = ("PROVIDER:MODEL", "chat:MODEL@URL", "py:module:Class", "cmd:COMMAND", "mcp", "human")

_BY_PREFIX: dict[str, type["Kind"]] = {}


class Kind:
    """One player, as the rest of Offworld sees it. Making one loads, starts and sends nothing."""

    # The table plays its moves itself, at no cost, and it plays alike every time.
    is_built_in = False
    # It reaches its seat through the server, under a deadline, and its tokens cannot be counted.
    is_outside = False
    # Someone is handed its token, and it comes by itself.
    is_invited = False
    is_human = False
    # The run sends its requests and pays for them, so it shares the cost limit and is never cut off in mid-request.
    is_billed = False
    # It can spend no money that the journal does not show.
    is_priced = False
    # Set if the journal holds its messages, and not only its calls.
    context_policy: str | None = None
    takes_settings = False
    # Seating it runs a program or a module that its spec names.
    runs_named_code = False
    # It may add to the journal after the last move.
    has_last_words = False
    # After a resume it starts again, and is answered from the journal until it has caught up.
    repeats_calls = False
    # How many episodes play at once without --jobs. None means one for each core.
    usual_jobs: int | None = None
    # How long it may take to end once its play is over.
    farewell_seconds = 0.0
    # It has hung if it misses this many deadlines in a row, with no call between them.
    hung_after_turns: int | None = None

    def __init_subclass__(cls, prefix: str | None = None) -> None:
        """A `prefix` with no colon may stand alone, or have a label after a colon."""
        if prefix:
            _BY_PREFIX[prefix] = _BY_PREFIX[prefix.removesuffix(":") + ":"] = cls

    def __init__(self, spec: PlayerSpec) -> None:
        self.spec = spec

    @property
    def can_be_copied(self) -> bool:
        return False

    @property
    def why_no_prompt(self) -> str | None:
        """Why a `system_prompt` would not reach it. None if it would."""
        return "It reads no prompt."

    @property
    def plays_in_worker(self) -> bool:
        """Whether it needs nothing of the process that runs the plan."""
        return False

    def refuse_written_keys(self) -> None:
        """A spec is journalled. Raises `UsageError`, which does not repeat the key."""
        refuse_keys_in_settings(self.spec)

    def key_variables(self) -> Iterable[str]:
        """The variables from which it may take a key."""
        return [self.spec.api_key_env] if self.spec.api_key_env else []

    def source_hash(self) -> str | None:
        """Of the user's own code, which must be the same on every worker of a cluster."""
        return None

    def check(self) -> None:
        """Raises `UsageError` if it could not play. Needs no key."""

    def prepare(self, name: str, capped: bool) -> None:
        """Raises `UsageError` unless it can play now. `capped` says that the run has a cost limit."""
        self.check()

    def player(self, cost_limit: CostLimit) -> SeatPlay | None:
        """What plays one seat. None if the table or the server does."""
        return None

    def command(self) -> Command | None:
        """The program that the server starts for each seat."""
        return None

    async def aclose(self) -> None:
        """Gives up what `prepare` took."""


class BuiltIn(Kind):
    is_built_in = True
    is_priced = True
    can_be_copied = True
    plays_in_worker = True


class Python(Kind, prefix="py:"):
    takes_settings = True
    runs_named_code = True
    repeats_calls = True
    why_no_prompt = None
    farewell_seconds = 2.0

    @cached_property
    def _loaded(self) -> PythonPlayer:
        return PythonPlayer(self.spec)

    @property
    def can_be_copied(self) -> bool:
        return self._loaded.can_be_copied

    @property
    def plays_in_worker(self) -> bool:
        """A class in the user's script or notebook exists in this process alone."""
        return not self.spec.model.startswith("py:__main__:")

    def source_hash(self) -> str:
        return source_of(self.spec)

    def check(self) -> None:
        _ = self._loaded

    def player(self, cost_limit: CostLimit) -> SeatPlay:
        return self._loaded.play


class Model(Kind):
    """Any prefix that no other kind claims is a provider's."""

    is_billed = True
    is_priced = True
    context_policy = model.CONTEXT_POLICY
    takes_settings = True
    why_no_prompt = None
    can_be_copied = True
    # It journals its last tool results.
    has_last_words = True
    usual_jobs = 8

    _connection: "model.Connection | None" = None

    def refuse_written_keys(self) -> None:
        refuse_keys_in_settings(self.spec, KEY_ADVICE)

    def key_variables(self) -> Iterable[str]:
        return super().key_variables() or model.key_variables(self.spec)

    def check(self) -> None:
        model.check(self.spec)

    def prepare(self, name: str, capped: bool) -> None:
        self._connection = model.connect(self.spec)
        if capped and not self._connection.priced:
            raise UsageError(
                f"--max-cost cannot hold, because the price of {name!r} is unknown.\n"
                "Give dollars per million tokens: --price input=0.5,output=2, or `price` in an experiment file."
            )

    def player(self, cost_limit: CostLimit) -> SeatPlay:
        assert self._connection, "a model is prepared before it is seated"
        return model.ModelPlayer(self._connection, cost_limit).play

    async def aclose(self) -> None:
        if self._connection:
            await self._connection.aclose()


class CommandAgent(Kind, prefix="cmd:"):
    is_outside = True
    runs_named_code = True
    # It may claim its usage, and it has a closing reply to write.
    has_last_words = True
    farewell_seconds = 60.0
    usual_jobs = 4
    hung_after_turns = 3

    @property
    def why_no_prompt(self) -> str | None:
        advice = "Put {system_prompt} in its command, where the agent takes one."
        return None if "{system_prompt}" in self.spec.model else advice

    def refuse_written_keys(self) -> None:
        refuse_keys_in_command(self.spec.model)
        super().refuse_written_keys()

    def check(self) -> None:
        self.command()

    def command(self) -> Command:
        return Command(self.spec.model, self.spec.system_prompt or "")


class McpAgent(Kind, prefix="mcp"):
    is_outside = True
    is_invited = True
    farewell_seconds = 10.0
    why_no_prompt = "Its client decides what it is told. Set the prompt there, or start the agent as a cmd: player."
    # Someone has to bring a player to each seat, so these tables open one at a time.
    usual_jobs = 1


class Person(McpAgent, prefix="human"):
    """Is invited as an agent is, but to a page."""

    is_human = True
    why_no_prompt = "It is a person."


def kind_of(spec: PlayerSpec) -> Kind:
    prefix, colon, _ = spec.model.partition(":")
    return _BY_PREFIX.get(prefix + colon, Model if colon else BuiltIn)(spec)


def key_variables(players: Iterable[PlayerSpec]) -> set[str]:
    """The variables that are set, and from which these players may take a key."""
    return {name for spec in players for name in kind_of(spec).key_variables() if name in os.environ}
