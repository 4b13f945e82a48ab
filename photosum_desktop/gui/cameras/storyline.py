"""The storyline: the scenes that recur, and one lane for each camera."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFileDialog, QScrollArea, QWidget

from photosum_desktop.api import Library
from photosum_desktop.api.storyline import (
    LANE_PX,
    PHOTO_PX,
    Lanes,
    Storyline,
    draw_storyline,
    lay_lanes,
    write_storyline,
)
from photosum_desktop.gui.guard import guarded
from photosum_desktop.gui.pictures import Pictures, draw_filling
from photosum_desktop.gui.theme import SERIES
from photosum_desktop.gui.widgets import WorkingDialog, button, column, counted, label, row
from photosum_desktop.library.timeline import Timeline

SCENE_WIDTH, SCENE_HEIGHT = 170, 120


class _Drawing(QWidget):
    """Photos in boxes, of which only those on screen are loaded."""

    def __init__(self, pictures: Pictures, timeline: Timeline, boxes: list[tuple[int, QRectF]]) -> None:
        super().__init__()
        self._pictures, self._timeline, self._boxes = pictures, timeline, boxes
        pictures.arrived.connect(self.update)

    def draw_photos(self, painter: QPainter) -> None:
        area = QRectF(self.visibleRegion().boundingRect())
        shown = [(at, box) for at, box in self._boxes if box.intersects(area)]
        self._pictures.want(type(self), self._timeline, [(at, 0) for at, _ in shown])
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for at, box in shown:
            if image := self._pictures.get(self._timeline, at):
                draw_filling(painter, box, image)


@guarded
class _Scenes(_Drawing):
    def __init__(self, pictures: Pictures, storyline: Storyline) -> None:
        self._scenes = storyline.scenes
        boxes = [
            (scene.key_row, QRectF(at * (SCENE_WIDTH + 10), 0, SCENE_WIDTH, SCENE_HEIGHT))
            for at, scene in enumerate(self._scenes)
        ]
        super().__init__(pictures, storyline.timeline, boxes)
        self.setFixedSize(len(boxes) * (SCENE_WIDTH + 10), SCENE_HEIGHT + 24)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.draw_photos(painter)
            for scene, (_, box) in zip(self._scenes, self._boxes, strict=True):
                painter.drawText(box.bottomLeft() + QPointF(0, 17), f"{scene.clock} · {scene.share:.0%} of streams")


@guarded
class _Lanes(_Drawing):
    def __init__(self, pictures: Pictures, timeline: Timeline, lanes: Lanes) -> None:
        boxes = [
            (at, QRectF(x - PHOTO_PX / 2 + 2, self._y(lane) - 32, PHOTO_PX - 4, 64)) for at, x, lane in lanes.photos
        ]
        super().__init__(pictures, timeline, boxes)
        self._lanes = lanes
        self.setFixedSize(lanes.width, 30 + LANE_PX * len(lanes.cameras))

    @staticmethod
    def _y(lane: int) -> int:
        return 84 + lane * LANE_PX

    def moveEvent(self, event: object) -> None:
        self.update()  # the cameras' names stay at the left edge

    def paintEvent(self, event: QPaintEvent) -> None:
        lanes, area = self._lanes, self.visibleRegion().boundingRect()
        with QPainter(self) as painter:
            painter.setPen(self.palette().placeholderText().color())
            for x, day in lanes.days:
                painter.drawText(QPointF(x, 16), day)
            tick_x = lanes.ticks[:, 0]
            is_visible = (tick_x >= area.left()) & (tick_x <= area.right())
            ticks = lanes.ticks[is_visible]
            painter.drawLines([QLineF(x, self._y(lane) - 4, x, self._y(lane) + 4) for x, lane in ticks.tolist()])
            painter.drawLines(
                [QLineF(0, self._y(lane), lanes.width, self._y(lane)) for lane in range(len(lanes.cameras))]
            )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(SERIES[0]), 2))
            painter.drawLines([QLineF(x, self._y(lane), to, self._y(other)) for x, lane, to, other in lanes.links])
            self.draw_photos(painter)
            painter.setPen(self.palette().text().color())
            for lane, camera in enumerate(lanes.cameras):
                painter.drawText(QPointF(area.left(), self._y(lane) - 40), camera.name)


class StorylineDialog(WorkingDialog):
    def __init__(self, parent: QWidget, library: Library, timeline: Timeline, pictures: Pictures) -> None:
        super().__init__(parent, "Storyline")
        self._library, self._pictures = library, pictures
        self.storyline: Storyline | None = None
        self._scenes, self._lanes, self.note = (
            QScrollArea(),
            QScrollArea(),
            label("Aligning the photo streams…", "soft"),
        )
        self._scenes.setFixedHeight(SCENE_HEIGHT + 40)
        self._scenes.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scenes.setAccessibleName("Scenes that recur")
        self._lanes.setAccessibleName("Cameras")
        self._save = button("Save as a Page…", self._browse)
        self._save.setEnabled(False)
        parts = label("Scenes that recur", "heading"), self._scenes, label("Cameras", "heading"), self._lanes
        self.setLayout(
            column(
                label("Storyline", "title"),
                self.note,
                *parts,
                self.problem,
                row(self._save, self.bar, None, button("Close", self.accept)),
                margin=20,
            )
        )
        self.resize(1100, 640)
        self.wait()
        self.worker.submit(
            lambda: (drawn := draw_storyline(timeline), lay_lanes(drawn)), lambda found: self._show(*found), key="draw"
        )

    def _show(self, storyline: Storyline, lanes: Lanes) -> None:
        self.storyline = storyline
        self.settle()
        self.note.setText(
            f"{counted(storyline.stream_count, 'stream')} (one camera on one day), "
            f"and {counted(len(storyline.links), 'matched pair')} between cameras."
        )
        self._scenes.setWidget(
            _Scenes(self._pictures, storyline)
            if storyline.scenes
            else label("No scene is shared between cameras or days.", "soft")
        )
        self._lanes.setWidget(_Lanes(self._pictures, storyline.timeline, lanes))
        if lanes.links:
            self._lanes.horizontalScrollBar().setValue(int(min(lanes.links)[0]) - 2 * PHOTO_PX)
        self._save.setEnabled(True)

    def _browse(self) -> None:
        options = QFileDialog.Option.DontConfirmOverwrite  # nothing is overwritten
        if (
            file := QFileDialog.getSaveFileName(
                self, "Save the Storyline", "Storyline.html", "Pages (*.html)", options=options
            )[0]
        ) and (storyline := self.storyline):
            self.worker.submit(
                lambda: write_storyline(self._library, storyline, file),
                lambda path: self.note.setText(f"Saved as {path}"),
            )
