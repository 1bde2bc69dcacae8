"""The operating system's limit on open files, which journals and connections share."""

import resource
from contextlib import suppress

from offworld.journal.records import Header

# For the libraries, the operator's commands and the files that are open for a moment.
SPARE_FILES = 64

_MOST_FILES = (65_536, 10_240)


def allow_open_files() -> int:
    """Raises the soft limit, which is often 256 or 1,024, and gives it. macOS may refuse more than 10,240."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return max(_MOST_FILES)
    for most in _MOST_FILES:
        wanted = max(soft, most if hard == resource.RLIM_INFINITY else min(most, hard))
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            return wanted
    return soft


def files_of(header: Header) -> int:
    """A journal, and two connections for each player that is not built in."""
    return 1 + 2 * sum(not kind.is_built_in for kind in header.kinds)
