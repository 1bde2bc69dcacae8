"""Which distribution is installed, and importing the libraries that it may lack."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import metadata

from offworld.core.errors import UsageError

FULL, SLIM = DISTRIBUTIONS = ("offworld", "offworld-slim")
# Trainers pin other versions of these. Each is part of a plain install, and an extra of the slim one.
LEFT_OUT_OF_SLIM = ("mcp", "openai")
# The releases that the adapters are written against. They are no extras, since their pins exclude each other.
TRAINERS = {"verifiers": "verifiers==0.4.*", "trl": "trl==1.21.*", "openenv": "openenv==0.10.*"}


class MissingExtra(UsageError, ImportError):
    """A command reports it as a wrong call, and a program can catch it as a failed import."""


@cache
def installed() -> metadata.Distribution:
    with suppress(metadata.PackageNotFoundError):
        return metadata.distribution(FULL)
    return metadata.distribution(SLIM)


@cache
def release() -> str:
    """Offworld's version, under either name."""
    return installed().version


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Goes around the imports of an extra's libraries, and names the install command if one is missing."""
    if extra in LEFT_OUT_OF_SLIM:
        check_version(extra)
    try:
        yield
    except ModuleNotFoundError as error:
        raise _missing(extra, str(error)) from None


def check_version(package: str) -> None:
    """A trainer's older version may import well, and then fail in mid-episode."""
    from packaging.requirements import Requirement

    try:
        found = metadata.version(package)
    except metadata.PackageNotFoundError:
        raise _missing(package, "it is not installed") from None
    for wanted in (Requirement(each) for each in installed().requires or () if each.startswith(package)):
        if wanted.name == package and not wanted.specifier.contains(found, prereleases=True):
            raise _missing(package, f"{found} is installed, and Offworld needs {package}{wanted.specifier}")


def check_trainer(name: str) -> None:
    """Comes before its adapter's imports."""
    from packaging.requirements import Requirement

    wanted, found = Requirement(TRAINERS[name]), None
    with suppress(metadata.PackageNotFoundError):
        found = metadata.version(name)
    if not (found and wanted.specifier.contains(found, prereleases=True)):
        raise MissingExtra(
            f"This needs {wanted}, and {found or 'none'} is installed.\n"
            f'In a clone of Offworld and an environment of its own, run: pip install ./slim "{wanted}"'
        )


def _missing(extra: str, cause: str) -> MissingExtra:
    is_package = extra in LEFT_OUT_OF_SLIM
    if installed().name == FULL:
        command = "pip install ." if is_package else f'pip install ".[{extra}]" (or: uv sync --extra {extra})'
    else:
        command = f'pip install "./slim[{extra}]"'
        if is_package:
            command += f"\nIf a trainer holds {extra} at another version, run `pip install .` in a new environment."
    needed = f"the {extra!r} package" if is_package else f"Offworld's {extra!r} extra"
    return MissingExtra(f"This needs {needed}: {cause}.\nIn a clone of Offworld, run: {command}")
