from importlib import import_module

import pytest

from offworld.core.errors import UsageError
from offworld.core.extras import needing_extra


@pytest.mark.parametrize("caught_as", [UsageError, ImportError])
def test_a_missing_library_names_itself_and_the_install_command(caught_as):
    with pytest.raises(caught_as, match=r'(?s)no_such_library.*pip install "\.\[rl\]"'), needing_extra("rl"):
        import_module("no_such_library")
