from contextlib import closing, contextmanager

import pytest

from searchapp.workers.local import LocalPool


@contextmanager
def one_worker_for_all_runs():
    """Starting a worker process takes longer than a small run, so the runs in this block share one."""
    with closing(LocalPool(1)) as pool, pytest.MonkeyPatch.context() as patch:
        patch.setattr(pool, "close", lambda: None)
        patch.setattr("searchapp.workers.LocalPool", lambda size: pool)
        yield
