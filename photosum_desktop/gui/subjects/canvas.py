"""One photo with its subjects tinted, on which the user draws strokes."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from photosum_desktop.gui.guard import guarded
from photosum_desktop.gui.theme import SERIES

_BACKGROUND_SHADE, _TINT = 0xA0000000, 0x48000000


def subject_colour(label: int) -> QColor:
    return QColor(SERIES[(label - 1) % len(SERIES)] if label else "white")


def draw_tinted(painter: QPainter, box: QRectF, image: QImage, labels: np.ndarray) -> None:
    table = np.array(
        [_BACKGROUND_SHADE, *(subject_colour(n).rgb() & 0xFFFFFF | _TINT for n in range(1, labels.max() + 1))],
        np.uint32,
    )
    pixels = table[labels].tobytes()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(box, image)
    painter.drawImage(box, QImage(pixels, labels.shape[1], labels.shape[0], QImage.Format.Format_ARGB32))


@guarded
class Canvas(QWidget):
    stroked = Signal(list)  # points, as shares of the photo's width and height

    def __init__(self) -> None:
        super().__init__()
        self.brush = 1
        self._image, self._labels = QImage(), np.zeros((1, 1), np.uint8)
        self._points: list[QPointF] = []
        self.setAccessibleName("Photo to draw on")
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setMinimumSize(360, 280)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_photo(self, image: QImage, labels: np.ndarray) -> None:
        self._image, self._labels = image, labels
        self.update()

    def box(self) -> QRectF:
        box = QRectF(
            QPointF(), QSizeF(*self._labels.shape[::-1]).scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        )
        box.moveCenter(QRectF(self.rect()).center())
        return box

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor("#111113"))
            if not self._image.isNull():
                draw_tinted(painter, self.box(), self._image, self._labels)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(subject_colour(self.brush), 6, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
            painter.drawPolyline(self._points)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._points = [event.position()]

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._points.append(event.position())
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        box, drawn, self._points = self.box(), [*self._points, event.position()], []
        points = [
            ((p.x() - box.left()) / box.width(), (p.y() - box.top()) / box.height()) for p in drawn if box.contains(p)
        ]
        if points and not self._image.isNull():
            self.stroked.emit(points)
        self.update()
