"""Pictures for the screen, loaded in the background into a cache of bounded size."""

import threading
from collections import OrderedDict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QRectF, Qt, Signal, Slot
from PySide6.QtGui import QImage, QPainter

from photosum_desktop.api import Library, PhotoSumError
from photosum_desktop.library.timeline import Timeline
from photosum_desktop.media.facts import Unreadable
from photosum_desktop.pool import yield_to_desktop

if TYPE_CHECKING:
    from PIL import Image

THUMBNAIL_PX = 320
FULL_SIZE = 16_384  # QPainter draws nothing much larger
_SIZES = (THUMBNAIL_PX, 640, 1280, 2048, 4096, FULL_SIZE)
_STRETCH = 1.1  # a picture may be drawn this much larger than it is
_THREADS = 2
_NICENESS = 5  # behind the UI thread, and ahead of indexing


@dataclass(frozen=True)
class _Wish:
    picture: int
    size: int
    path: str


def to_qimage(image: Image.Image) -> QImage:
    pixels = image.convert("RGB").tobytes("raw", "BGRX")
    return QImage(pixels, image.width, image.height, QImage.Format.Format_RGB32).convertedTo(
        QImage.Format.Format_RGB888
    )


def draw_filling(painter: QPainter, target: QRectF, image: QImage) -> None:
    """Fill `target` with the middle of `image`."""
    source = QRectF(image.rect())
    part = target.size().scaled(source.size(), Qt.AspectRatioMode.KeepAspectRatio)
    cropped = QRectF(0, 0, part.width(), part.height())
    cropped.moveCenter(source.center())
    painter.drawImage(target, image, cropped)


class Pictures(QObject):
    arrived = Signal()
    picture_arrived = Signal(object)
    _loaded = Signal(object, object)

    def __init__(self, library: Library, megabytes: int, parent: QObject) -> None:
        super().__init__(parent)
        self._library, self._room = library, megabytes << 20
        self._cache: OrderedDict[int, tuple[int, QImage]] = OrderedDict()
        self._wishes: dict[object, list[_Wish]] = {}  # by who made them
        self._taken: set[_Wish] = set()  # being loaded, or found to be out of reach
        self._loading = 0
        self._wake, self._closed = threading.Condition(), False
        self._loaded.connect(self._keep, Qt.ConnectionType.QueuedConnection)
        self._threads = [
            threading.Thread(target=self._serve, name="photosum-pictures", daemon=True) for _ in range(_THREADS)
        ]
        for thread in self._threads:
            thread.start()

    @property
    def is_idle(self) -> bool:
        with self._wake:
            return not self._loading and not any(self._wishes.values())

    def get(self, timeline: Timeline, row: int) -> QImage | None:
        """The largest version at hand."""
        if (picture := int(timeline.facts["picture"][row])) not in self._cache:
            return None
        self._cache.move_to_end(picture)
        return self._cache[picture][1]

    def want(self, asker: object, timeline: Timeline, rows: Iterable[tuple[int, float]]) -> None:
        """Load rows at these long sides, in this order, in place of what `asker` wanted before. Thumbnails go first."""
        small, large = [], []
        for row, pixels in rows:
            picture = int(timeline.facts["picture"][row])
            size = next((size for size in _SIZES if size * _STRETCH >= pixels), FULL_SIZE)
            if (held := self._cache.get(picture, (0,))[0]) < size:
                path = timeline.path(row)
                small += [_Wish(picture, THUMBNAIL_PX, path)] * (not held)
                large += [_Wish(picture, size, path)] * (size > THUMBNAIL_PX)
        with self._wake:
            self._wishes[asker] = [wish for wish in small + large if wish not in self._taken][::-1]
            self._wake.notify_all()

    def try_again(self) -> None:
        """What was out of reach may be there now."""
        with self._wake:
            self._taken.clear()

    def close(self) -> None:
        with self._wake:
            self._closed = True
            self._wake.notify_all()
        for thread in self._threads:
            thread.join()

    def _serve(self) -> None:
        yield_to_desktop(_NICENESS)
        while True:
            with self._wake:
                self._wake.wait_for(lambda: self._closed or any(self._wishes.values()))
                if self._closed:
                    return
                wish = min(filter(None, self._wishes.values()), key=lambda wishes: wishes[-1].size).pop()
                self._taken.add(wish)
                self._loading += 1
            self._loaded.emit(wish, self._load(wish))

    def _load(self, wish: _Wish) -> QImage | None:
        with suppress(Unreadable, PhotoSumError):
            if wish.size == THUMBNAIL_PX and (jpeg := self._library.features.thumbnail(wish.picture)):
                return QImage.fromData(jpeg)
            return to_qimage(self._library.pixels(wish.path, wish.size, quick=wish.size <= 640))
        return None

    @Slot(object, object)
    def _keep(self, wish: _Wish, image: QImage | None) -> None:
        with self._wake:
            self._loading -= 1
            if image is None:
                return
            self._taken.discard(wish)
        size, old = self._cache.get(wish.picture, (0, QImage()))
        if wish.size > size:
            self._cache[wish.picture] = wish.size, image
            self._cache.move_to_end(wish.picture)
            self._room += old.sizeInBytes() - image.sizeInBytes()
        while self._room < 0 and len(self._cache) > 8:  # what is being compared stays, however large
            self._room += self._cache.popitem(last=False)[1][1].sizeInBytes()
        self.picture_arrived.emit(wish.picture)
        self.arrived.emit()
