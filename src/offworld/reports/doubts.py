"""What comparisons, leaderboards and pages all say of a run that is unfinished or unevenly seated."""

from offworld.analysis.wording import counted

UNEQUAL_SEATS = (
    "A seat can be an advantage, so players who sat in different seats get no verdict. "
    "`offworld run --rotate` plays every seat."
)


def provisional(sentence: str, unstarted: int) -> str:
    """The sentence is true as it stands, but the rest of the run may settle more."""
    return f"{sentence} Provisional: {counted(unstarted, 'planned episode')} not started." if unstarted else sentence
