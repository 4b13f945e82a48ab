"""Painting the grid's tiles and headers."""

from functools import cache

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QGuiApplication, QImage, QPainter, QPalette, QPen, QPixmap

from photosum_desktop.api import Summary
from photosum_desktop.clutter import Clutter
from photosum_desktop.gui.pictures import draw_filling
from photosum_desktop.gui.theme import ACCENT, PINNED, REJECTED, icon
from photosum_desktop.gui.widgets import counted
from photosum_desktop.precision import Precision
from photosum_desktop.summary.order import date_of

BADGE_HEIGHT, INSET = 20, 6
SHADE = "#a0000000"


@cache
def badge(text: str, symbol: str, colour: str, scale: float) -> QPixmap:
    font = QGuiApplication.font()
    font.setPixelSize(11)
    font.setWeight(QFont.Weight.DemiBold)
    start = 19 if symbol else 6
    width = max(start + QFontMetrics(font).horizontalAdvance(text) + 6 if text else 0, BADGE_HEIGHT)
    made = QPixmap(round(width * scale), round(BADGE_HEIGHT * scale))
    made.setDevicePixelRatio(scale)
    made.fill(Qt.GlobalColor.transparent)
    with QPainter(made) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawRoundedRect(QRectF(0, 0, width, BADGE_HEIGHT), BADGE_HEIGHT / 2, BADGE_HEIGHT / 2)
        if symbol:
            icon(symbol, "white").paint(painter, QRect(3, 3, 14, 14))
        painter.setPen(QColor("white"))
        painter.setFont(font)
        painter.drawText(QRectF(start, 0, width - start - 6, BADGE_HEIGHT), Qt.AlignmentFlag.AlignCenter, text)
    return made


class Painting:
    """What one summary looks like."""

    def __init__(self, summary: Summary, titles: dict[tuple[int, int, str], tuple[str, str]]) -> None:
        self._summary, self._titles = summary, titles
        self.ranks = {row: rank for rank, row in enumerate(summary.key_rows.tolist(), 1)}
        self._pinned, self._rejected, self._covers = (
            set(rows.tolist()) for rows in (summary.pinned, summary.rejected, summary.covers)
        )

    def tile(self, painter: QPainter, palette: QPalette, box: QRectF, row: int, image: QImage | None) -> None:
        if image is None:
            painter.fillRect(box, palette.alternateBase())
        else:
            draw_filling(painter, box, image)
        if row in self._rejected or self._summary.story.photos.rating[row] < 0:
            shade = palette.base().color()
            shade.setAlpha(170)
            painter.fillRect(box, shade)
        self.badges(painter, box, row)

    def badges(self, painter: QPainter, box: QRectF, row: int) -> None:
        story, photos, scale = self._summary.story, self._summary.story.photos, painter.device().devicePixelRatioF()
        marks, notes = [], []
        if row in self.ranks:
            symbol = "star" if row in self._covers else "pin" if row in self._pinned else ""
            marks.append((str(self.ranks[row]), symbol, PINNED if symbol else ACCENT))
        elif row in self._rejected or photos.rating[row] < 0:
            marks.append(("", "cross", REJECTED))
        if (size := story.stack_sizes[row]) > 1:
            notes.append((str(size), "stack"))
        if photos.is_video[row]:
            notes.append(("{}:{:02}".format(*divmod(round(float(story.timeline.facts["duration"][row])), 60)), "play"))
        if photos.clutter[row]:
            notes.append((Clutter(photos.clutter[row]).label, ""))
        if story.timeline.offline[row]:
            notes.append(("Offline", ""))
        for mark in marks:
            painter.drawPixmap(box.topLeft() + QPointF(INSET, INSET), badge(*mark, scale))
        right = box.right() - INSET
        for text, symbol in notes:
            made = badge(text, symbol, SHADE, scale)
            if (right := right - made.width() / scale) >= box.left():
                painter.drawPixmap(QPointF(right, box.bottom() - INSET - BADGE_HEIGHT), made)
            right -= 4

    def heading(self, event: int) -> tuple[str, str]:
        """The name, and the dates or hours with the count."""
        summary = self._summary
        start, stop = summary.span(event)
        if (key := (start, stop, summary.names.get(event, ""))) not in self._titles:
            title, photos = summary.title(event), summary.story.photos
            name, hours = key[2] or title.place, ""
            if photos.precision[start] == Precision.EXACT and photos.instant[stop - 1] - photos.instant[start] < 86_400:
                hours = "–".join(dict.fromkeys(f"{date_of(photos.wall[row]):%H:%M}" for row in (start, stop - 1)))
            notes = [title.dates if name else "", counted(stop - start, "photo"), hours]
            self._titles[key] = name or title.dates, " · ".join(filter(None, notes))
        return self._titles[key]

    def header(self, painter: QPainter, palette: QPalette, box: QRectF, event: int) -> None:
        font = QGuiApplication.font()
        styles = (
            (15, QFont.Weight.DemiBold, palette.text(), 20),
            (12, QFont.Weight.Normal, palette.placeholderText(), 37),
        )
        for text, (size, weight, brush, baseline) in zip(self.heading(event), styles, strict=True):
            font.setPixelSize(size)
            font.setWeight(weight)
            painter.setFont(font)
            painter.setPen(brush.color())
            parts, metrics = text.split(" · "), painter.fontMetrics()
            while size == 12 and len(parts) > 2 and metrics.horizontalAdvance(" · ".join(parts)) > box.width():
                parts.pop()
            fitted = metrics.elidedText(" · ".join(parts), Qt.TextElideMode.ElideRight, int(box.width()))
            painter.drawText(box.topLeft() + QPointF(0, baseline), fitted)


def outline(painter: QPainter, palette: QPalette, box: QRectF) -> None:
    """The frame of a selected tile."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for brush, width, inset in ((palette.highlight(), 4, 1), (palette.base(), 2, 4)):
        painter.setPen(QPen(brush, width, j=Qt.PenJoinStyle.MiterJoin))
        painter.drawRect(box.adjusted(inset, inset, -inset, -inset))
