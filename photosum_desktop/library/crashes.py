"""Surviving files that crash a native decoder.

Each thread notes the file that it is about to read. Notes left by a process that died name the suspects; as it may
merely have been killed, each suspect is tried in a process of its own before it is blamed.
"""

import os
import secrets
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import BaseFileLock, FileLock, Timeout

from photosum_desktop.media.facts import Unreadable

PROBE_S = 120
CRASHES = "it crashes the decoder"
_LOCK = "alive.lock"


def _survives(path: str) -> bool:
    program = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-P", "-m", "photosum_desktop"]
    try:
        return subprocess.run([*program, "probe", path], capture_output=True, timeout=PROBE_S).returncode == 0
    except subprocess.TimeoutExpired:
        return False


class CrashGuard:
    def __init__(self, folder: Path) -> None:
        self._folder, self._own = folder, folder / secrets.token_hex(8)
        self._starting = threading.Lock()
        self._alive: BaseFileLock | None = None
        self._crashers: dict[str, int] = {}  # path to modification time
        self._idle: list[BinaryIO] = []

    @contextmanager
    def reading(self, path: str) -> Iterator[None]:
        """Raises `Unreadable` for a file that is known to crash."""
        note = self._note()
        try:
            if path in self._crashers and self._crashers[path] == _modified(path):
                raise Unreadable(CRASHES)
            _write(note, os.fsencode(path))
            yield
        finally:
            if note:
                _write(note, b"")
                self._idle.append(note)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()
        if self._alive:
            self._alive.release()
            shutil.rmtree(self._own, ignore_errors=True)
            self._alive = None

    def _note(self) -> BinaryIO | None:
        """None where nothing can be written: photos can still be looked at there."""
        with suppress(IndexError):
            return self._idle.pop()
        with self._starting, suppress(OSError):
            if not self._alive:
                self._try_suspects()
                self._own.mkdir(parents=True, exist_ok=True)
                self._alive = FileLock(self._own / _LOCK, thread_local=False)
                self._alive.acquire()
            return (self._own / f"{secrets.token_hex(4)}.note").open("wb", buffering=0)
        return None

    def _try_suspects(self) -> None:
        for folder in {note.parent for note in self._folder.glob("*/*.note")}:
            with suppress(Timeout, FileNotFoundError):
                with FileLock(folder / _LOCK, timeout=0):
                    suspects = {os.fsdecode(note.read_bytes().partition(b"\0")[0]) for note in folder.glob("*.note")}
                    self._crashers |= {path: _modified(path) for path in suspects if path and not _survives(path)}
                shutil.rmtree(folder, ignore_errors=True)


def _modified(path: str) -> int:
    with suppress(OSError):
        return os.stat(path).st_mtime_ns
    return 0


def _write(note: BinaryIO | None, path: bytes) -> None:
    if note:
        with suppress(OSError):
            note.seek(0)
            note.write(path + b"\0")
