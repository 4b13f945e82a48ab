"""Files and libraries to time things on. They are made once, in the cache folder."""

import io
import sqlite3
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageChops

from benchmarks.common import DATA
from benchmarks.life import make_life
from photosum_desktop.api import Library
from photosum_desktop.api.sample import write_sample
from photosum_desktop.export.jpeg import exif_block
from photosum_desktop.folders import cache_folder
from photosum_desktop.library.schema import FEATURES
from photosum_desktop.pool import in_parallel
from photosum_desktop.summary.order import date_of
from photosum_desktop.summary.photos import Photos

SHAPES: dict[str, Callable[[Photos], Photos]] = {
    "life": lambda photos: photos,
    "no-gps": lambda photos: replace(photos, lat=photos.lat * np.nan),
    "one-folder": lambda photos: photos,
    "one-event": lambda photos: replace(photos, wall=photos.wall[0] + 8.0 * np.arange(len(photos))),
    "same-time": lambda photos: replace(photos, wall=np.full(len(photos), photos.wall[0])),
}


def _once(name: str, make: Callable[[Path], None]) -> Path:
    folder = cache_folder() / "corpus" / name
    if not (done := folder.with_name(f"{name}.done")).exists():
        folder.mkdir(parents=True, exist_ok=True)
        make(folder)
        done.touch()
    return folder


def full_size(kind: str, count: int) -> Path:
    """Distinct 12-megapixel photos: `jpeg`, `progressive`, or `heic` with a thumbnail inside as an iPhone writes it."""

    def make(folder: Path) -> None:
        sources = [Image.open(path).convert("RGB") for path in sorted((DATA / "fullsize").glob("*.[jJ]*"))]
        sources = [image.resize((4032, 3024)) for image in sources]

        def write(at: int) -> None:
            image = ImageChops.offset(sources[at % len(sources)], 131 * at, 57 * at)
            exif = exif_block(date_of(1.6e9 + 1500 * at), None, (38.7, -9.1), {ExifTags.Base.Model: "Phone"})
            if kind == "heic":
                settings = {"quality": 50, "thumbnails": [320], "enc_params": {"preset": "ultrafast"}}
                pillow_heif.from_pillow(image).save(folder / f"IMG_{at:04}.heic", exif=exif, **settings)
            else:
                image.save(folder / f"IMG_{at:04}.jpg", quality=92, exif=exif, progressive=kind == "progressive")

        list(in_parallel(write, range(count)))

    return _once(f"{kind}-{count}", make)


def generated_library(count: int, shape: str = "life") -> Path:
    """A library whose files are real but tiny, with the times, places and features of `make_life`."""

    def make(folder: Path) -> None:
        photos, random = SHAPES[shape](make_life(count).photos), np.random.default_rng(0)
        for row, (wall, lat, lon, aspect) in enumerate(
            zip(photos.wall, photos.lat, photos.lon, photos.aspect, strict=True)
        ):
            taken = date_of(wall)
            path = folder / "photos" / ("" if shape == "one-folder" else f"{taken:%Y/%m}") / f"{row}.jpg"
            path.parent.mkdir(parents=True, exist_ok=True)
            model = {ExifTags.Base.Model: ("Phone", "Camera")[photos.camera[row]]}
            pixels = random.integers(0, 255, (12, 16) if aspect > 1 else (16, 12), np.uint8)
            Image.fromarray(pixels).save(
                path, exif=exif_block(taken, None, None if np.isnan(lat) else (lat, lon), model)
            )
        with Library(folder / "library.sqlite") as library:
            library.add_folders([folder / "photos"])
            library.scan()
            timeline = library.timeline(features=False)
            records, rows = np.zeros(count, FEATURES), np.array([int(timeline.name(row)[:-4]) for row in range(count)])
            records["picture"][rows] = timeline.facts["picture"]
            for field in FEATURES.names[1:]:
                records[field] = getattr(photos, field)
            with library.catalog.store.write() as db:
                _store(db, library.model.name, records, _thumbnails(folder))

    return _once(f"{shape}-{count}", make) / "library.sqlite"


def _thumbnails(folder: Path) -> list[bytes]:
    found = []
    for path in sorted(write_sample(folder / "sample").glob("Phone/*.jpg")):
        with Image.open(path) as image:
            image.reduce(2).save(buffer := io.BytesIO(), "JPEG", quality=80)
        found.append(buffer.getvalue())
    return found


def _store(db: sqlite3.Connection, encoder: str, records: np.ndarray, thumbnails: list[bytes]) -> None:
    """As analysis would have, but for whole embeddings, which nothing reads once the basis is frozen."""
    pictures = records["picture"].tolist()
    db.executemany(
        "INSERT OR REPLACE INTO features VALUES (NULL, ?, ?, ?)",
        ((encoder, p, r.tobytes()) for p, r in zip(pictures, records, strict=True)),
    )
    db.executemany(
        "INSERT OR REPLACE INTO thumbnails VALUES (?, ?)",
        ((p, thumbnails[p % len(thumbnails)]) for p in sorted(pictures[:100_000])),
    )
    db.execute("INSERT INTO bases VALUES (?, ?, ?)", [encoder, bytes(4 * 768), bytes(4 * 768 * 128)])
