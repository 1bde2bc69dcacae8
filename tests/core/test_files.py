import os
import stat
import subprocess
import sys

import pytest

from offworld.core.files import replacing


def write(path, text, **options):
    with replacing(path, **options) as draft:
        draft.write_text(text)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("old", [None, "old"])
def test_an_error_leaves_what_was_there_and_no_draft(tmp_path, old):
    path = tmp_path / "out.csv"
    if old:
        path.write_text(old)
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [each.read_text() for each in tmp_path.iterdir()] == ([old] if old else [])


def test_a_new_file_has_the_usual_mode_and_a_replaced_one_keeps_its_own(tmp_path):
    path, usual = tmp_path / ("n" * 255), tmp_path / "usual"
    usual.touch()
    write(path, "one")
    assert mode(path) == mode(usual)
    path.chmod(0o640)
    write(path, "two")
    assert (path.read_text(), mode(path)) == ("two", 0o640)


def test_a_link_stays_a_link_even_if_it_leads_nowhere_yet(tmp_path):
    link, target = tmp_path / "link", tmp_path / "target"
    link.symlink_to(target)
    for text in ("one", "two"):
        write(link, text)
        assert (link.is_symlink(), target.read_text()) == (True, text)


def test_a_private_file_is_never_readable_by_others_and_follows_no_link(tmp_path):
    link, target = tmp_path / "link", tmp_path / "target"
    target.write_text("public")
    link.symlink_to(target)
    with replacing(link, private=True) as draft:
        assert mode(draft) == 0o600
        draft.write_text("secret")
    assert (link.read_text(), mode(link), target.read_text()) == ("secret", 0o600, "public")


def test_a_pipe_stays_a_pipe_and_gets_only_a_finished_draft(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    with pytest.raises(ValueError, match="cut"), replacing(pipe) as draft:
        draft.write_text("half")
        raise ValueError("cut")
    write(pipe, "whole")
    assert (os.read(reader, 100), pipe.is_fifo()) == (b"whole", True)
    os.close(reader)


def test_standard_output_that_goes_to_a_file_is_added_to(tmp_path):
    log = tmp_path / "log"
    script = (
        "from pathlib import Path; from offworld.core.files import replacing\n"
        "print('before', flush=True)\n"
        "with replacing(Path('/dev/stdout')) as draft: draft.write_text('table\\n')\n"
        "print('after')"
    )
    with log.open("w") as out:
        subprocess.run([sys.executable, "-c", script], stdout=out, check=True)
    assert log.read_text() == "before\ntable\nafter\n"


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(IsADirectoryError):
        write(tmp_path, "text")
