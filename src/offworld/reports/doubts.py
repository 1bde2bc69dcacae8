"""What weakens a verdict. It goes into the verdict's own sentence, since that is all that gets quoted."""

from collections.abc import Sequence

from offworld.analysis.compare import Finding
from offworld.analysis.rank import Board
from offworld.analysis.wording import counted, listed


def claim_of_findings(claim: str, findings: Sequence[Finding], margin: float | None = None) -> str:
    """Ends `claim`, which states the verdicts of `findings`."""
    it = "this" if len(findings) == 1 else "some of this"
    unscored = sum(each.unscored for each in findings if each.verdict != "undecided" and not each.survives_worst_case)
    doubts = [f"{counted(unscored, 'episode')} without a score could overturn {it}"] if unscored else []
    if any(_is_fragile(finding, margin) for finding in findings):
        doubts.append(_not_robust(it))
    return _qualified(claim, doubts)


def claim_of_boards(claim: str, boards: Sequence[Board]) -> str:
    """Ends `claim`, which states who leads on `boards`, or who cannot."""
    it = "this" if len(boards) == 1 else "some of this"
    decided = [board for board in boards if any(gap.verdict == "a" for gap in board.pairs)]
    doubts = []
    if any(board.unequal_seats for board in decided):
        doubts.append("the players sat in different seats")
    if unscored := sum(board.unscored for board in decided):
        doubts.append(f"{it} leaves out {counted(unscored, 'episode')} without a score")
    if any(map(_has_fragile_loser, decided)):
        doubts.append(_not_robust(it))
    return _qualified(claim, doubts)


def provisional(sentence: str, unstarted: int) -> str:
    """A look at a run of fixed size before its end is not what its interval allows for."""
    return f"{sentence} Provisional: {counted(unstarted, 'planned episode')} not started." if unstarted else sentence


def _is_fragile(finding: Finding, margin: float | None) -> bool:
    """Scores that state no range leave it open, which the notes say."""
    if finding.robust is not False:
        return False
    if finding.verdict != "undecided":
        return True
    return bool(margin and finding.no_worse and (finding.robust_low is None or finding.robust_low < -margin))


def _has_fragile_loser(board: Board) -> bool:
    """Whether a player is out of the running only by verdicts that are not robust."""
    losses = [gap for gap in board.pairs if gap.verdict == "a"]
    return bool({gap.b for gap in losses if gap.robust is False} - {gap.b for gap in losses if gap.robust})


def _not_robust(it: str) -> str:
    return f"{it} is not robust to rare collapses"


def _qualified(claim: str, doubts: Sequence[str]) -> str:
    return f"{claim}, but {listed(doubts)}." if doubts else f"{claim}."
