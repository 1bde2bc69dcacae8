"""What is wrong with a proof in every world, and the limits that keep checking quick."""

MAX_TEXT = 1_000_000
MAX_LINES = 10_000
MAX_ROW = 50_000
MAX_FORMULA = 5_000
MAX_NESTING = 64
MAX_DEPTH = 64


class Mistake(Exception):
    """A breach of the manual. Both the code and the reason are written for the player."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code = code
        self.reason = reason


def quoted(text: str) -> str:
    """A player's text, cut short and without control characters, to repeat in a reason."""
    text = text.strip()
    return repr(text if len(text) <= 60 else text[:57] + "...")
