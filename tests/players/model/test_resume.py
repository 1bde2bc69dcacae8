import asyncio

import pytest

from offworld.journal.file import read_journal
from offworld.journal.records import Said
from offworld.players import model
from tests.players.model.match import PROSE, act, messages, meter, play, sit
from tests.support.providers import Call, Mishap, Reply, play_castle, turn_of

pytestmark = pytest.mark.slow


def eventful(request):
    """Reads, errs, rambles, takes notes and overflows, as a function of the conversation alone."""
    turn, fresh = turn_of(request), len(request.items) == 1
    if turn == 1 and fresh:
        return Reply([Call("observe", {}), Call("act", {"turn": "soon"}), Call("notes", {"text": "Early."})])
    if turn == 1:
        return Reply([act(1), Call("observe", {})])
    if turn == 2:
        return PROSE
    return Mishap.OVERFLOW if turn == 4 and not fresh else play_castle(request)


def test_a_resume_from_any_line_sends_what_an_unbroken_run_sends(serve, wire, journal):
    provider = serve(wire, policy=eventful)

    async def cut_everywhere():
        connection = model.connect(provider.spec(context_turns=2))
        whole = await sit(journal, connection, turns=4)
        assert (whole.status, meter(whole).skips) == ("finished", {"prose": 1})
        sent = [bill.request.body for bill in provider.ledger]
        told, records = messages(journal, "request"), read_journal(journal)
        lines = journal.read_bytes().splitlines(keepends=True)
        for cut in range(1, len(lines)):
            journal.write_bytes(b"".join(lines[:cut]) + lines[cut][:20])
            provider.ledger.clear()
            resumed = await sit(journal, connection, turns=4)
            kept = sum(isinstance(each, Said) and each.message.role == "response" for each in records[:cut])
            assert [bill.request.body for bill in provider.ledger] == sent[kept:], cut
            assert messages(journal, "request") == told, cut
            assert (resumed.result.digest, meter(resumed).calls) == (whole.result.digest, meter(whole).calls)
        await connection.aclose()

    asyncio.run(cut_everywhere())
    assert provider.rejections == []


def test_the_provider_notices_altered_reasoning(serve, wire, journal):
    def alter(seat):
        thought = seat.history[1].body["parts"][0]
        thought["content"] = thought["content"].strip()

    provider = serve(wire)
    play(journal, provider.spec())
    journal.write_bytes(b"".join(journal.read_bytes().splitlines(keepends=True)[:3]))
    assert "missing or altered" in play(journal, provider.spec(), adjust=alter).fault
