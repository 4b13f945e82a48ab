"""The inspector: why a photo was chosen, its details, and what could take its place."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QScrollArea, QSizePolicy, QWidget

from photosum_desktop.api import Summary
from photosum_desktop.clutter import Clutter
from photosum_desktop.gui.controls import Ranking
from photosum_desktop.gui.desk import Desk
from photosum_desktop.gui.guard import guarded
from photosum_desktop.gui.pictures import Pictures, draw_filling
from photosum_desktop.gui.selection import Selection
from photosum_desktop.gui.tiles import SHADE, badge
from photosum_desktop.gui.widgets import ElidedLabel, column, counted, label, panel, progress_bar, tooltip
from photosum_desktop.library.timeline import Timeline
from photosum_desktop.precision import Precision
from photosum_desktop.summary.ranking import Parts
from photosum_desktop.summary.titles import title_event

ALTERNATIVES, COLUMNS, CELL_HEIGHT = 6, 3, 64
_HINT = (
    "Select a photo to see why it was chosen, and what could take its place.\n\n"
    "P pins a photo, X rejects it, and ? lists every key."
)


@dataclass(frozen=True)
class _Findings:
    summary: Summary
    row: int
    verdict: str
    details: str
    parts: Parts
    alternatives: Sequence[int]


def _verdict(summary: Summary, row: int) -> str:
    photos, leader = summary.story.photos, summary.story.leaders[row]
    start, stop = summary.span(summary.event_of(row))
    standing = (
        f"It ranks {summary.ranked(summary.event_of(row)).tolist().index(row) + 1} of {stop - start} in its event."
    )
    if row in summary.key_rows:
        why = "You pinned it." if row in summary.pinned else standing
        return f"Key photo {summary.key_rows.tolist().index(row) + 1} of {len(summary.key_rows)}. {why}"
    reasons = [
        (row in summary.rejected, "You rejected it."),
        (photos.rating[row] < 0, "It is marked as rejected in its file or sidecar."),
        (photos.is_video[row], "A video is chosen only if you pin it."),
        (photos.clutter[row], f"{Clutter(photos.clutter[row]).label}: left out unless you pin it."),
        (not photos.analysed[row], "Not analysed yet."),
        (leader != row, "Another shot leads its stack."),
    ]
    return next((text for holds, text in reasons if holds), f"Not in the summary. {standing}")


def _details(desk: Desk, timeline: Timeline, row: int) -> str:
    facts, taken, photos = timeline.facts[row], timeline.taken(row), timeline.photos
    exposure, companions = desk.library.details(timeline, row)
    clock = {Precision.EXACT: f", {taken:%H:%M:%S}", Precision.FILE_DATE: " (the file’s date)"}.get(
        facts["precision"], ""
    )
    lines = [
        f"{taken:%a} {taken.day} {taken:%b} {taken.year}{clock}{' (corrected)' if timeline.shift[row] else ''}",
        title_event(photos, row, row + 1).place,
        timeline.cameras[photos.camera[row]].name,
        exposure,
        f"{facts['width']} × {facts['height']}  {'★' * max(photos.rating[row], 0)}",
        *(f"With {os.path.basename(path)}" for path in companions),
        "The original is offline." if timeline.offline[row] else "",
    ]
    return "\n".join(filter(None, lines))


@guarded
class Alternatives(QWidget):
    chosen = Signal(int)  # its number, from 0

    def __init__(self, pictures: Pictures) -> None:
        super().__init__()
        self._pictures = pictures
        self._timeline: Timeline | None = None
        self._rows: Sequence[int] = ()
        self.setAccessibleName("Alternatives")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(tooltip("Click one, or press its number, to swap it in"))
        pictures.arrived.connect(self.update)

    def offer(self, timeline: Timeline, rows: Sequence[int]) -> None:
        self._timeline, self._rows = timeline, rows
        self._pictures.want(self, timeline, [(row, 0) for row in rows])
        self.setFixedHeight(-(-len(rows) // COLUMNS) * (CELL_HEIGHT + 4))
        self.update()

    def box(self, at: int) -> QRectF:
        step = (self.width() + 4) / COLUMNS
        return QRectF(at % COLUMNS * step, at // COLUMNS * (CELL_HEIGHT + 4), step - 4, CELL_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for at, row in enumerate(self._rows):
                if self._timeline and (image := self._pictures.get(self._timeline, row)):
                    draw_filling(painter, self.box(at), image)
                painter.drawPixmap(
                    self.box(at).topLeft() + QPointF(3, 3), badge(str(at + 1), "", SHADE, self.devicePixelRatioF())
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for at in range(len(self._rows)):
            if self.box(at).contains(event.position()):
                self.chosen.emit(at)


class Inspector(QScrollArea):
    def __init__(self, desk: Desk, selection: Selection, pictures: Pictures) -> None:
        super().__init__(widgetResizable=True)
        self._desk, self._selection = desk, selection
        self.name, self.verdict, self.details = ElidedLabel("heading"), label(wrap=True), label("", "soft", wrap=True)
        self._hint, self._swap = label(_HINT, "soft", wrap=True), label("Swap for", "heading")
        self.details.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.details.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.alternatives = Alternatives(pictures)
        self.bars, form = (
            {field: progress_bar() for field, _, _ in Ranking.WEIGHTS},
            QGridLayout(),
        )
        for line, (field, name, meaning) in enumerate(Ranking.WEIGHTS):
            self.bars[field].setAccessibleName(field.capitalize())
            self.bars[field].setToolTip(tooltip(meaning))
            form.addWidget(label(name, "soft"), line, 0)
            form.addWidget(self.bars[field], line, 1)
        self._found = panel(column(self.name, self.verdict, form, 4, self._swap, self.alternatives, self.details))
        self._found.hide()
        self.setWidget(panel(column(self._hint, self._found, None, margin=16)))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName("Inspector")
        selection.changed.connect(self.inspect)

    def inspect(self) -> None:
        summary, row, several = self._desk.summary, self._selection.current, len(self._selection.rows) > 1
        if summary is None or row is None or several:
            self._hint.setText(f"{counted(len(self._selection.rows), 'photo')} selected" if several else _HINT)
            self._hint.show()
            self._found.hide()
            return

        def find() -> _Findings:
            others = summary.alternatives(row)[:ALTERNATIVES].tolist() if row in summary.key_rows else []
            details = _details(self._desk, summary.story.timeline, row)
            return _Findings(summary, row, _verdict(summary, row), details, summary.parts(row), others)

        self._desk.worker.submit(find, self._show, key="inspect")

    def _show(self, found: _Findings) -> None:
        if self._selection.rows != {found.row}:
            return
        timeline = found.summary.story.timeline
        self.name.setText(timeline.name(found.row))
        self.name.setToolTip(tooltip(timeline.path(found.row)))
        self.verdict.setText(found.verdict)
        self.details.setText(found.details)
        for field, bar in self.bars.items():
            bar.setValue(int(np.rint(100 * getattr(found.parts, field))))
        self.alternatives.offer(timeline, found.alternatives)
        self._swap.setVisible(bool(found.alternatives))
        self._hint.hide()
        self._found.show()
