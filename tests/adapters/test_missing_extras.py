import sys
from importlib import import_module

import pytest


@pytest.mark.parametrize(
    ("adapter", "library", "extra"),
    [("gymnasium", "gymnasium", "rl"), ("pettingzoo", "pettingzoo", "rl"), ("inspect", "inspect_ai", "inspect")],
)
def test_an_adapter_names_the_extra_that_it_lacks(monkeypatch, adapter, library, extra):
    monkeypatch.delitem(sys.modules, f"offworld.adapters.{adapter}", raising=False)
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(ImportError, match=rf'pip install "\.\[{extra}\]"'):
        import_module(f"offworld.adapters.{adapter}")
