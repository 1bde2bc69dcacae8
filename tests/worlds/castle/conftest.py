import pytest

from tests.worlds.castle.sandbox import Sandbox


@pytest.fixture
def box():
    return Sandbox()
