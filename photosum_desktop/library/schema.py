"""The layout of the library's two files. Once a format is released, change it only by adding a migration."""

from typing import TYPE_CHECKING

import numpy as np

from photosum_desktop.library.store import Migration

if TYPE_CHECKING:
    from sqlite_utils import Database

CATALOG_ID = int.from_bytes(b"PSum")
CHOICES_ID = int.from_bytes(b"PSuC")
TIME_SOURCES = ("exif", "xmp", "takeout", "filename", "mtime", "user")

# Numbers are packed, so that 100,000 rows load as one array and not as millions of Python objects.
FACTS = np.dtype(
    [
        *((name, "<i8") for name in ("identity", "picture")),
        *((name, "<f8") for name in ("time", "gps_time", "lat", "lon")),  # NaN for none
        *((name, "<f4") for name in ("stated_offset", "estimated_offset", "duration")),
        *((name, "<i4") for name in ("folder", "camera", "width", "height")),
        *((name, "i1") for name in ("time_source", "precision", "rating", "orientation")),
        *((name, "?") for name in ("is_video", "is_raw", "time_is_utc", "is_screenshot")),
    ]
)
FEATURES = np.dtype(
    [
        ("picture", "<i8"),
        ("colour", "<f2", 64),
        ("texture", "<f2", 20),
        ("deep", "<f2", 128),
        ("look", "<f2", 256),
        *((name, "<f4") for name in ("quality", "appeal", "sharpness")),
        ("clutter", "i1"),
    ]
)


def _catalog_1(db: Database) -> None:
    db.create_table("folders", {"id": int, "path": bytes, "digest": bytes, "is_mount": int, "offline": int}, pk="id")
    db.table("folders").create_index(["path"], unique=True)
    db.create_table("cameras", {"id": int, "name": str, "serial": str}, pk="id")
    db.table("cameras").create_index(["name", "serial"], unique=True)
    texts = dict.fromkeys(("problem", "warning", "exposure", "content_id"), str)
    numbers = dict.fromkeys(("id", "folder", "stamp", "picture"), int)
    db.create_table("files", numbers | dict.fromkeys(("name", "lead", "facts", "sidecars"), bytes) | texts, pk="id")
    db.table("files").create_index(["folder", "name"], unique=True)
    db.execute("CREATE INDEX companions ON files (folder, lead) WHERE lead IS NOT NULL")
    for table, column in (("features", "record"), ("embeddings", "vector")):
        db.create_table(table, {"id": int, "encoder": str, "picture": int, column: bytes}, pk="id")
        db.table(table).create_index(["encoder", "picture"], unique=True)
    db.create_table("thumbnails", {"picture": int, "jpeg": bytes}, pk="picture")
    db.create_table("closer_looks", {"picture": int, "sharpness": float}, pk="picture")
    db.create_table("bases", {"encoder": str, "mean": bytes, "axes": bytes}, pk="encoder")
    db.create_table("chores", {"name": str}, pk="name")


def _choices_1(db: Database) -> None:
    db.create_table("choices", {"kind": str, "key": str, "value": str}, pk=("kind", "key"))
    db.create_table("revision", {"number": int}).insert({"number": 0})


CATALOG_MIGRATIONS: list[Migration] = [_catalog_1]
CHOICES_MIGRATIONS: list[Migration] = [_choices_1]
