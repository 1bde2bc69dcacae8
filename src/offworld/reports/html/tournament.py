"""A tournament's part of the page: its own verdict and tables, and one section for all its line-ups."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from offworld.analysis.rank.fields import Omitted
from offworld.analysis.results.averages import finished, grouped
from offworld.analysis.results.rows import Row
from offworld.analysis.results.summary import Summary, summarize_player
from offworld.analysis.tournament.standings import Tournament
from offworld.reports.html.verdict import Statement, Verdict
from offworld.reports.redaction import redacted_document
from offworld.reports.terminal import tournament as words

_NOT_YET = "this or an earlier seed does not count yet"


class TournamentPart(NamedTuple):
    """`tables` are by heading."""

    sentences: list[str]
    tables: dict[str, words.Table]


def tournament_part(
    result: Tournament, rows: Sequence[Row]
) -> tuple[TournamentPart, Verdict, list[tuple[Summary, Sequence[Row]]]]:
    """`rows` are those of its plan, redacted. The last value is what `sections_of` takes."""
    result = msgspec.convert(redacted_document(result), Tournament)
    seeds = set(result.seeds)
    later = [row for row in finished(rows) if row.seed not in seeds]
    left_out = [
        Omitted(player, len(own), sorted({row.seed for row in own}), _NOT_YET)
        for player, own in grouped(later, lambda row: row.player).items()
    ]
    pooled = [row for row in rows if row.seed in seeds or row.status != "finished"]
    places = {each.player: place for place, each in enumerate(result.ratings)}
    by_player = grouped(sorted(pooled, key=lambda row: places.get(row.player, len(places))), lambda row: row.player)
    summary = Summary(result.conditions, list(map(summarize_player, by_player.values())))
    tables = [words.ratings_table(result), *words.conduct_tables(result)] if seeds else []
    balance = [words.balance_sentence(result.balance)] if seeds else []
    part = TournamentPart(
        [*words.conduct_sentences(result), *balance, *words.caveats(result)],
        dict(zip(("Ratings", "Dealings by player", "Dealings by pair"), tables, strict=False)),
    )
    return part, Verdict(Statement(result.sentence), left_out=left_out), [(summary, pooled)] if pooled else []
