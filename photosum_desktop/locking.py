"""Mutual exclusion between processes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

POLL_INTERVAL_S = 0.1


@contextmanager
def hold_lock(lock_path: Path, on_contention: Callable[[], object]) -> Iterator[None]:
    """Hold an exclusive lock on `lock_path`, and delete that file afterwards.

    `on_contention` is called every `POLL_INTERVAL_S` while another holder has the lock, and may raise to abort.
    The operating system releases the lock of a process that is killed.
    """
    from filelock import FileLock, Timeout

    lock = FileLock(lock_path, timeout=POLL_INTERVAL_S)
    while not lock.is_locked:
        try:
            lock.acquire()
        except Timeout:
            on_contention()
    try:
        yield
    finally:
        # Unlinking before the release is safe: filelock retries after locking an unlinked inode.
        with suppress(OSError):  # Windows cannot unlink an open file; there filelock deletes it on release
            lock_path.unlink()
        lock.release()
