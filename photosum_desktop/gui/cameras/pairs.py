"""Pairs of photos side by side, as evidence that the user can judge."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from photosum_desktop.gui.guard import guarded
from photosum_desktop.gui.pictures import Pictures, draw_filling
from photosum_desktop.library.timeline import Timeline

WIDTH, HEIGHT, CAPTION = 124, 92, 22


@guarded
class Pairs(QWidget):
    """As many as fit. Each is two rows and a caption."""

    def __init__(self, pictures: Pictures, timeline: Timeline, pairs: Sequence[tuple[int, int, str]]) -> None:
        super().__init__()
        self._pictures, self._timeline, self._pairs = pictures, timeline, pairs
        self.setFixedHeight(HEIGHT + CAPTION)
        self.setMinimumWidth(2 * WIDTH + 2)
        self.setAccessibleName("Matching photos")
        pictures.arrived.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        step = 2 * WIDTH + 18
        shown = self._pairs[: (self.width() + 16) // step]
        self._pictures.want(id(self), self._timeline, [(row, 0) for pair in shown for row in pair[:2]])
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(self.palette().placeholderText().color())
            for at, (first, second, caption) in enumerate(shown):
                for side, row in enumerate((first, second)):
                    if image := self._pictures.get(self._timeline, row):
                        draw_filling(painter, QRectF(at * step + side * (WIDTH + 2), 0, WIDTH, HEIGHT), image)
                painter.drawText(QRectF(at * step, HEIGHT, 2 * WIDTH, CAPTION), Qt.AlignmentFlag.AlignCenter, caption)
