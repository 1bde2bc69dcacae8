import pytest

from offworld.core.streams import Key
from offworld.worlds.aliencode import VERSIONS

V1 = VERSIONS[0].subject


@pytest.fixture(scope="session")
def lab():
    """Seed 1 of version 1."""
    return V1.generate(Key().seed(V1.id, 1), "generated", "all")


@pytest.fixture(scope="session")
def classic():
    return V1.generate(0, "classic", "all")
