"""Find Subjects: what recurs in some photos, with strokes to correct it and an export."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QComboBox, QFileDialog, QListWidget, QListWidgetItem, QWidget

from photosum_desktop.api import Library
from photosum_desktop.api.cutouts import Cut, plan_cutouts
from photosum_desktop.api.subjects import Subjects, add_stroke, clear_strokes, find_subjects
from photosum_desktop.export.write import carry_out
from photosum_desktop.gui.pictures import Pictures
from photosum_desktop.gui.subjects.canvas import Canvas, draw_tinted, subject_colour
from photosum_desktop.gui.theme import icon
from photosum_desktop.gui.widgets import WorkingDialog, button, column, counted, label, panel, row, spin_box, tooltip
from photosum_desktop.library.timeline import Timeline

FRAME = QSize(120, 84)
_EXPORTS = {"Transparent cut-outs": (Cut.TRANSPARENT, ""), "Square crops": (Cut.CROP, "1:1")} | {
    f"Crops of {shape}": (Cut.CROP, shape) for shape in ("3:2", "4:3", "5:4", "7:5", "16:9")
}
_HINT = "Draw on a photo to correct its mask. The correction spreads to the others."


class SubjectsDialog(WorkingDialog):
    filter_requested = Signal(object)  # a tuple of identities

    def __init__(
        self, parent: QWidget, library: Library, timeline: Timeline, rows: Sequence[int], pictures: Pictures
    ) -> None:
        super().__init__(parent, "Subjects")
        self._library, self._timeline, self._rows, self._pictures = library, timeline, rows, pictures
        self.found: Subjects | None = None
        self._small: list[QImage] = []
        self.count = spin_box("Number of subjects", 8, lambda _: self._find())
        self.count.setPrefix("Up to ")
        self.subjects, self.frames, self.canvas = QListWidget(), QListWidget(), Canvas()
        self.brush, self.form, self.note = QComboBox(), QComboBox(), label("Looking for what recurs…", "soft")
        names = "Subjects", "Photos", "What a stroke marks", "What to export"
        for widget, name in zip((self.subjects, self.frames, self.brush, self.form), names, strict=True):
            widget.setAccessibleName(name)
        self.form.addItems(list(_EXPORTS))
        self.brush.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.subjects.setSpacing(3)
        self.frames.setFlow(QListWidget.Flow.LeftToRight)
        self.frames.setIconSize(FRAME)
        self.frames.setFixedHeight(FRAME.height() + 24)
        self.export = button("Export…", self._browse, "primary")
        clear = button("Clear Strokes", lambda: self._find(lambda: clear_strokes(library, timeline, rows)))
        left = column(
            row(label("Subjects", "heading"), None, self.count),
            self.subjects,
            label("Click one to see its photos.", "soft"),
        )
        side = panel(left)
        side.setFixedWidth(220)
        right = column(row(label("A stroke marks"), self.brush, clear, None), self.canvas, self.frames)
        bottom = row(self.note, self.bar, None, button("Close", self.reject), self.form, self.export)
        self.setLayout(column(row(side, right, spacing=16), self.problem, bottom, margin=16, spacing=12))
        self.resize(1040, 660)
        self.frames.currentRowChanged.connect(lambda _: self._show_photo())
        self.brush.currentIndexChanged.connect(lambda at: setattr(self.canvas, "brush", at))
        self.subjects.itemClicked.connect(self._filter)
        self.subjects.itemActivated.connect(self._filter)
        self.canvas.stroked.connect(self._stroke)
        pictures.arrived.connect(self._show_photo)
        self._find()

    def _find(self, first: Callable[[], object] | None = None) -> None:
        count = self.count.value()

        def work() -> tuple[Subjects, list[QImage]]:
            found = find_subjects(self._library, self._timeline, self._rows, count, self.worker.report)
            jpegs = (self._library.features.thumbnail(int(self._timeline.facts["picture"][at])) for at in found.rows)
            fit = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
            return found, [QImage.fromData(jpeg).scaled(FRAME * 2, *fit) if jpeg else QImage() for jpeg in jpegs]

        self.wait()
        self.export.setEnabled(False)
        if first:
            self.worker.submit(first)
        self.worker.submit(work, lambda result: self._show(*result), key="find")

    def _show(self, found: Subjects, small: list[QImage]) -> None:
        self.found, self._small = found, small
        self.settle("\n".join(found.problems))
        self.note.setText(_HINT)
        self.export.setEnabled(True)
        current, brush, shown = (
            max(self.frames.currentRow(), 0),
            self.brush.currentIndex(),
            [found.subjects_in(at) for at in range(len(small))],
        )
        for widget in (self.frames, self.subjects, self.brush):
            widget.clear()
        for at, image in enumerate(small):
            frame = QPixmap.fromImage(image)
            if not frame.isNull():
                with QPainter(frame) as painter:
                    draw_tinted(painter, QRectF(frame.rect()), image, found.masks[at])
            picture = QIcon(frame)
            picture.addPixmap(frame, QIcon.Mode.Selected)
            QListWidgetItem(picture, "", self.frames).setToolTip(tooltip(self._timeline.name(found.rows[at])))
        self.brush.addItem("Background")
        for number in range(1, found.segments.shape[1]):
            dot = icon("dot", subject_colour(number).name())
            self.brush.addItem(dot, f"Subject {number}")
            QListWidgetItem(
                dot, f"Subject {number}, in {counted(sum(number in own for own in shown), 'photo')}", self.subjects
            )
        self.brush.setCurrentIndex(brush if 0 <= brush < self.brush.count() else 1)
        self.frames.setCurrentRow(min(current, len(small) - 1))

    def _show_photo(self) -> None:
        if self.found and (at := self.frames.currentRow()) >= 0:
            shown = self.found.rows[at]
            self._pictures.want(Canvas, self._timeline, [(shown, 1280)])
            self.canvas.show_photo(self._pictures.get(self._timeline, shown) or self._small[at], self.found.masks[at])

    def _stroke(self, points: list[tuple[float, float]]) -> None:
        assert self.found
        shown, marked = self.found.rows[self.frames.currentRow()], self.canvas.brush
        self._find(lambda: add_stroke(self._library, self._timeline, shown, marked, points))

    def _filter(self, item: QListWidgetItem) -> None:
        assert self.found
        number = self.subjects.row(item) + 1
        if rows := [shown for at, shown in enumerate(self.found.rows) if number in self.found.subjects_in(at)]:
            self.filter_requested.emit(tuple(self._timeline.photos.identity[rows].tolist()))
            self.accept()

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Export To"):
            self.export_to(folder)

    def export_to(self, folder: str) -> None:
        found, (cut, shape) = self.found, _EXPORTS[self.form.currentText()]
        assert found

        def done(_: None) -> None:
            self.settle()
            self.note.setText(f"Exported {counted(len(found.rows), 'file')}.")

        self.wait()
        self.worker.submit(
            lambda: carry_out(plan_cutouts(self._library, found, folder, cut, shape), self.worker.report), done
        )
