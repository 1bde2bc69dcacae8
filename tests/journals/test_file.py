import io
import json
from codecs import BOM_UTF8

import pytest

from offworld.core.errors import JournalError
from offworld.journal.file import Journal, open_journal, read_ends, read_journal
from offworld.journal.records import Faulted
from tests.support.command import journals, succeed

RUN = ("run", "castle", "--player", "random", "--turns", "12", "--jobs", "1", "--out")


@pytest.fixture
def journal(tmp_path):
    succeed(*RUN, tmp_path)
    return journals(tmp_path)[0]


@pytest.mark.slow
def test_a_journal_cut_anywhere_resumes_to_the_same_bytes(journal, tmp_path):
    whole = journal.read_bytes()
    ends = [index + 1 for index, byte in enumerate(whole) if byte == ord("\n")]
    for length in [0, 5, ends[0], ends[3] - 1, ends[3], ends[3] + 20, ends[-2], len(whole) - 9]:
        journal.write_bytes(whole[:length])
        succeed(*RUN, tmp_path)
        assert journal.read_bytes() == whole


@pytest.mark.slow
@pytest.mark.parametrize(
    "resave",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.rstrip(),
        lambda data: data + b"\n\n",
        lambda data: "".join(json.dumps(json.loads(line)) + "\n" for line in data.splitlines()).encode(),
    ],
    ids=["crlf", "no final newline", "blank lines", "spaced"],
)
def test_a_journal_saved_again_reads_the_same(journal, resave):
    records = read_journal(journal)
    journal.write_bytes(resave(journal.read_bytes()))
    assert read_journal(journal) == records
    assert read_ends(journal) == (records[0], records[-1])


def test_a_torn_journal_with_a_byte_order_mark_goes_on_from_its_last_whole_line(journal):
    whole, records = journal.read_bytes(), read_journal(journal)
    journal.write_bytes(BOM_UTF8 + whole[:-9])
    with open_journal(journal, records[0]) as (opened, _):
        opened.append(records[-1])
    assert journal.read_bytes() == BOM_UTF8 + whole


def test_a_journal_has_one_writer(journal):
    header = read_journal(journal)[0]
    with open_journal(journal, header), pytest.raises(JournalError, match="Another process"):  # noqa: SIM117
        with open_journal(journal, header):
            pass


def test_a_newer_format_is_named(journal):
    journal.write_bytes(journal.read_bytes().replace(b'"format":1', b'"format":99'))
    with pytest.raises(JournalError, match="line 1: the journal has format 99"):
        read_journal(journal)


def test_nothing_is_written_after_a_failed_write(tmp_path):
    class FullOnce(io.BytesIO):
        def write(self, data):
            if self.tell() == 5 and not self.__dict__.get("failed"):
                self.failed = True
                raise OSError(28, "No space left on device")
            return super().write(data[:5])

    disk = FullOnce()
    journal = Journal(tmp_path / "j", disk, "")
    for _ in range(2):
        with pytest.raises(JournalError, match="No space left"):
            journal.append(Faulted("c1", "x"))
    assert len(disk.getvalue()) == 5
