import pytest

from tests.worlds.castle.v2.sandbox import Sandbox


@pytest.fixture
def box():
    return Sandbox()


@pytest.fixture
def met(box):
    """On turn 2, with c1 and c2 in contact and each knowing where the other lives."""
    box.meet()
    box.c1.rivals["c2"].home, box.c2.rivals["c1"].home = box.c2.home, box.c1.home
    return box
