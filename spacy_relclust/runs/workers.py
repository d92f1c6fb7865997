"""Runs one function over shards of records: here, in local processes, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice
from typing import Any, Protocol, TypeVar

from ..errors import RelclustError
from ..record import Record

T = TypeVar("T")
Shard = list[Record]

#: About a second of work: little to lose in a crash, and little for an idle worker to wait on.
SHARD_CHARACTERS = 60_000
SHARD_RECORDS = 250
CRASHED = "documents skipped because they killed their worker"


def shards_of(records: Iterable[Record]) -> Iterator[Shard]:
    shard: Shard = []
    size = 0
    for record in records:
        shard.append(record)
        size += len(record.text)
        if size >= SHARD_CHARACTERS or len(shard) >= SHARD_RECORDS:
            yield shard
            shard, size = [], 0
    if shard:
        yield shard


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool(Protocol):
    #: What a future raises when its worker has died.
    lost: type[Exception]

    def size(self) -> int: ...
    def submit(self, work: Callable[[Shard], Any], shard: Shard) -> Any: ...
    def restart(self) -> None: ...
    def close(self) -> None: ...


def map_records(
    work: Callable[[Shard], list[T]],
    records: Iterable[Record],
    *,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[list[tuple[Record, T | None]]]:
    """Each shard's records with their results, in order. None marks one that kills its worker."""
    if jobs < 1:
        raise RelclustError(f"The number of jobs must be 1 or more, not {jobs}.")
    shards = shards_of(records)
    opening = list(islice(shards, jobs))
    shards = chain(opening, shards)
    if scheduler is None and len(opening) < 2:
        for shard in shards:
            yield list(zip(shard, work(shard), strict=True))
        return

    pool: Pool = LocalPool(len(opening)) if scheduler is None else DaskPool(scheduler)
    running: deque[tuple[Shard, Any]] = deque()
    try:
        while True:
            # A short queue keeps memory flat and every worker busy.
            for shard in islice(shards, max(0, 4 * pool.size() - len(running))):
                running.append((shard, pool.submit(work, shard)))
            if not running:
                return
            shard, future = running.popleft()
            try:
                results = future.result()
            except pool.lost:
                pool.restart()
                results = _isolate(pool, work, shard)
                shards = chain([waiting for waiting, _ in running], shards)
                running.clear()
            yield list(zip(shard, results, strict=True))
    finally:
        pool.close()


def _isolate(pool: Pool, work: Callable[[Shard], list[T]], shard: Shard) -> list[T | None]:
    """Try a shard again by itself, halving it until any record that kills workers is alone."""
    try:
        pool.submit(work, []).result()
    except pool.lost:
        raise RelclustError(
            "Workers die before they read a document. Check the free memory, or use one job. "
            "A script that asks for several jobs needs an `if __name__ == '__main__':` guard."
        ) from None
    # A lone record gets a second chance, since a worker can also be killed from outside.
    for _ in range(2 if len(shard) == 1 else 1):
        try:
            return list(pool.submit(work, shard).result())
        except pool.lost:
            pool.restart()
    if len(shard) == 1:
        return [None]
    half = len(shard) // 2
    return _isolate(pool, work, shard[:half]) + _isolate(pool, work, shard[half:])


class LocalPool:
    lost: type[Exception] = BrokenProcessPool

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._executor = self._start()

    def _start(self) -> ProcessPoolExecutor:
        # A forked worker would inherit the run's lock and its database connection.
        context = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(self._jobs, context, initializer=_follow_parent)

    def size(self) -> int:
        return self._jobs

    def submit(self, work: Callable[[Shard], Any], shard: Shard) -> Any:
        try:
            return self._executor.submit(work, shard)
        except BrokenProcessPool:
            self.restart()
            return self._executor.submit(work, shard)

    def restart(self) -> None:
        self.close()
        self._executor = self._start()

    def close(self) -> None:
        self._executor.shutdown(wait=True, cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and stop when the parent does, however it ends."""

    def wait_and_exit() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait_and_exit, daemon=True).start()


class DaskPool:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client, KilledWorker
        except ImportError:
            raise RelclustError(
                'A scheduler needs Dask. In a clone of the project, run: pip install ".[dask]"'
            ) from None
        self.lost: type[Exception] = KilledWorker
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise RelclustError(f"No Dask scheduler answers at {address}: {error}") from None

    def size(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def submit(self, work: Callable[[Shard], Any], shard: Shard) -> Any:
        # Bound into one callable, or Dask would search the records for its own task objects.
        return self._client.submit(lambda: work(shard), pure=False)

    def restart(self) -> None:
        """The cluster replaces its own workers."""

    def close(self) -> None:
        self._client.close()
