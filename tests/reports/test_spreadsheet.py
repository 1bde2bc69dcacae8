import csv

import pytest

from offworld.core.errors import UsageError
from offworld.reports.spreadsheet import write_csv
from tests.analysis.made_rows import paid, row


def written(tmp_path, rows):
    write_csv(rows, tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_axes_are_flattened_and_what_is_unknown_is_empty(tmp_path):
    rows = [row("é", 1, None), row("é", 2, -7, **paid(100, None, axes={"trade": {"balance": -2.5}}))]
    unfinished, finished = written(tmp_path, rows)
    assert (unfinished["status"], unfinished["score"], unfinished["trade.balance"]) == ("unfinished", "", "")
    assert (finished["player"], finished["score"], finished["trade.balance"]) == ("é", "-7", "-2.5")
    assert (finished["dollars"], finished["usage.input"], finished["options.turns"]) == ("", "90", "80")


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-2+3", "'-2+3"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("\t=1", "' =1"),
        ("a;=1", "a;'=1"),
        ("a\n=1", "a =1"),
        ("chat:a-b@http://x", "chat:a-b@http://x"),
    ],
)
def test_text_cannot_become_a_formula(tmp_path, text, cell):
    (line,) = written(tmp_path, [row(text, 1, None, fault=text, served=(text,), axes={text: {"m": 1}})])
    assert line["player"] == line["fault"] == line["served"] == cell
    assert f"{cell}.m" in line


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing/out.csv", "No such file"),
        (".", "Is a directory"),
        ("match.jsonl", "a run's own files"),
        ("tracks.json", "a run's own files"),
    ],
)
def test_a_bad_path_is_explained(tmp_path, name, cause):
    with pytest.raises(UsageError, match=cause):
        write_csv([row("p", 1, 1)], tmp_path / name)
