"""What an installed Offworld holds and asks for. `scripts/check_install.py` installs it for real."""

import re
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from offworld.core.extras import DISTRIBUTIONS, LEFT_OUT_OF_SLIM, TRAINERS
from tests.support.command import ROOT

pytestmark = pytest.mark.slow

SOURCE = ROOT / "src"
SLIM = ROOT / "slim"


def project_in(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize("folder", [ROOT, SLIM], ids=DISTRIBUTIONS)
def test_the_wheel_holds_every_module_template_and_static_file(tmp_path, folder):
    (wheel,) = WheelBuilder(str(folder)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    files = [path for path in SOURCE.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    assert packed == {path.relative_to(SOURCE).as_posix() for path in files}
    assert {"html", "css", "js", "svg", "typed"} <= {name.rpartition(".")[2] for name in packed}


def test_every_imported_package_is_declared_with_a_lower_bound():
    project = project_in(ROOT)
    extras = [each for extra in project["optional-dependencies"].values() for each in extra]
    requirements = [Requirement(each) for each in (*project["dependencies"], *extras)]
    declared = {canonicalize_name(each.name) for each in requirements if ">=" in str(each.specifier)}
    imports = re.compile(r"^ *(?:from (\w+)[\w.]* import |import (\w+)[\w.]*(?: as \w+)?$)", re.MULTILINE)
    imported = {a or b for path in SOURCE.rglob("*.py") for a, b in imports.findall(path.read_text(encoding="utf-8"))}
    providers = packages_distributions()
    # A trainer's adapter checks its version on import, and TRL brings torch and datasets.
    outside = imported - sys.stdlib_module_names - {"offworld", *TRAINERS, "torch", "datasets"}
    assert "msgspec" in outside
    assert {name for name in outside if not declared & set(map(canonicalize_name, providers[name]))} == set()


def test_slim_is_the_same_project_without_what_trainers_pin():
    full, slim = project_in(ROOT), project_in(SLIM)
    assert (full["name"], slim["name"]) == DISTRIBUTIONS
    left_out = {Requirement(each).name: [each] for each in full["dependencies"] if each.startswith(LEFT_OUT_OF_SLIM)}
    assert left_out.keys() == set(LEFT_OUT_OF_SLIM)
    left_out["openai"] += [each for each in full["dependencies"] if "openai]" in each]
    kept = [each.replace(",openai]", "]") for each in full["dependencies"] if not each.startswith(LEFT_OUT_OF_SLIM)]
    assert slim.pop("dependencies") == kept
    assert slim.pop("optional-dependencies") == full["optional-dependencies"] | left_out
    own = {"name", "description", "readme", "dependencies", "optional-dependencies"}
    assert {key: slim[key] for key in slim.keys() - own} == {key: full[key] for key in full.keys() - own}
    assert (SLIM / "LICENSE").read_bytes() == (ROOT / "LICENSE").read_bytes()


def test_only_the_server_imports_what_slim_leaves_out():
    """The Inspect adapter is passed over, since it is slow to import and has an extra of its own.

    So are the trainers', which need their trainers.
    """
    program = f"""
import importlib, pathlib, sys
sys.modules.update(dict.fromkeys({LEFT_OUT_OF_SLIM}))
source = pathlib.Path(sys.argv[1])
for path in sorted(source.rglob("*.py")):
    name = ".".join(path.relative_to(source).with_suffix("").parts).removesuffix(".__init__")
    if not name.endswith(("__main__", *{tuple(TRAINERS)})) and ".inspect" not in name:
        try:
            importlib.import_module(name)
        except ModuleNotFoundError:
            print(name.removeprefix("offworld."))
"""
    ran = subprocess.run([sys.executable, "-c", program, SOURCE], capture_output=True, text=True, check=True)
    assert ran.stdout.split() == ["api.playing.hosting", "server.endpoint", "server.listener"]
