import pytest

from offworld.core.errors import UsageError
from offworld.runner.cluster.lease import Lease, is_held, open_lease


def test_every_worker_sees_a_lease_end(tmp_path):
    lease = Lease(tmp_path)
    with open_lease(lease.path) as one, open_lease(lease.path) as other:
        assert is_held(one) and is_held(other)
        lease.end()
        assert not is_held(one) and not is_held(other)


def test_a_folder_that_is_not_shared_or_shares_no_locks_is_refused(tmp_path):
    lease = Lease(tmp_path)
    lease.end()
    with pytest.raises(UsageError, match="File locks in .* do not reach it"):  # noqa: RUF043
        open_lease(lease.path)
    lease.remove()
    with pytest.raises(UsageError, match="cannot see or write the run's folder"):
        open_lease(lease.path)
