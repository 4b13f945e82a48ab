"""Running one function over many photos on every core. Pillow, NumPy and onnxruntime release the GIL."""

import os
import sys
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache
from itertools import islice

MOST_WORKERS = 12  # past this the parts that hold the GIL leave nothing to gain
NICENESS = 10


def worker_count() -> int:
    cores = os.process_cpu_count() or 1
    return min(cores - (cores > 4), MOST_WORKERS)


def yield_to_desktop(niceness: int = NICENESS) -> None:
    if sys.platform == "linux":  # the only system on which a thread has a niceness of its own
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), niceness)


@cache
def one_blas_thread() -> None:
    """Our matrices are small and our threads many: BLAS's own threads would only spin."""
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)


def in_parallel[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> Generator[tuple[Item, Result]]:
    """Results as they finish. Items are drawn only a little ahead, so their order can change while this runs."""
    one_blas_thread()
    workers, waiting = worker_count(), iter(items)
    running: dict[Future[Result], Item] = {}
    pool = ThreadPoolExecutor(workers, "photosum-worker", yield_to_desktop)
    try:
        while True:
            running |= {pool.submit(work, item): item for item in islice(waiting, 3 * workers - len(running))}
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
    finally:
        pool.shutdown(cancel_futures=True)
