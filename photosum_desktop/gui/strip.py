"""The timeline strip: how many photos were taken when, and where events start."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from photosum_desktop.api import Summary
from photosum_desktop.gui.guard import guarded
from photosum_desktop.gui.layout import MARGIN
from photosum_desktop.gui.widgets import tooltip
from photosum_desktop.precision import Precision
from photosum_desktop.summary.order import date_of

BAR_PX, BARS_BOTTOM, AXIS_TOP, HEIGHT = 3, 32, 40, 58
_UNITS: Sequence[tuple[Literal["Y", "M", "D", "h"], str]] = (
    ("Y", "{0.year}"),
    ("M", "{0:%b} {0.year}"),
    ("D", "{0.day} {0:%b}"),
    ("h", "{0:%H}:00"),
)


@guarded
class Strip(QWidget):
    scrubbed = Signal(int)  # to a row
    range_chosen = Signal(float, float)  # wall-clock seconds

    def __init__(self) -> None:
        super().__init__()
        self._summary: Summary | None = None
        self._times = np.zeros(0)  # of the dated rows, never decreasing
        self._on_screen: tuple[int, int] | None = None
        self._range: tuple[float, float] | None = None  # in pixels, while it is dragged
        self._backdrop, self._ticks = QPixmap(), QImage()
        self._starts = np.zeros(0, int)
        self.setFixedHeight(HEIGHT)
        self.setAccessibleName("Timeline")
        self.setToolTip(
            tooltip("Drag over the bars to move through time\nDrag along the dates, or with Shift, to choose a range")
        )

    def show_summary(self, summary: Summary) -> None:
        if self._summary is None or summary.story is not self._summary.story:
            photos = summary.story.photos
            dated = photos.precision != Precision.FILE_DATE
            self._times = np.maximum.accumulate(photos.wall[dated] if dated.any() else photos.wall)
            self._backdrop, self._on_screen = QPixmap(), None
        self._summary, self._starts = summary, summary.starts[summary.starts < len(self._times)]
        self._ticks = QImage()
        self.update()

    def show_rows(self, rows: np.ndarray) -> None:
        self._on_screen = (int(rows[0]), int(rows[-1])) if len(rows) else None
        self.update()

    def _x(self, times: np.ndarray) -> np.ndarray:
        return np.asarray(
            MARGIN + (times - self._times[0]) * (self.width() - 2 * MARGIN) / max(self._times[-1] - self._times[0], 1)
        )

    def _time(self, x: float | np.ndarray) -> np.ndarray:
        return np.asarray(np.interp(x, [MARGIN, self.width() - MARGIN], self._times[[0, -1]]))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._backdrop, self._ticks = QPixmap(), QImage()

    def _draw_backdrop(self) -> None:
        self._backdrop = QPixmap(self.size() * self.devicePixelRatioF())
        self._backdrop.setDevicePixelRatio(self.devicePixelRatioF())
        self._backdrop.fill(Qt.GlobalColor.transparent)
        lefts = np.arange(MARGIN, self.width() - MARGIN, BAR_PX)
        counts = np.diff(self._times.searchsorted(self._time(lefts)), append=len(self._times))
        heights = np.ceil(np.sqrt(counts / counts.max()) * (BARS_BOTTOM - 6))
        with QPainter(self._backdrop) as painter:
            grey, font, free = self.palette().placeholderText().color(), self.font(), 0.0
            font.setPixelSize(10)
            painter.setFont(font)
            painter.setPen(grey)
            for time, text in self._dates():
                if (
                    free
                    <= (x := float(self._x(np.array(time))))
                    <= self.width() - painter.fontMetrics().horizontalAdvance(text) - 6
                ):
                    painter.drawLine(QLineF(x, AXIS_TOP + 3, x, AXIS_TOP + 13))
                    painter.drawText(QPointF(x + 4, AXIS_TOP + 12), text)
                    free = x + painter.fontMetrics().horizontalAdvance(text) + 20
            grey.setAlpha(150)
            for left, height in zip(lefts.tolist(), heights.tolist(), strict=True):
                painter.fillRect(QRectF(left, BARS_BOTTOM - height, BAR_PX - 1, height), grey)

    def _draw_ticks(self) -> None:
        """A mark in each column of pixels in which an event starts."""
        edges = self._times.searchsorted(self._time(np.arange(MARGIN, self.width() - MARGIN + 1)))
        marked = np.diff(self._starts.searchsorted(edges), append=len(self._starts)) > 0
        pixels = np.tile(marked * np.uint32(self.palette().highlight().color().rgb()), (5, 1)).astype(np.uint32)
        self._ticks = QImage(pixels.tobytes(), len(marked), 5, QImage.Format.Format_ARGB32).copy()

    def _dates(self) -> list[tuple[float, str]]:
        """In the largest unit of which there are several."""
        first, last = self._times[[0, -1]].astype(np.int64).astype("M8[s]")
        for unit, form in _UNITS:
            step = np.timedelta64(1, unit)
            marks = np.arange(first.astype(f"M8[{unit}]") + step, last.astype(f"M8[{unit}]") + step, step)
            if len(marks) >= {"D": 2, "h": 0}.get(unit, 4):
                return [(time, form.format(date_of(time))) for time in marks.astype("M8[s]").astype(np.int64).tolist()]
        return []

    def paintEvent(self, event: QPaintEvent) -> None:
        if not len(self._times) or self.width() < 3 * MARGIN:
            return
        if self._backdrop.isNull():
            self._draw_backdrop()
        accent = self.palette().highlight().color()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            if self._ticks.isNull():
                self._draw_ticks()
            painter.drawImage(MARGIN, BARS_BOTTOM + 2, self._ticks)
            span = self._range or (
                self._on_screen and tuple(self._x(self._times.take(self._on_screen, mode="clip")).tolist())
            )
            if span:
                accent.setAlpha(70 if self._range else 40)
                painter.fillRect(QRectF(min(span) - 2, 2, abs(span[1] - span[0]) + 5, BARS_BOTTOM + 6), accent)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.position().y() >= AXIS_TOP or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._range = event.position().x(), event.position().x()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._range:
            self._range = self._range[0], event.position().x()
            self.update()
        elif len(self._times):
            self.scrubbed.emit(int(self._times.searchsorted(self._time(event.position().x()))))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        span, self._range = self._range, None
        self.update()
        if span and len(self._times) and abs(span[1] - span[0]) > BAR_PX:
            self.range_chosen.emit(float(self._time(min(span))), float(self._time(max(span))) + 1)
        elif span:
            self.mouseMoveEvent(event)
