"""The code on a docs page, and packages that are installed by their real entry points."""

import re
import shlex
import sys
import tomllib
from contextlib import contextmanager

import pytest

from offworld import worlds
from tests.support.command import ROOT, succeed


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.DOTALL | re.MULTILINE)


def run_commands(page):
    """Runs each command of the page in the current folder, and gives its output by its line."""
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    return {line: succeed(*shlex.split(line)[1:]).out for line in lines}


@contextmanager
def installed(folder, name, source, entry_points):
    """A package of one module, which this process and its children can find."""
    info = folder / f"{name}-1.0.dist-info"
    info.mkdir(parents=True)
    (folder / f"{name}.py").write_text(source)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    groups = (
        f"[{group}]\n" + "".join(f"{key} = {value}\n" for key, value in named.items())
        for group, named in entry_points.items()
    )
    (info / "entry_points.txt").write_text("".join(groups))
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        patch.setenv("PYTHONPATH", str(folder), prepend=":")
        worlds._plugged_in.cache_clear()
        try:
            yield
        finally:
            worlds._plugged_in.cache_clear()
            sys.modules.pop(name, None)


def installed_from(page, folder):
    project = tomllib.loads(blocks(page, "toml")[0])["project"]
    source = "\n\n".join(blocks(page, "python"))
    return installed(folder, project["name"].replace("-", "_"), source, project["entry-points"])
