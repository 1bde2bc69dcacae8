import pytest

from offworld.core.streams import Key
from offworld.worlds.aliencode import SUBJECT


@pytest.fixture(scope="session")
def lab():
    """World 1."""
    return SUBJECT.generate(Key().seed(SUBJECT.id, 1), "generated", "all")


@pytest.fixture(scope="session")
def classic():
    return SUBJECT.generate(0, "classic", "all")
