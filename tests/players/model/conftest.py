from contextlib import ExitStack

import pytest

from tests.support.providers import WIRES, Provider


@pytest.fixture(params=WIRES)
def wire(request):
    return request.param


@pytest.fixture
def serve(monkeypatch):
    """Starts providers, whose key is then in the environment."""
    with ExitStack() as stack:

        def start(*arguments, **options):
            provider = stack.enter_context(Provider(*arguments, **options))
            for name, value in provider.environment.items():
                monkeypatch.setenv(name, value)
            return provider

        yield start


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "episode.jsonl"
