"""Plays a backlog on a Dask cluster, over a shared folder. `docs/cluster.md` is its manual.

The run's `dispatcher` sends batches. On a worker, a task is a `relay` to a `runner` process, which plays them.
"""
