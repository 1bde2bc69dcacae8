"""Reports and comparisons as JSON."""

from collections.abc import Sequence

import msgspec

from offworld.analysis.compare import Comparison
from offworld.analysis.summary import summarize
from offworld.reports.sentences import headline, verdict_sentence
from offworld.runs.rows import Row

# They belong to one set of conditions, so with several they are null at the top and found in `findings`.
_FROM_THE_FINDING = ("difference", "low", "high", "robust", "worlds_needed", "dollars_needed")


def report_json(rows: Sequence[Row], unstarted: int = 0) -> str:
    return _encode({"summaries": summarize(rows), "unstarted": unstarted, "episodes": rows})


def comparison_json(comparison: Comparison, unstarted: int = 0) -> str:
    """With several findings, the verdict at the top is the one that they all share, or else `undecided`."""
    findings = comparison.findings
    verdicts = {finding.verdict for finding in findings}
    return _encode(
        {
            "sentence": headline(comparison),
            "verdict": verdicts.pop() if len(verdicts) == 1 else "undecided",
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


def _encode(document: object) -> str:
    return msgspec.json.format(msgspec.json.encode(document)).decode()
