import tempfile

import pytest

from tests.support.serving import serve_process


@pytest.fixture(autouse=True)
def own_temporary_folder(tmp_path_factory, monkeypatch):
    """Each seat's configs are kept in a temporary folder."""
    folder = str(tmp_path_factory.mktemp("temporary"))
    monkeypatch.setattr(tempfile, "tempdir", folder)
    monkeypatch.setenv("TMPDIR", folder)


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """The folder of a `serve` process that the tests share. Nothing that they send may make it print a secret."""
    folder = tmp_path_factory.mktemp("served") / "run"
    with serve_process(folder) as process:
        yield folder
        process.terminate()
        assert process.wait(60) == 0
    output = folder.with_name("serve.log").read_text()
    assert "Traceback" not in output
    assert "ow_" not in output
