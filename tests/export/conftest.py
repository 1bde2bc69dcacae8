import pytest

from offworld import worlds


@pytest.fixture(autouse=True)
def lockbox(monkeypatch):
    monkeypatch.setitem(worlds._MODULES, "lockbox", "tests.support.lockbox")


@pytest.fixture
def load_dataset(tmp_path, monkeypatch):
    """Hugging Face's own, offline, and reading in small pieces so that a schema that drifts is noticed."""
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    real = datasets.load_dataset

    def load(*arguments, **options):
        return real(*arguments, **options, cache_dir=str(tmp_path / "hf"), chunksize=1 << 16)

    monkeypatch.setattr(datasets, "load_dataset", load)
    return lambda path: load("json", data_files=str(path), split="train")
