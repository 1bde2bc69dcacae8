"""An episode's replies as token sequences to learn from, each reply after the very tokens that it was sampled from."""

from dataclasses import dataclass, field


@dataclass
class TokenSequence:
    """`sampled` has a 1 for each token of the `completion` that the policy wrote, and a 0 for what it was told."""

    prompt: list[int]
    completion: list[int] = field(default_factory=list)
    sampled: list[int] = field(default_factory=list)
    logprobs: list[float] = field(default_factory=list)


def add_reply(
    sequences: list[TokenSequence], prompt: list[int], reply: list[int], logprobs: list[float] | None = None
) -> None:
    """Extends the last sequence if the prompt begins with all of it, and otherwise begins another.

    Tokens decide, since a chat template may rewrite earlier replies even where the messages only grow.
    """
    so_far = sequences[-1].prompt + sequences[-1].completion if sequences else None
    if so_far is None or prompt[: len(so_far)] != so_far:
        sequences.append(TokenSequence(prompt))
        so_far = prompt
    sequence, told = sequences[-1], prompt[len(so_far) :]
    sequence.completion += told + reply
    sequence.sampled += [0] * len(told) + [1] * len(reply)
    sequence.logprobs += [0.0] * len(told) + (logprobs or [0.0] * len(reply))
