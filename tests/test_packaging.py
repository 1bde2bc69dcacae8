"""What an installed Offworld holds and asks for. `scripts/check_install.py` installs it for real."""

import re
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.command import ROOT

SOURCE = ROOT / "src"


def test_the_wheel_holds_every_module_template_and_static_file(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    files = [path for path in (SOURCE / "offworld").rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    assert packed == {path.relative_to(SOURCE).as_posix() for path in files}
    assert {"html", "css", "js", "svg", "typed"} <= {name.rpartition(".")[2] for name in packed}


def test_every_imported_package_is_declared_with_a_lower_bound():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [each for extra in project["optional-dependencies"].values() for each in extra]
    requirements = [Requirement(each) for each in (*project["dependencies"], *extras)]
    declared = {canonicalize_name(each.name) for each in requirements if ">=" in str(each.specifier)}
    imports = re.compile(r"^ *(?:from (\w+)[\w.]* import |import (\w+)[\w.]*(?: as \w+)?$)", re.MULTILINE)
    imported = {a or b for path in SOURCE.rglob("*.py") for a, b in imports.findall(path.read_text(encoding="utf-8"))}
    providers = packages_distributions()
    outside = imported - sys.stdlib_module_names - {"offworld"}
    assert "msgspec" in outside
    assert {name for name in outside if not declared & set(map(canonicalize_name, providers[name]))} == set()
