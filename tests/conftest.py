import gc
import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_environment(monkeypatch, tmp_path_factory):
    """A developer's keys, terminal settings and kept verdicts reach no test."""
    for name in list(os.environ):
        if name.endswith(("_API_KEY", "_AUTH_TOKEN", "_BASE_URL")) or name in ("OFFWORLD_KEY", "FORCE_COLOR"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("OFFWORLD_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))


def pytest_collection_finish():
    # Collection imports every extra, and each full garbage collection would walk all of their objects.
    gc.freeze()
