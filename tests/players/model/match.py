"""Seats one model at a real Castle table."""

import asyncio

from offworld.core.streams import Key
from offworld.journal.file import read_journal
from offworld.journal.records import Said
from offworld.planning.inventory import summarize
from offworld.planning.resolving import make_plan
from offworld.players import model
from offworld.players.cost_limit import CostLimit
from offworld.runner.episode import EpisodeRunner
from offworld.runner.table import open_table
from tests.support.plans import run_spec
from tests.support.providers import Call, Reply

PROSE = Reply(text="I would gather some food.")
MARKUP = '<tool_call>\n{"name": "act", "arguments": {"turn": 1, "actions": []}}\n</tool_call>'


def act(turn):
    return Call("act", {"turn": turn, "actions": [{"kind": "wait"}]})


async def sit(journal, connection, cost_limit=None, turns=3, adjust=lambda seat: None, **conditions):
    """`adjust` may change the seat before play."""
    entry = run_spec("castle", 1, opponents="none", turns=turns, **conditions)
    header = next(make_plan([entry], {"model": connection.spec}, Key()).episodes())

    async def play_seat(seat):
        adjust(seat)
        await model.ModelPlayer(connection, cost_limit or CostLimit(None)).play(seat)

    with open_table(journal, header) as table:
        await EpisodeRunner(table, {"c1": play_seat}).play()
    return summarize(journal)


def play(journal, spec, **options):
    """Plays or resumes the journal, and says where it then stands."""

    async def connected():
        connection = model.connect(spec)
        try:
            return await sit(journal, connection, **options)
        finally:
            await connection.aclose()

    return asyncio.run(connected())


def meter(summary):
    return summary.meters["c1"]


def messages(journal, role=None):
    said = [record.message for record in read_journal(journal) if isinstance(record, Said)]
    return [message for message in said if role in (None, message.role)]


def never_cut(seat):
    seat.observations_stand_alone = False


def discarded(journal):
    return [message for message in messages(journal, "response") if message.discarded]


def failures(summary):
    """All that counts against the player."""
    seat = meter(summary)
    return seat.reminders + seat.malformed + seat.refused_calls + sum(seat.skips.values()) + seat.forfeited
