import pytest

from offworld import worlds
from tests.support.command import offworld


@pytest.fixture(autouse=True)
def lockbox(monkeypatch):
    monkeypatch.setitem(worlds._MODULES, "lockbox", "tests.support.lockbox")


@pytest.fixture
def run(tmp_path):
    """Two probes a round open a and b, then c and d, then e and f, then g."""

    def run(*flags, status=0):
        ran = offworld("run", "lockbox", "--probes", 2, "--jobs", 1, "--out", tmp_path, *flags)
        assert ran.status == status, ran.err
        return ran

    return run
