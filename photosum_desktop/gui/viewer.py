"""The large viewer: one photo or several side by side, with 100% zoom, a filmstrip and a slideshow."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from photosum_desktop.gui.grid import Grid
from photosum_desktop.gui.guard import guarded
from photosum_desktop.gui.pictures import FULL_SIZE, Pictures, draw_filling
from photosum_desktop.gui.selection import Selection
from photosum_desktop.gui.tiles import outline

CAPTION_HEIGHT, FILM_HEIGHT, FRAME_WIDTH = 36, 72, 80
SLIDE_MS = 3500
MOST_COMPARED = 4
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}


@guarded
class Viewer(QWidget):
    """It shows the selection's current photo, and moves through the grid's."""

    closed = Signal()

    def __init__(self, grid: Grid, selection: Selection, thumbnails: Pictures, large: Pictures) -> None:
        super().__init__()
        self._grid, self._selection, self._thumbnails, self._large = grid, selection, thumbnails, large
        self.compared: Sequence[int] = ()
        self.focus: QPointF | None = None  # at 100%, the point of the photo in the middle, as shares of its size
        self.slides = QTimer(self, interval=SLIDE_MS)
        self._dragged_from: QPointF | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Viewer")
        self.slides.timeout.connect(self._next_slide)
        for signal in (selection.changed, thumbnails.arrived, large.arrived):
            signal.connect(self.update)

    def reset(self) -> None:
        self.compared, self.focus = (), None
        self.slides.stop()
        self.update()

    def toggle_zoom(self, around: QPointF | None = None) -> None:
        self.focus = None if self.focus is not None else QPointF(0.5, 0.5) if around is None else around
        self.setCursor(Qt.CursorShape.ArrowCursor if self.focus is None else Qt.CursorShape.OpenHandCursor)
        self.update()

    def _sequence(self) -> np.ndarray:
        return np.array(self.compared) if self.compared else self._grid.placed.rows

    def step(self, by: int) -> bool:
        """False at either end."""
        rows, current = self._sequence(), self._selection.current or 0
        at = rows.searchsorted(current, "right") + by - 1 if by > 0 else rows.searchsorted(current) + by
        if 0 <= at < len(rows):
            self._selection.only(int(rows[at]))
        return bool(0 <= at < len(rows))

    def _next_slide(self) -> None:
        if not self.step(1):
            self.closed.emit()

    def panes(self) -> list[tuple[int, QRectF]]:
        """Each shown row and its part of the screen."""
        if (current := self._selection.current) is None:
            return []
        stage = QRectF(self.rect())
        if not self.slides.isActive():
            stage.adjust(0, CAPTION_HEIGHT, 0, -FILM_HEIGHT)
        rows = [current]
        if current in self.compared:
            first = self.compared.index(current) // MOST_COMPARED * MOST_COMPARED
            rows = list(self.compared[max(min(first, len(self.compared) - MOST_COMPARED), 0) :][:MOST_COMPARED])
        across, down = min(len(rows), 2), 1 + (len(rows) > 2)
        size = QSizeF((stage.width() + 4) / across - 4, (stage.height() + 4) / down - 4)
        corners = (
            QPointF(at % 2 * (size.width() + 4), stage.top() + at // 2 * (size.height() + 4)) for at in range(len(rows))
        )
        return [(row, QRectF(corner, size)) for row, corner in zip(rows, corners, strict=True)]

    def picture_box(self, row: int, pane: QRectF) -> QRectF:
        assert self._grid.summary is not None
        facts = self._grid.summary.story.timeline.facts[row]
        size = QSizeF(int(facts["width"]), int(facts["height"])) / self.devicePixelRatioF()
        if self.focus is None:
            size = size.scaled(pane.size(), Qt.AspectRatioMode.KeepAspectRatio)
        box = QRectF(QPointF(), size)
        box.moveCenter(pane.center())
        if self.focus is not None:
            room_x, room_y = max(size.width() - pane.width(), 0) / 2, max(size.height() - pane.height(), 0) / 2
            box.translate(
                np.clip((0.5 - self.focus.x()) * size.width(), -room_x, room_x),
                np.clip((0.5 - self.focus.y()) * size.height(), -room_y, room_y),
            )
            box.moveTopLeft(QPointF(box.topLeft().toPoint()))
        return box

    def _frames(self) -> list[tuple[int, QRectF]]:
        rows = self._sequence()
        middle, reach = int(rows.searchsorted(self._selection.current or 0)), self.width() // (2 * FRAME_WIDTH) + 1
        top, left = self.height() - FILM_HEIGHT + 8, (self.width() - FRAME_WIDTH) / 2
        places = range(max(middle - reach, 0), min(middle + reach + 1, len(rows)))
        return [
            (int(rows[at]), QRectF(left + (at - middle) * FRAME_WIDTH, top, FRAME_WIDTH - 4, FILM_HEIGHT - 16))
            for at in places
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        summary, painting, current = self._grid.summary, self._grid.painting, self._selection.current
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor("black" if self.slides.isActive() else "#111113"))
            if summary is None or not painting or current is None:
                return
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            timeline, panes, frames = summary.story.timeline, self.panes(), self._frames()
            for row, pane in panes:
                box = self.picture_box(row, pane)
                painter.setClipRect(pane)
                if image := self._large.get(timeline, row) or self._thumbnails.get(timeline, row):
                    painter.drawImage(box, image)
                if not self.slides.isActive():
                    painting.badges(painter, box & pane, row)
                if len(panes) > 1 and row == current:
                    outline(painter, self.palette(), box & pane)
            painter.setClipping(False)
            self._ask_for(panes, frames)
            if self.slides.isActive():
                return
            for row, box in frames:
                if image := self._thumbnails.get(timeline, row):
                    draw_filling(painter, box, image)
                if row == current:
                    outline(painter, self.palette(), box)
            caption = QRectF(16, 0, self.width() - 32, CAPTION_HEIGHT)
            keys = f"{'Z  Fit' if self.focus is not None else 'Z  100%'}     C  Compare     Esc  Back"
            painter.setPen(QColor("#9d9da8"))
            painter.drawText(caption, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, keys)
            text = f"{painting.heading(summary.event_of(current))[0]}  ·  {timeline.name(current)}"
            room = int(caption.width()) - painter.fontMetrics().horizontalAdvance(keys) - 24
            painter.setPen(QColor("#ececf0"))
            painter.drawText(
                caption,
                Qt.AlignmentFlag.AlignVCenter,
                painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room),
            )

    def _ask_for(self, panes: list[tuple[int, QRectF]], frames: list[tuple[int, QRectF]]) -> None:
        """What is on screen, and then its neighbours, so that the next photo is ready before it is asked for."""
        assert self._grid.summary is not None
        timeline, rows = self._grid.summary.story.timeline, self._sequence()
        pixels = max(panes[0][1].width(), panes[0][1].height()) * self.devicePixelRatioF() * 1.1
        at = int(rows.searchsorted(panes[0][0]))
        beside = [(int(rows[near]), pixels) for near in (at + 1, at - 1, at + 2) if 0 <= near < len(rows)]
        self._large.want(
            self, timeline, [(row, pixels if self.focus is None else FULL_SIZE) for row, _ in panes] + beside
        )
        self._thumbnails.want(self, timeline, [(row, 0) for row, _ in frames])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (by := _STEPS.get(Qt.Key(event.key()))) is None:
            super().keyPressEvent(event)
        else:
            self.step(by)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if abs(event.angleDelta().y()) >= 120:
            self.step(-1 if event.angleDelta().y() > 0 else 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragged_from = event.position()
        for row, box in self.panes() + self._frames():
            if box.contains(event.position()):
                self._selection.only(row)
                break

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        for row, pane in self.panes():
            if pane.contains(event.position()):
                box = self.picture_box(row, pane)
                offset = event.position() - box.topLeft()
                self.toggle_zoom(QPointF(offset.x() / box.width(), offset.y() / box.height()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.focus is not None and self._dragged_from is not None and (panes := self.panes()):
            box, moved = self.picture_box(*panes[0]), event.position() - self._dragged_from
            centre = panes[0][1].center() - box.topLeft() - moved
            self.focus, self._dragged_from = (
                QPointF(centre.x() / box.width(), centre.y() / box.height()),
                event.position(),
            )
            self.update()
