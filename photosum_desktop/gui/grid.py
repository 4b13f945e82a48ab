"""The grid: photos in justified rows under event headers. Only what is on screen is painted."""

import numpy as np
from PySide6.QtCore import QEvent, QMimeData, QPointF, QRect, QRectF, Qt, QUrl, Signal
from PySide6.QtGui import (
    QDrag,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame, QToolTip

from photosum_desktop.api import Summary
from photosum_desktop.gui.guard import guarded
from photosum_desktop.gui.layout import HEADER_HEIGHT, lay_out
from photosum_desktop.gui.pictures import Pictures
from photosum_desktop.gui.selection import Selection
from photosum_desktop.gui.tiles import BADGE_HEIGHT, INSET, Painting, outline
from photosum_desktop.gui.widgets import tooltip

TILE_HEIGHTS = (70, 90, 115, 140, 170, 210, 270, 350, 460)
DEFAULT_ZOOM = 3
_Key, _Modifier = Qt.Key, Qt.KeyboardModifier


@guarded
class Grid(QAbstractScrollArea):
    opened = Signal()
    rename_requested = Signal()
    moved = Signal()  # other photos are on screen

    def __init__(self, pictures: Pictures, selection: Selection) -> None:
        super().__init__()
        self.summary: Summary | None = None
        self.painting: Painting | None = None
        self.shows_all, self.zoom, self.empty_text = False, DEFAULT_ZOOM, ""
        self.placed = lay_out(np.empty(0, int), np.empty(0), np.empty(0, int), 0, 0)
        self._pictures, self._selection = pictures, selection
        self._open_stacks: set[int] = set()  # their leaders' identities
        self._titles: dict[tuple[int, int, str], tuple[str, str]] = {}
        self._anchor: tuple[int, int] | None = None  # a row, and how far down the screen it stays
        self._range_start = 0
        self._pressed_at: QPointF | None = None
        self.setAccessibleName("Photos")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(40)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        pictures.picture_arrived.connect(self._repaint_picture)
        selection.changed.connect(self._selection_changed)

    @property
    def top(self) -> int:
        return self.verticalScrollBar().value()

    def rows_on_screen(self) -> np.ndarray:
        tiles = self.placed.tiles_between(self.top, self.top + self.viewport().height())
        part = slice(tiles.start, tiles.stop)
        bottoms = self.placed.tiles[1, part] + self.placed.tiles[3, part]
        return self.placed.rows[part][bottoms > self.top]

    def tile_box(self, tile: int) -> QRectF:
        return QRectF(*self.placed.tiles[:, tile].tolist()).translated(0, -self.top)

    def show_summary(self, summary: Summary) -> None:
        old, selection = self.summary, self._selection
        self._hold_place()
        slot = self.placed.tile_near(selection.current or 0) if self.placed.shows(selection.current) else None
        if old is not None and old.story is not summary.story:
            selection.follow(old.story, summary.story)
            self._titles, slot = {}, None
            if self._anchor and old.recipe.scope == summary.recipe.scope:
                self._anchor = (
                    int(summary.story.photos.instant.searchsorted(old.story.photos.instant[self._anchor[0]])),
                    self._anchor[1],
                )
            else:
                self._anchor = None if selection.current is None else (selection.current, self.height() // 3)
        self.summary, self.painting = summary, Painting(summary, self._titles)
        self._arrange(
            unless_same=old is not None and old.story is summary.story and np.array_equal(old.starts, summary.starts)
        )
        if not self._anchor:
            self.verticalScrollBar().setValue(0)
        if slot is not None and not self.placed.shows(selection.current) and len(self.placed.rows):
            # The photo has left the summary: the keyboard stays where it was.
            selection.only(int(self.placed.rows[min(slot, len(self.placed.rows) - 1)]))

    def set_view(self, *, shows_all: bool | None = None, zoom: int | None = None) -> None:
        self._hold_place()
        self.shows_all = self.shows_all if shows_all is None else shows_all
        self.zoom = self.zoom if zoom is None else min(max(zoom, 0), len(TILE_HEIGHTS) - 1)
        self._arrange()

    def toggle_stack(self, row: int) -> None:
        assert self.summary is not None
        story = self.summary.story
        self._open_stacks ^= {story.photos.identity.item(story.leaders[row])}
        self.set_view()

    def scroll_to(self, row: int, offset: int = HEADER_HEIGHT + 8) -> None:
        if len(self.placed.rows):
            self.verticalScrollBar().setValue(int(self.placed.tiles[1, self.placed.tile_near(row)]) - offset)

    def select_all(self) -> None:
        self._selection.set(self.placed.rows.tolist(), self._selection.current)

    def _shown_rows(self, summary: Summary) -> np.ndarray:
        story = summary.story
        if not self.shows_all:
            return np.sort(summary.key_rows)
        shown, leaders = story.stack_sizes > 0, story.leaders
        event = np.repeat(np.arange(len(summary), dtype=np.int32), np.diff(summary.starts, append=len(story)))
        shown |= event != event[leaders]  # a copy in another event shows there
        if self._open_stacks:
            shown |= np.isin(story.photos.identity, list(self._open_stacks))[leaders]
        shown[summary.key_rows] = True
        return np.flatnonzero(shown)

    def _hold_place(self) -> None:
        """The anchor outlasts any number of changes until the user scrolls, so that dragging a slider never drifts."""
        if not self._anchor and self.top and len(rows := self.rows_on_screen()):
            row = self._selection.current if self._selection.current in rows else int(rows[0])
            assert row is not None
            self._anchor = row, int(self.tile_box(self.placed.tile_near(row)).top())

    def _arrange(self, *, unless_same: bool = False) -> None:
        if (summary := self.summary) is None:
            return
        rows, anchor, bar = self._shown_rows(summary), self._anchor, self.verticalScrollBar()
        if not (unless_same and np.array_equal(rows, self.placed.rows)):
            self.placed = lay_out(
                rows,
                summary.story.photos.aspect[rows],
                summary.starts,
                self.viewport().width(),
                TILE_HEIGHTS[self.zoom],
            )
            bar.setPageStep(self.viewport().height())
            bar.setRange(0, max(self.placed.height - self.viewport().height(), 0))
            if anchor:
                self.scroll_to(*anchor)
            self._anchor = anchor
        self.viewport().update()
        self._look_ahead()

    def _look_ahead(self) -> None:
        if self.summary is not None:
            height, scale = self.viewport().height(), self.devicePixelRatioF()
            here = self.placed.tiles_between(self.top, self.top + height)
            around = self.placed.tiles_between(self.top - height / 2, self.top + 1.5 * height)
            tiles = np.array([*here, *range(here.stop, around.stop), *range(around.start, here.start)], int)
            pixels = self.placed.tiles[2:, tiles].max(axis=0) * scale
            self._pictures.want(
                self, self.summary.story.timeline, zip(self.placed.rows[tiles].tolist(), pixels.tolist(), strict=True)
            )
            self.moved.emit()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._anchor = None
        self.viewport().scroll(0, dy)
        self._look_ahead()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.set_view()

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, area, placed = self.palette(), event.rect(), self.placed
        with QPainter(self.viewport()) as painter:
            painter.fillRect(area, palette.base())
            if not len(placed.rows) or self.summary is None or not self.painting:
                painter.setPen(palette.placeholderText().color())
                painter.drawText(
                    self.viewport().rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.empty_text
                )
                return
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            top, bottom = self.top + area.top(), self.top + area.bottom() + 2
            for header in placed.headers_between(top, bottom):
                self.painting.header(painter, palette, self._header_box(header), int(placed.events[header]))
            for tile in placed.tiles_between(top - 2, bottom):
                if (box := self.tile_box(tile)).bottom() + 2 >= area.top():
                    row = int(placed.rows[tile])
                    self.painting.tile(painter, palette, box, row, self._pictures.get(self.summary.story.timeline, row))
                    if row in self._selection.rows:
                        outline(painter, palette, box)

    def _repaint_picture(self, picture: int) -> None:
        if self.summary is not None:
            tiles = self.placed.tiles_between(self.top, self.top + self.viewport().height())
            visible_rows = self.placed.rows[tiles.start : tiles.stop]
            pictures = self.summary.story.timeline.facts["picture"][visible_rows]
            for tile in np.flatnonzero(pictures == picture).tolist():
                self.viewport().update(self.tile_box(tiles.start + tile).toRect())

    def _header_box(self, header: int) -> QRectF:
        left, top, width = self.placed.headers[:, header].tolist()
        return QRectF(left, top - self.top, width, HEADER_HEIGHT)

    def _selection_changed(self) -> None:
        if (row := self._selection.current) is not None and self.summary is not None and len(self.placed.rows):
            box, height = self.tile_box(self.placed.tile_near(row)), self.viewport().height()
            if self._pressed_at is None and (box.top() < 0 or box.bottom() > height):
                self.scroll_to(row, HEADER_HEIGHT + 8 if box.top() < 0 else height - int(box.height()) - 16)
            self.setAccessibleDescription(self.summary.story.timeline.name(row))
        self.viewport().update()

    def _pick(self, tile: int, modifiers: Qt.KeyboardModifier) -> None:
        rows, selection = self.placed.rows, self._selection
        row = int(rows[tile])
        if modifiers & _Modifier.ShiftModifier and selection.rows:
            low, high = sorted((row, self._range_start))
            selection.set(rows[(rows >= low) & (rows <= high)].tolist(), row)
        else:
            self._range_start = row
            selection.set(selection.rows ^ {row} if modifiers & _Modifier.ControlModifier else [row], row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        placed, current = self.placed, self._selection.current
        last = len(placed.rows) - 1
        if last < 0 or event.key() not in (
            _Key.Key_Left,
            _Key.Key_Right,
            _Key.Key_Up,
            _Key.Key_Down,
            _Key.Key_Home,
            _Key.Key_End,
        ):
            super().keyPressEvent(event)
            return
        tile = placed.tile_near(next(iter(self.rows_on_screen()), 0) if current is None else current)
        step = int(current is not None)
        targets = {
            _Key.Key_Left: max(tile - step, 0),
            _Key.Key_Right: min(tile + step, last),
            _Key.Key_Up: placed.tile_beside(tile, -1) if step else tile,
            _Key.Key_Down: placed.tile_beside(tile, 1) if step else tile,
            _Key.Key_Home: 0,
            _Key.Key_End: last,
        }
        self._pick(targets[_Key(event.key())], event.modifiers() & _Modifier.ShiftModifier)

    def _hit(self, point: QPointF) -> tuple[int | None, int | None]:
        """The tile and the header at a point of the viewport."""
        x, y = point.x(), point.y() + self.top
        return self.placed.tile_at(x, y), self.placed.header_at(x, y)

    def _is_on_stack_badge(self, tile: int, point: QPointF) -> bool:
        corner = self.tile_box(tile).bottomRight() - point
        leads = self.summary is not None and self.summary.story.stack_sizes.item(self.placed.rows[tile]) > 1
        return self.shows_all and leads and corner.x() < 44 and corner.y() < BADGE_HEIGHT + 2 * INSET

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()
        tile, header = self._hit(event.position())
        if tile is not None:
            # Pressing on a selected photo keeps the selection, for a drag or the context menu.
            if event.modifiers() or int(self.placed.rows[tile]) not in self._selection.rows:
                self._pick(tile, event.modifiers())
            if event.button() == Qt.MouseButton.LeftButton and self._is_on_stack_badge(tile, event.position()):
                self.toggle_stack(int(self.placed.rows[tile]))
        elif header is not None:
            start, stop = self.placed.first_tiles[header : header + 2].tolist()
            rows = self.placed.rows[start:stop].tolist()
            self._selection.set(rows, rows[0])
        else:
            self._selection.set([], None)
        if event.button() != Qt.MouseButton.LeftButton:
            self._pressed_at = None

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (
            self._pressed_at is not None
            and not event.modifiers()
            and (tile := self._hit(self._pressed_at)[0]) is not None
        ):
            self._pick(tile, event.modifiers())
        self._pressed_at = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        tile, header = self._hit(event.position())
        if tile is not None and not self._is_on_stack_badge(tile, event.position()):
            self.opened.emit()
        elif header is not None:
            self.rename_requested.emit()

    def dragged_files(self) -> QMimeData:
        assert self.summary is not None
        files = QMimeData()
        files.setUrls(
            [QUrl.fromLocalFile(self.summary.story.timeline.path(row)) for row in sorted(self._selection.rows)]
        )
        return files

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        start = self._pressed_at
        if start is None or (event.position() - start).manhattanLength() < QApplication.startDragDistance():
            return
        self._pressed_at = None
        if self.summary is not None and (tile := self._hit(start)[0]) is not None and self._selection.rows:
            drag = QDrag(self)
            drag.setMimeData(self.dragged_files())
            if image := self._pictures.get(self.summary.story.timeline, int(self.placed.rows[tile])):
                drag.setPixmap(QPixmap.fromImage(image.scaledToHeight(72, Qt.TransformationMode.SmoothTransformation)))
            drag.exec(Qt.DropAction.CopyAction)  # and never a move

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & _Modifier.ControlModifier:
            self.set_view(zoom=self.zoom + int(np.sign(event.angleDelta().y())))
        else:
            super().wheelEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and self.summary is not None and self.painting):
            return super().viewportEvent(event)
        tile, header = self._hit(QPointF(event.pos()))
        if tile is not None or header is not None:
            text = (
                self.summary.story.timeline.name(int(self.placed.rows[tile or 0]))
                if header is None
                else "\n".join(self.painting.heading(int(self.placed.events[header])))
            )
            QToolTip.showText(event.globalPos(), tooltip(text), self.viewport(), QRect(event.pos(), event.pos()))
        return True
