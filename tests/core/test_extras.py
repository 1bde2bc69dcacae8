from importlib import import_module, metadata
from types import SimpleNamespace

import pytest

import offworld
from offworld.core import extras
from offworld.core.errors import UsageError
from offworld.core.extras import needing_extra


@pytest.mark.parametrize("caught_as", [UsageError, ImportError])
def test_a_missing_library_names_itself_and_the_install_command(caught_as):
    with pytest.raises(caught_as, match=r'(?s)no_such_library.*pip install "\.\[rl\]"'), needing_extra("rl"):
        import_module("no_such_library")


@pytest.fixture
def slim(monkeypatch, tmp_path):
    """Gives the versions of mcp and openai, for the test to fill."""
    info = tmp_path / "offworld_slim-7.0.dist-info"
    info.mkdir()
    needs = 'Requires-Dist: mcp>=2.4.1; extra == "mcp"\nRequires-Dist: openai>=3; extra == "openai"\n'
    (info / "METADATA").write_text(f"Name: offworld-slim\nVersion: 7.0\n{needs}")
    versions, real = {}, metadata.distribution

    def distribution(name):
        if name == "offworld-slim":
            return metadata.Distribution.at(info)
        if name not in (extras.FULL, *extras.LEFT_OUT_OF_SLIM):
            return real(name)
        if name not in versions:
            raise metadata.PackageNotFoundError(name)
        return SimpleNamespace(version=versions[name])

    monkeypatch.setattr(metadata, "distribution", distribution)
    for cached in ("installed", "release"):
        monkeypatch.setattr(extras, cached, getattr(extras, cached).__wrapped__)
    return versions


def test_slim_knows_its_release_and_its_own_install_command(slim):
    assert extras.release() == "7.0"
    with pytest.raises(UsageError, match=r'pip install "\./slim\[rl\]"'), needing_extra("rl"):
        import_module("no_such_library")


@pytest.mark.parametrize(("found", "cause"), [({}, "not installed"), ({"mcp": "2.0.0", "openai": "2.54.0"}, ">=")])
@pytest.mark.parametrize(
    ("player", "package"),
    [("mcp", "mcp"), ("chat:m@http://127.0.0.1:1/v1", "openai"), ("openai:m", "openai"), ("deepseek:m", "openai")],
)
def test_a_missing_or_older_package_is_named_before_anything_is_played(slim, tmp_path, player, package, found, cause):
    slim |= found
    spec = {"model": player} | ({"base_url": "http://127.0.0.1:1/v1"} if player.endswith(":m") else {})
    with pytest.raises(UsageError, match=rf'(?s){cause}.*pip install "\./slim\[{package}\]"'):
        offworld.run("castle", players={"a": spec}, seeds="1", out=tmp_path / "run", progress=lambda _: None)
    assert not (tmp_path / "run").exists()
