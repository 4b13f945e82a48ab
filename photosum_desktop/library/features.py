"""The catalog's analyses: thumbnails, features and embeddings, stored by picture so that they follow a moved file."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from photosum_desktop.library.catalog import AMONG
from photosum_desktop.library.schema import FEATURES
from photosum_desktop.library.store import Store
from photosum_desktop.pool import in_parallel
from photosum_desktop.vision.reduction import DEEP_DIMENSIONS, Basis, fit_basis

NO_ENCODER = ""  # features measured while no network could be had
FREEZE_PHOTOS = 1000  # from here on the PCA basis is fixed, so that an import never reshuffles old events
_CHUNK_ROWS = 2048
_FIELDS = (FEATURES.names or ())[1:]
_UNCOMPARED = "compare stacks"


@dataclass(frozen=True)
class Analysis:
    record: np.ndarray  # one `FEATURES`, without `deep`
    embedding: np.ndarray | None
    thumbnail: bytes  # JPEG


def _basis(db: sqlite3.Connection, encoder: str) -> Basis | None:
    if row := db.execute("SELECT mean, axes FROM bases WHERE encoder = ?", [encoder]).fetchone():
        return Basis(np.frombuffer(row[0], "<f4"), np.frombuffer(row[1], "<f4").reshape(-1, DEEP_DIMENSIONS))
    return None


def _embeddings(db: sqlite3.Connection, encoder: str) -> tuple[np.ndarray, np.ndarray]:
    """Pictures in ascending order, and their embeddings."""
    rows = db.execute("SELECT picture, vector FROM embeddings WHERE encoder = ? ORDER BY picture", [encoder]).fetchall()
    return np.array([row[0] for row in rows], np.int64), np.array([np.frombuffer(row[1], "<f2") for row in rows])


def _matches(ordered: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every pair of positions at which `ordered` and `wanted` hold the same value."""
    order, first, counts = np.argsort(wanted), np.empty(len(wanted), np.intp), np.empty(len(wanted), np.intp)
    first[order] = ordered.searchsorted(wanted[order])  # several times quicker in order
    counts[order] = ordered.searchsorted(wanted[order], "right") - first[order]
    source = np.repeat(np.arange(len(wanted)), counts)
    return first[source] + np.arange(len(source)) - (counts.cumsum() - counts)[source], source


def blank_features(count: int) -> dict[str, np.ndarray]:
    """The feature arrays of `Photos`, for photos that are not yet analysed."""
    arrays = {field: np.zeros((count, *FEATURES[field].shape), FEATURES[field].base) for field in _FIELDS}
    flags = {"analysed": np.zeros(count, bool), "embedded": np.zeros(count, bool)}
    return arrays | flags | {"closer_sharpness": np.full(count, np.nan, np.float32)}


