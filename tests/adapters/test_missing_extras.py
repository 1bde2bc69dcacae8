import sys
from importlib import import_module, metadata

import pytest

from offworld.core.extras import TRAINERS


@pytest.mark.parametrize(
    ("adapter", "library", "extra"),
    [("gymnasium", "gymnasium", "rl"), ("pettingzoo", "pettingzoo", "rl"), ("inspect", "inspect_ai", "inspect")],
)
def test_an_adapter_names_the_extra_that_it_lacks(monkeypatch, adapter, library, extra):
    monkeypatch.delitem(sys.modules, f"offworld.adapters.{adapter}", raising=False)
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(ImportError, match=rf'pip install "\.\[{extra}\]"'):
        import_module(f"offworld.adapters.{adapter}")


@pytest.mark.parametrize("trainer", TRAINERS)
@pytest.mark.parametrize("found", [None, "0.1.9"])
def test_a_trainers_adapter_names_the_release_that_it_needs(monkeypatch, trainer, found):
    def version(name, installed=metadata.version):
        if name != trainer:
            return installed(name)
        if found is None:
            raise metadata.PackageNotFoundError(name)
        return found

    monkeypatch.setattr(metadata, "version", version)
    with pytest.raises(ImportError, match=rf'(?s){found or "none"} is installed.*pip install ./slim "{trainer}=='):
        import_module(f"offworld.adapters.{trainer}")
