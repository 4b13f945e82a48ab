"""The catalog's folders and files: where each photo is now, and what its headers say."""

import json
import math
import os
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from photosum_desktop.library.schema import CATALOG_ID, CATALOG_MIGRATIONS, FACTS, TIME_SOURCES
from photosum_desktop.library.store import Store
from photosum_desktop.media.facts import Facts, Found
from photosum_desktop.precision import Precision

AMONG = "IN (SELECT value FROM json_each(?))"  # takes one JSON list, so any number of values
IS_ITEM = "problem IS NULL AND lead IS NULL"
_REMEDY = "It was left as it is. If it is your library, move it away: it is then rebuilt, and your choices are kept."
_CHUNK_ROWS = 50_000
_OWN_FIELDS = ("picture", "folder", "camera", "time_source")


@dataclass(frozen=True)
class Folder:
    id: int
    path: str
    digest: bytes | None  # of its listing when every file in it had been read
    is_mount: bool
    offline: bool


@dataclass(frozen=True)
class Extra:
    """A file that is no item of its own."""

    path: str
    item: str | None  # the photo that it belongs to
    problem: str | None
    offline: bool


@dataclass(frozen=True)
class Items:
    """Photos and videos, in no order."""

    facts: np.ndarray  # `FACTS`
    names: bytes  # each followed by a slash, which no name holds


def is_within(path: str, roots: Iterable[str]) -> bool:
    return any(path == root or path.startswith(root.rstrip(os.sep) + os.sep) for root in roots)


def picture_key(facts: Facts) -> int:
    """What analysis is stored under: turning a photo by its tag keeps its identity, but not its thumbnail."""
    return facts.identity ^ (facts.orientation - 1)


def _ids(folders: Iterable[Folder]) -> str:
    return json.dumps([folder.id for folder in folders])


def _text(value: str) -> str:
    return value.encode("utf-8", "replace").decode()


def _names(joined: bytes) -> list[str]:
    return [os.fsdecode(name) for name in joined.split(b"/") if name]


class Catalog:
    def __init__(self, path: Path) -> None:
        self.store = Store(path, CATALOG_ID, CATALOG_MIGRATIONS, _REMEDY)

    def folders(self, roots: Sequence[str]) -> list[Folder]:
        with self.store.read() as db:
            rows = db.execute("SELECT id, path, digest, is_mount, offline FROM folders ORDER BY path").fetchall()
        found = (Folder(row[0], os.fsdecode(row[1]), row[2], bool(row[3]), bool(row[4])) for row in rows)
        return [folder for folder in found if is_within(folder.path, roots)]

    def cameras(self) -> dict[int, tuple[str, str]]:
        """Name and serial number by id."""
        with self.store.read() as db:
            return {row[0]: row[1:] for row in db.execute("SELECT id, name, serial FROM cameras")}

    def stamps(self, folder: Folder) -> dict[str, int | None]:
        with self.store.read() as db:
            rows = db.execute("SELECT name, stamp FROM files WHERE folder = ?", [folder.id])
            return {os.fsdecode(name): stamp for name, stamp in rows}

    def has_files(self, folders: Sequence[Folder]) -> bool:
        with self.store.read() as db:
            query = f"SELECT 1 FROM files WHERE folder {AMONG} AND facts IS NOT NULL LIMIT 1"
            return db.execute(query, [_ids(folders)]).fetchone() is not None

    def items(self, folders: Sequence[Folder]) -> Items:
        query = (
            "SELECT CAST(group_concat(facts, '') AS BLOB), CAST(group_concat(name, '/') || '/' AS BLOB) "
            f"FROM files WHERE id BETWEEN ? AND ? AND +folder {AMONG} AND {IS_ITEM}"
        )
        ids = _ids(folders)
        with self.store.read() as db:
            (last,) = db.execute("SELECT coalesce(max(id), 0) FROM files").fetchone()
            spans = range(0, last + 1, _CHUNK_ROWS)
            chunks = [db.execute(query, [at, at + _CHUNK_ROWS - 1, ids]).fetchone() for at in spans]
        facts, names = (b"".join(chunk[column] or b"" for chunk in chunks) for column in (0, 1))
        return Items(np.frombuffer(facts, FACTS), names)

    def pictures(self, folders: Sequence[Folder]) -> np.ndarray:
        with self.store.read() as db:
            query = f"SELECT group_concat(picture, ' ') FROM files WHERE +folder {AMONG} AND {IS_ITEM}"
            return np.fromstring(db.execute(query, [_ids(folders)]).fetchone()[0] or "", np.int64, sep=" ")

    def extras(self, folders: Sequence[Folder], *, only_problems: bool = False) -> list[Extra]:
        """Companions, sidecars, what could not be read, and photos with a broken sidecar."""
        wanted = "problem IS NOT NULL OR warning != ''" if only_problems else f"NOT ({IS_ITEM} AND sidecars = x'')"
        by_id = {folder.id: folder for folder in folders}
        query = (
            "SELECT folder, name, lead, problem, warning, sidecars FROM files "
            f"WHERE +folder {AMONG} AND ({wanted}) ORDER BY folder, name"
        )
        with self.store.read() as db:
            rows = db.execute(query, [_ids(folders)]).fetchall()
        found: dict[tuple[str, bool], Extra] = {}
        for folder_id, name, lead, problem, warning, sidecars in rows:
            folder = by_id[folder_id]
            path, item = (
                os.path.join(folder.path, os.fsdecode(part)) if part else folder.path for part in (name, lead or name)
            )
            if problem or lead:
                found[path, False] = Extra(path, None if problem else item, problem, folder.offline)
            if warning:
                found[path, True] = Extra(path, path, warning, folder.offline)
            for sidecar in (os.path.join(folder.path, part) for part in _names(sidecars)):
                found.setdefault((sidecar, False), Extra(sidecar, item, None, folder.offline))
        return [extra for extra in found.values() if extra.problem or not only_problems]

    def details(self, folder_id: int, name: str) -> tuple[str, list[str]]:
        """A photo's exposure, and the names of its RAW, clip and sidecars."""
        own = "SELECT exposure, sidecars FROM files WHERE folder = ? AND name = ?"
        others = "SELECT name, sidecars FROM files WHERE folder = ? AND lead = ? AND problem IS NULL"
        with self.store.read() as db:
            exposure, sidecars = db.execute(own, [folder_id, os.fsencode(name)]).fetchone() or ("", b"")
            joined = [sidecars, *(part for row in db.execute(others, [folder_id, os.fsencode(name)]) for part in row)]
        return exposure or "", list(dict.fromkeys(_names(b"/".join(joined))))

    def mark_offline(self, folders: Sequence[Folder], offline: bool) -> bool:
        """True if that changed anything."""
        if changed := [folder for folder in folders if folder.offline != offline]:
            with self.store.write() as db:
                db.execute(f"UPDATE folders SET offline = ? WHERE id {AMONG}", [offline, _ids(changed)])
        return bool(changed)

    def forget(self, folders: Sequence[Folder]) -> None:
        if folders:
            with self.store.write() as db:
                db.execute(f"DELETE FROM files WHERE folder {AMONG}", [_ids(folders)])
                db.execute(f"DELETE FROM folders WHERE id {AMONG}", [_ids(folders)])

    def blame(self, folder_id: int, name: str, problem: str) -> None:
        """A file's pixels cannot be read. Its RAW or clip then stands for itself."""
        key = [folder_id, os.fsencode(name)]
        with self.store.write() as db:
            db.execute("UPDATE files SET problem = ? WHERE folder = ? AND name = ?", [_text(problem), *key])
            db.execute("UPDATE files SET lead = NULL WHERE folder = ? AND lead = ?", key)