class Features:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, encoder: str, analyses: Sequence[Analysis]) -> None:
        records = np.array([analysis.record for analysis in analyses], FEATURES)
        pictures = records["picture"].tolist()
        with self._store.write() as db:
            thumbnails = zip(pictures, (analysis.thumbnail for analysis in analyses), strict=True)
            db.executemany("INSERT OR REPLACE INTO thumbnails VALUES (?, ?)", thumbnails)
            db.execute("INSERT OR IGNORE INTO chores VALUES (?)", [_UNCOMPARED])
            basis = _basis(db, encoder)
            if encoder != NO_ENCODER:
                vectors = np.array([analysis.embedding for analysis in analyses], "<f2")
                rows = [(encoder, picture, vector.tobytes()) for picture, vector in zip(pictures, vectors, strict=True)]
                db.executemany("INSERT OR REPLACE INTO embeddings VALUES (NULL, ?, ?, ?)", rows)
                if basis:
                    records["deep"] = basis.project(vectors)
            self._put(db, encoder, records)
            if encoder != NO_ENCODER and not basis:
                self._freeze_when_enough(db, encoder)

    def _put(self, db: sqlite3.Connection, encoder: str, records: np.ndarray) -> None:
        rows = [(encoder, int(record["picture"]), record.tobytes()) for record in records]
        db.executemany("INSERT OR REPLACE INTO features VALUES (NULL, ?, ?, ?)", rows)

    def _freeze_when_enough(self, db: sqlite3.Connection, encoder: str) -> None:
        if db.execute("SELECT count(*) FROM embeddings WHERE encoder = ?", [encoder]).fetchone()[0] < FREEZE_PHOTOS:
            return
        vectors = _embeddings(db, encoder)[1]
        basis = fit_basis(vectors)
        stored = (array.astype("<f4").tobytes() for array in (basis.mean, basis.axes))
        db.execute("INSERT INTO bases VALUES (?, ?, ?)", [encoder, *stored])
        rows = db.execute("SELECT record FROM features WHERE encoder = ? ORDER BY picture", [encoder])
        records = np.frombuffer(b"".join(row[0] for row in rows), FEATURES).copy()
        records["deep"] = basis.project(vectors)
        self._put(db, encoder, records)

    def get_latest_encoder_name(self) -> str | None:
        """Return the encoder that produced the newest embedding."""
        with self._store.read() as db:
            row = db.execute("SELECT encoder FROM embeddings ORDER BY id DESC LIMIT 1").fetchone()
        return row[0] if row else None

    def missing(self, encoder: str, pictures: np.ndarray) -> np.ndarray:
        """Which of these have no features of this encoder."""
        with self._store.read() as db:
            query = "SELECT group_concat(picture, ' ') FROM features WHERE encoder = ?"
            (known,) = db.execute(query, [encoder]).fetchone()
        return ~np.isin(pictures, np.fromstring(known or "", np.int64, sep=" "))

    def load(self, encoder: str, pictures: np.ndarray) -> dict[str, np.ndarray]:
        """The feature arrays of `Photos`, with a row for each of `pictures`."""
        arrays, order = blank_features(len(pictures)), np.argsort(pictures)
        ordered, analysed, embedded = pictures[order], arrays["analysed"], arrays["embedded"]
        query = "SELECT CAST(group_concat(record, '') AS BLOB) FROM features WHERE id BETWEEN ? AND ? AND +encoder = ?"

        def unpack(packed: bytes) -> np.ndarray:
            records = np.frombuffer(packed, FEATURES)
            places, source = _matches(ordered, records["picture"])
            if not np.array_equal(source, np.arange(len(records))):
                records = records[source]
            for field in _FIELDS:
                arrays[field][order[places]] = records[field]
            return np.asarray(order[places])

        with self._store.read() as db:
            (last,) = db.execute("SELECT coalesce(max(id), 0) FROM features").fetchone()
            for name in dict.fromkeys((NO_ENCODER, encoder)):
                if not db.execute("SELECT 1 FROM features WHERE encoder = ? LIMIT 1", [name]).fetchone():
                    continue
                spans = range(0, last + 1, _CHUNK_ROWS)
                chunks = (db.execute(query, [at, at + _CHUNK_ROWS - 1, name]).fetchone()[0] or b"" for at in spans)
                for _, rows in in_parallel(unpack, chunks):  # while the next are being read
                    analysed[rows], embedded[rows] = True, name != NO_ENCODER
            if embedded.any() and not _basis(db, encoder):
                known, vectors = _embeddings(db, encoder)
                places, source = _matches(ordered, known)
                arrays["deep"][order[places]] = fit_basis(vectors[np.unique(source)]).project(vectors[source])
            looks = db.execute("SELECT picture, sharpness FROM closer_looks").fetchall()
        places, source = _matches(ordered, np.array([row[0] for row in looks], np.int64))
        arrays["closer_sharpness"][order[places]] = np.array([row[1] for row in looks])[source]
        return arrays

    def thumbnail(self, picture: int) -> bytes | None:
        with self._store.read() as db:
            row = db.execute("SELECT jpeg FROM thumbnails WHERE picture = ?", [picture]).fetchone()
        return row[0] if row else None

    @property
    def stacks_are_compared(self) -> bool:
        with self._store.read() as db:
            return not db.execute("SELECT 1 FROM chores WHERE name = ?", [_UNCOMPARED]).fetchone()

    def add_closer_looks(self, sharpness: Sequence[tuple[int, float]], *, finished: bool) -> None:
        with self._store.write() as db:
            db.executemany("INSERT OR REPLACE INTO closer_looks VALUES (?, ?)", sharpness)
            if finished:
                db.execute("DELETE FROM chores WHERE name = ?", [_UNCOMPARED])

    def forget(self, pictures: np.ndarray) -> None:
        """Drop the analysis of those of `pictures` that no file shows any more."""
        with self._store.write() as db:
            shown = db.execute("SELECT picture FROM files WHERE picture IS NOT NULL").fetchall()
            gone = json.dumps(np.setdiff1d(pictures, np.array(shown, np.int64)).tolist())
            for table in ("features", "embeddings", "thumbnails", "closer_looks"):
                db.execute(f"DELETE FROM {table} WHERE picture {AMONG}", [gone])
