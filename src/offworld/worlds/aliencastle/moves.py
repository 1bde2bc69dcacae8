"""The move that Alien Castle adds to Castle's."""

from msgspec import Struct


class Answer(Struct, frozen=True, forbid_unknown_fields=True):
    """A built-in player's answer to the task that is due."""

    answer: str
