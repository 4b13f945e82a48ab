"""One SQLite file: opening it safely, migrating it, and turning its failures into errors that a user can act on."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from photosum_desktop.errors import PhotoSumError

if TYPE_CHECKING:
    from sqlite_utils import Database

type Migration = Callable[[Database], None]  # number n takes a file from format n - 1 to n

BUSY_S = 60.0  # how long to wait for another PhotoSum's write
_CAUSES = {
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full",
    sqlite3.SQLITE_READONLY: "is read-only",
    sqlite3.SQLITE_PERM: "may not be opened",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened: check that it is a file, and that it and its folder may be written to",
    sqlite3.SQLITE_IOERR: "cannot be read or written: the disk is full, failing or gone",
    sqlite3.SQLITE_BUSY: "is kept locked by another program",
}


class Damaged(PhotoSumError):
    """The file is no sound SQLite database."""


class Store:
    """Any thread may read at any time. Writers take turns, also with other processes."""

    def __init__(self, path: Path, application_id: int, migrations: Sequence[Migration], remedy: str = "") -> None:
        self.path, self._remedy = path, remedy
        self._idle: list[sqlite3.Connection] = []
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with self.read() as db:
                ready = self._format(db, application_id, len(migrations)) == len(migrations)
            if not ready:
                self._migrate(application_id, migrations)
        except BaseException as error:
            self.close()
            if isinstance(error, OSError):
                raise PhotoSumError(f"The library {path} cannot be made or opened: {error.strerror}.") from error
            raise

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """One consistent view of the file."""
        with self._connection() as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def write(self) -> Iterator[sqlite3.Connection]:
        """All or nothing."""
        with self._connection() as db:
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.commit()

    def copy_to(self, target: Path) -> None:
        partial = target.with_name(f"{target.name}.{os.getpid()}.partial")
        try:
            with self._connection() as db, closing(sqlite3.connect(partial)) as copy:
                db.backup(copy)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            try:
                db = self._idle.pop()
            except IndexError:
                db = sqlite3.connect(self.path, timeout=BUSY_S, isolation_level=None, check_same_thread=False)
            try:
                yield db
            finally:
                self._idle.append(db) if self._rolled_back(db) else db.close()
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise Damaged(f"{self.path} is damaged, or is no PhotoSum library. {self._remedy}".strip()) from error
            if code in _CAUSES:
                raise PhotoSumError(f"The library {self.path} {_CAUSES[code]}.") from error
            raise

    @staticmethod
    def _rolled_back(db: sqlite3.Connection) -> bool:
        try:
            db.rollback()
        except sqlite3.Error:
            return False
        return True

    def _format(self, db: sqlite3.Connection, application_id: int, newest: int) -> int:
        found, version = (db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version"))
        is_blank = not db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]
        if found != application_id and not (is_blank and found == version == 0):
            raise PhotoSumError(f"{self.path} is a database of another kind, not a PhotoSum library.")
        if version > newest:
            raise PhotoSumError(
                f"{self.path} comes from a newer PhotoSum (format {version}; this one reads up to {newest}). "
                "Update PhotoSum to open it."
            )
        return int(version)

    def _migrate(self, application_id: int, migrations: Sequence[Migration]) -> None:
        from filelock import FileLock
        from sqlite_utils import Database

        with FileLock(f"{self.path}.lock"):
            with self._connection() as db:
                version = self._format(db, application_id, len(migrations))
                db.execute("PRAGMA journal_mode = WAL")
            if 0 < version < len(migrations):
                self.copy_to(self.path.with_name(f"{self.path.name}.format-{version}.backup"))
            with self.write() as db:
                for migrate in migrations[version:]:
                    migrate(Database(db, execute_plugins=False))
                db.execute(f"PRAGMA application_id = {application_id}")
                db.execute(f"PRAGMA user_version = {len(migrations)}")
