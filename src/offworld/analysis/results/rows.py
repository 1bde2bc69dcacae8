"""One evaluated seat of one episode: the value that reports and comparisons are made from."""

from typing import Any

import msgspec

from offworld.core.episode import Axes, ReferencePlayers, RuleFound, ScoreRange
from offworld.core.seat import Usage
from offworld.core.streams import PUBLIC
from offworld.journal.records import Status
from offworld.planning.seed_history import Place


class Row(msgspec.Struct, frozen=True, kw_only=True):
    """What is unknown is None. `score`, `floor`, `digest`, `won` and `failure_rate` are known once it is finished."""

    world: str
    world_id: str
    scenario: str
    seed: int
    # Names the world within its conditions: the seed, or 0 in a scenario that is one world whatever the seed.
    world_number: int
    repeat: int
    seat: str
    player: str
    arm: str | None
    level: int | None = None
    status: Status
    score: int | float | None
    floor: int | float | None
    score_range: ScoreRange | None = None
    # The score on a scale from 0 to 100, which `skill_scale`'s two players set by their scores in this seat.
    skill: float | None = None
    skill_scale: ReferencePlayers | None = None
    score_at_0: int | float | None = None
    score_at_100: int | float | None = None
    won: bool | None
    digest: str | None
    # Cached tokens are part of the input and reasoning is part of the output. `usage` splits them.
    # None for an outside agent, whose model the table cannot see.
    input_tokens: int | None
    output_tokens: int | None
    usage: Usage
    # All that was paid, in unfinished episodes too. Zero for a bot; None where the price is unknown.
    dollars: float | None
    requests: int
    # What an outside agent says that it used. Nothing checks it, and it is part of no other figure.
    claimed_input_tokens: int | None = None
    claimed_output_tokens: int | None = None
    # None for a built-in player, which is called directly.
    tool_calls: int | None
    thinking_seconds: float | None
    # Refused actions, malformed or refused calls and passed turns, as a share of these and the accepted actions.
    failure_rate: float | None
    # The world's axes, and the table's `protocol` and `cost`.
    axes: Axes
    # What the world tracks over the turns. See `SeatOutcome`.
    curves: dict[str, list[int]] = {}
    # In alien worlds: the percent right at each milestone and in each set of final answers, and the altered rules.
    milestones: dict[str, float] | None = None
    answer_sets: list[float] | None = None
    rules: list[RuleFound] | None = None
    # What the player's name stands for, such as `openai:MODEL`, a hash of that with its settings, and the model ids
    # that answered.
    model: str
    setup: str = ""
    served: tuple[str, ...]
    # The conditions of play. `opponents` holds the other seats' players in sorted order.
    key: str
    options: dict[str, Any]
    opponents: tuple[str, ...]
    token_budget: int | None
    thinking_budget: float | None
    # The revision that marks the exam behind the score, if that is not the first.
    grader: int | None = None
    # None if the seeds were fixed before any result was seen, and all are played.
    place: Place | None = None
    fault: str | None
    # The journal's path. Rows with the same one shared a match.
    journal: str

    def __getitem__(self, key: str) -> Any:
        """A row can be read as its JSON is."""
        if key not in self.__struct_fields__:
            raise KeyError(key)
        return getattr(self, key)


def in_bench(row: Row) -> bool:
    return row.place is not None and row.place.stopping == "bench"


def hides_rules(key: str, arm: str | None) -> bool:
    """Only a world with rules to discover has arms."""
    return key != PUBLIC and arm is not None
