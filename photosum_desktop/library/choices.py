"""Everything that the user decided, in a file of its own with a backup, and with undo."""

import json
import shutil
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from photosum_desktop.errors import PhotoSumError
from photosum_desktop.library.schema import CHOICES_ID, CHOICES_MIGRATIONS
from photosum_desktop.library.store import Damaged, Store

type Changes = Mapping[tuple[str, str], Any]  # kind and key to a JSON value; None removes


@dataclass(frozen=True)
class Edit:
    label: str
    before: Changes
    after: Changes


class Choices:
    """JSON values by kind and key. What `of` returns is never changed afterwards, so any thread may hold it."""

    def __init__(self, path: Path) -> None:
        self.notice = ""  # set when the backup had to be used
        self._backup = path.with_name(f"{path.name}.backup")
        self._lock = threading.RLock()
        self._values: dict[str, dict[str, Any]] = {}
        self._revision = -1
        self._done: list[Edit] = []
        self._undone: list[Edit] = []
        if self._backup.exists() and not (path.exists() and path.stat().st_size):
            self._restore(path, "were missing")
        try:
            self._open(path)
        except Damaged:
            if not self._backup.exists():
                raise
            self._restore(path, "were damaged")
            self._open(path)

    def _open(self, path: Path) -> None:
        self._store = Store(path, CHOICES_ID, CHOICES_MIGRATIONS, "It holds your choices, and was left as it is.")
        try:
            self.refresh()
        except Damaged:
            self._store.close()
            raise

    def _restore(self, path: Path, cause: str) -> None:
        try:
            for ending in ("", "-wal", "-shm"):
                if (broken := Path(f"{path}{ending}")).exists():
                    broken.rename(f"{path}.damaged-{time.time_ns()}{ending}")
            shutil.copyfile(self._backup, path)
        except OSError as error:
            raise PhotoSumError(f"Your choices in {path} {cause} and cannot be restored: {error.strerror}.") from error
        self.notice = f"Your choices in {path} {cause}, and have been restored from their backup."

    def close(self) -> None:
        self._store.close()

    def of(self, kind: str) -> Mapping[str, Any]:
        return self._values.get(kind, {})

    @property
    def revision(self) -> int:
        """Changes whenever any choice does."""
        return self._revision

    def kinds(self) -> list[str]:
        return list(self._values)

    def refresh(self) -> bool:
        """Take in what another process has changed. True if there was anything."""
        with self._lock, self._store.read() as db:
            (revision,) = db.execute("SELECT number FROM revision").fetchone()
            if revision == self._revision:
                return False
            values: dict[str, dict[str, Any]] = {}
            for kind, key, value in db.execute("SELECT kind, key, value FROM choices ORDER BY rowid"):
                values.setdefault(json.loads(kind), {})[json.loads(key)] = json.loads(value)
            self._values, self._revision = values, revision
            return True

    def edit(self, label: str, changes: Changes) -> None:
        """Make changes that can be undone as one. Within a kind, the latest key comes last."""
        with self._lock:
            before = {(kind, key): self.of(kind).get(key) for kind, key in changes}
            if before != changes:
                self._write(changes)
                self._done.append(Edit(label, before, changes))
                self._undone.clear()

    def remember(self, changes: Changes) -> None:
        """Make changes that are not for undoing, such as where a control stands."""
        with self._lock:
            if any(self.of(kind).get(key) != value for (kind, key), value in changes.items()):
                self._write(changes)

    @property
    def next_undo(self) -> str | None:
        return next((edit.label for edit in self._done[-1:]), None)

    @property
    def next_redo(self) -> str | None:
        return next((edit.label for edit in self._undone[-1:]), None)

    def undo(self) -> None:
        with self._lock:
            if self._done:
                self._write(self._done[-1].before)
                self._undone.append(self._done.pop())

    def redo(self) -> None:
        with self._lock:
            if self._undone:
                self._write(self._undone[-1].after)
                self._done.append(self._undone.pop())

    def _write(self, changes: Changes) -> None:
        # Kinds and keys are JSON too, which carries the bytes of a path that is not UTF-8.
        rows = [(json.dumps(kind), json.dumps(key), json.dumps(value)) for (kind, key), value in changes.items()]
        with self._store.write() as db:
            db.executemany("INSERT OR REPLACE INTO choices VALUES (?, ?, ?)", [r for r in rows if r[2] != "null"])
            db.executemany("DELETE FROM choices WHERE kind = ? AND key = ?", [r[:2] for r in rows if r[2] == "null"])
            db.execute("UPDATE revision SET number = number + 1")
        values = self._values | {kind: dict(self.of(kind)) for kind in {kind for kind, _ in changes}}
        for (kind, key), (_, _, value) in zip(changes, rows, strict=True):
            values[kind].pop(key, None)
            if value != "null":
                values[kind][key] = json.loads(value)
        self._values = values
        self._revision += 1
        self.refresh()
        try:
            self._store.copy_to(self._backup)
        except (PhotoSumError, OSError) as error:  # the change itself is safe, and the next one tries again
            self.notice = f"The backup of your choices could not be written: {error}"
