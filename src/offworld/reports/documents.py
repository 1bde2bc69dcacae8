"""Reports and comparisons as JSON."""

from collections.abc import Sequence

import msgspec

from offworld.analysis.compare import Comparison
from offworld.analysis.noise import Noise
from offworld.analysis.rank import Leaderboard
from offworld.analysis.summary import summarize
from offworld.reports.doubts import provisional
from offworld.reports.leaderboard import board_sentence
from offworld.reports.noise import noise_sentence
from offworld.reports.redaction import redacted_document
from offworld.reports.sentences import headline, verdict_sentence
from offworld.runs.rows import Row

# They belong to one set of conditions, so with several they are null at the top and found in `findings`.
_FROM_THE_FINDING = ("difference", "low", "high", "worlds_needed", "dollars_needed")


def report_json(rows: Sequence[Row], unstarted: int = 0) -> str:
    """`rows` are shown as they are given."""
    return _formatted({"summaries": summarize(rows), "unstarted": unstarted, "episodes": rows})


def comparison_json(comparison: Comparison, unstarted: int = 0) -> str:
    """With several findings, the verdict at the top is the one that they all share, or else `undecided`."""
    findings = comparison.findings
    verdicts = {finding.verdict for finding in findings}
    verdict = verdicts.pop() if len(verdicts) == 1 else "undecided"
    robust = [finding.robust for finding in findings]
    return _encode(
        {
            "sentence": provisional(headline(comparison), unstarted),
            "verdict": verdict,
            "robust": None if None in robust else verdict != "undecided" and all(robust),
            "worlds": sum(finding.worlds for finding in findings),
            **{key: getattr(findings[0], key) if len(findings) == 1 else None for key in _FROM_THE_FINDING},
            **msgspec.structs.asdict(comparison),
            "findings": [
                {"sentence": verdict_sentence(comparison, finding), **msgspec.structs.asdict(finding)}
                for finding in findings
            ],
            "unstarted": unstarted,
        }
    )


def noise_json(noises: Sequence[Noise]) -> str:
    """With several players or sets of conditions, the figures are null at the top and found in `findings`."""
    findings = [{"sentence": noise_sentence(noise), **msgspec.structs.asdict(noise)} for noise in noises]
    return _encode({**(findings[0] if len(findings) == 1 else dict.fromkeys(findings[0])), "findings": findings})


def leaderboard_json(leaderboard: Leaderboard, unstarted: int = 0) -> str:
    boards = [
        {"sentence": provisional(board_sentence(board), unstarted), **msgspec.structs.asdict(board)}
        for board in leaderboard.boards
    ]
    return _encode({**msgspec.structs.asdict(leaderboard), "boards": boards, "unstarted": unstarted})


def _encode(document: object) -> str:
    return _formatted(redacted_document(document))


def _formatted(document: object) -> str:
    return msgspec.json.format(msgspec.json.encode(document)).decode()