def open_folder(db: sqlite3.Connection, path: str, digest: bytes | None) -> int:
    """Note a folder as online, and return its id."""
    query = (
        "INSERT INTO folders VALUES (NULL, ?1, ?2, ?3, 0) "
        "ON CONFLICT (path) DO UPDATE SET digest = ?2, is_mount = ?3, offline = 0"
    )
    db.execute(query, [os.fsencode(path), digest, os.path.ismount(path) or os.path.islink(path)])
    return int(db.execute("SELECT id FROM folders WHERE path = ?", [os.fsencode(path)]).fetchone()[0])


def put_file(db: sqlite3.Connection, folder: int, name: str, found: Found | None, outcome: Facts | str) -> None:
    """Store a file's facts or its problem. Without `found` it has no stamp, and the next scan tries it again."""
    sidecars = b"/".join(os.fsencode(os.path.basename(path)) for path in found.sidecars) if found else b""
    if isinstance(outcome, str):
        values: list[object] = [None, None, _text(outcome), None, None, None]
    else:
        camera = [_text(outcome.camera), _text(outcome.serial)]
        db.execute("INSERT OR IGNORE INTO cameras (name, serial) VALUES (?, ?)", camera)
        (camera_id,) = db.execute("SELECT id FROM cameras WHERE name = ? AND serial = ?", camera).fetchone()
        own = picture_key(outcome), folder, camera_id, TIME_SOURCES.index(outcome.time_source)
        fields = dict(zip(_OWN_FIELDS, own, strict=True))
        numbers = (fields[field] if field in fields else getattr(outcome, field) for field in FACTS.names or ())
        packed = np.array(tuple(math.nan if number is None else number for number in numbers), FACTS).tobytes()
        values = [own[0], packed, None, _text(outcome.warning), outcome.exposure, _text(outcome.content_id)]
    db.execute(
        "INSERT OR REPLACE INTO files (folder, name, stamp, sidecars, picture, facts, problem, warning, exposure, "
        "content_id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [folder, os.fsencode(name), found.stamp if found else None, sidecars, *values],
    )


def drop_files(db: sqlite3.Connection, folder: int, names: Iterable[str]) -> None:
    db.executemany("DELETE FROM files WHERE folder = ? AND name = ?", [(folder, os.fsencode(name)) for name in names])


def facts_to_pair(db: sqlite3.Connection, folder: int) -> list[tuple[str, Facts]]:
    """A folder's readable files by name, or none if it holds neither RAW nor video."""
    rows = db.execute(
        "SELECT name, facts, content_id FROM files WHERE folder = ? AND problem IS NULL", [folder]
    ).fetchall()
    records = np.frombuffer(b"".join(row[1] for row in rows), FACTS)
    if not (records["is_raw"] | records["is_video"]).any():
        return []
    files = []
    for (name, _, content_id), record in zip(rows, records.tolist(), strict=True):
        fields = {
            field: None if value != value else value
            for field, value in zip(FACTS.names or (), record, strict=True)
            if field not in _OWN_FIELDS
        }
        fields["precision"] = Precision(fields["precision"] or 0)
        fields |= dict.fromkeys(("time_source", "camera", "serial", "exposure", "warning"), "")
        files.append((os.fsdecode(name), Facts(**fields, content_id=content_id)))  # type: ignore[arg-type]
    return files


def set_companions(db: sqlite3.Connection, folder: int, leads: Mapping[str, str]) -> None:
    db.execute("UPDATE files SET lead = NULL WHERE folder = ? AND lead IS NOT NULL", [folder])
    pairs = [(os.fsencode(lead), folder, os.fsencode(name)) for name, lead in leads.items()]
    db.executemany("UPDATE files SET lead = ? WHERE folder = ? AND name = ?", pairs)
