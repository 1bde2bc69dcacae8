"""Results that can be published while their worlds stay private."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from offworld.analysis.results.rows import Row
from offworld.core.errors import UsageError
from offworld.core.keys import VARIABLE, key_for
from offworld.core.redaction import lasting_names
from offworld.core.streams import PUBLIC
from offworld.reports.redaction import names_in, redacted_rows

SHORTEST_KEY = 20

# Only what is named here is published. Axes, curves and rules describe the world, and a fault can quote it.
_PUBLISHED = (
    *(
        "world",
        "world_id",
        "scenario",
        "seed",
        "world_number",
        "repeat",
        "seat",
        "arm",
        "level",
        "grader",
        "key",
        "place",
    ),
    *("player", "model", "served", "opponents", "options", "token_budget", "thinking_budget"),
    *("status", "score", "floor", "score_range", "won", "milestones", "answer_sets", "failure_rate", "digest"),
    *("skill", "skill_scale", "score_at_0", "score_at_100"),
    *("input_tokens", "output_tokens", "usage", "dollars", "requests", "tool_calls", "thinking_seconds"),
)


def publishable(rows: Sequence[Row]) -> list[Row]:
    salt = os.urandom(16)
    return [
        Row(
            **{name: getattr(row, name) for name in _PUBLISHED},
            axes={},
            fault=None,
            # It still tells which seats shared a match, and no guess at the path can be tested against it.
            journal=hashlib.blake2b(os.fsencode(Path(row.journal).resolve()), digest_size=8, key=salt).hexdigest(),
        )
        for row in redacted_rows(rows, lasting_names(names_in(rows)))
    ]


def refuse_guessable_keys(rows: Sequence[Row]) -> None:
    """Leaving out the fingerprint would not help: a digest, or a bot's scores, can test a guess as well."""
    for fingerprint in sorted({row.key for row in rows} - {PUBLIC}):
        try:
            length = len(key_for(fingerprint).secret)
        except UsageError:
            raise UsageError(
                f"Scores let a reader test guesses at the private key {fingerprint}.\n"
                f"Set {VARIABLE} to it so that its length can be checked, or add --trust-key."
            ) from None
        if length < SHORTEST_KEY:
            raise UsageError(
                f"The private key has under {SHORTEST_KEY} characters, and a reader of the scores could find it by "
                "guessing.\nPlay again with a long random key, or add --trust-key to publish anyway."
            )
