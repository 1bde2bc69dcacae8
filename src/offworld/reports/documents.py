"""Reports and comparisons as JSON."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import asdict, replace

from offworld.analysis.compare.overall import ABILITIES, Part
from offworld.analysis.compare.verdict import Comparison
from offworld.analysis.noise.repeats import Noise
from offworld.analysis.rank.boards import Leaderboard
from offworld.analysis.results.dealings import Account
from offworld.analysis.results.explanation import Explanation
from offworld.analysis.results.rows import Row
from offworld.analysis.results.summary import summarize
from offworld.reports.redaction import json_explanation, redacted_document
from offworld.reports.sentences import headline, part_sentence, provisional, verdict_sentence
from offworld.reports.terminal.leaderboard import board_sentence
from offworld.reports.terminal.noise import noise_sentence


def report_json(rows: Sequence[Row], unstarted: int = 0, tournament: object = None) -> str:
    """`rows` and `tournament` are shown as they are given."""
    rated = {"tournament": tournament} if tournament else {}
    return _formatted(rated | {"summaries": summarize(rows), "unstarted": unstarted, "episodes": rows})


def dealings_json(accounts: Sequence[Account]) -> str:
    return _formatted({"accounts": accounts})


def explanation_json(found: Explanation, redacted: bool = True) -> str:
    return _formatted(json_explanation(found) if redacted else found)


def worded_comparison(comparison: Comparison, unstarted: int) -> Comparison:
    """With its sentences. `unstarted` counts the planned episodes that have no rows yet."""
    findings = [replace(each, sentence=verdict_sentence(comparison, each)) for each in comparison.findings]
    sentence = provisional(headline(comparison), unstarted)

    def worded(part: Part) -> Part:
        return replace(part, sentence=part_sentence(comparison, part))

    parts = {name: worded(part) for name in ("overall", *ABILITIES) if (part := getattr(comparison, name))}
    by_world = {world: worded(part) for world, part in comparison.by_world.items()}
    return replace(comparison, sentence=sentence, findings=findings, unstarted=unstarted, by_world=by_world, **parts)


def worded_leaderboard(leaderboard: Leaderboard, unstarted: int) -> Leaderboard:
    boards = [replace(board, sentence=provisional(board_sentence(board), unstarted)) for board in leaderboard.boards]
    return replace(leaderboard, boards=boards, unstarted=unstarted)


def worded_noise(noise: Noise) -> Noise:
    return replace(noise, sentence=noise_sentence(noise))


def noise_json(noises: Sequence[Noise]) -> str:
    """With several players or sets of conditions, the figures are null at the top and found in `findings`."""
    top = asdict(noises[0])
    return as_json({**(top if len(noises) == 1 else dict.fromkeys(top)), "findings": noises})


def as_json(document: object) -> str:
    return _formatted(redacted_document(document))


def _formatted(document: object) -> str:
    return msgspec.json.format(msgspec.json.encode(document)).decode()
