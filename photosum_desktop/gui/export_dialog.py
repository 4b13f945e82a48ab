"""The export dialog: options on the left, and on the right exactly what will be written."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from PySide6.QtCore import QStandardPaths, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QLineEdit, QListWidget, QRadioButton, QWidget

from photosum_desktop.api import Library, PhotoSumError, Summary
from photosum_desktop.api.exporting import Export, ExportOptions, Form
from photosum_desktop.api.library import SETTING
from photosum_desktop.export.names import safe_name
from photosum_desktop.export.plan import Action, Plan
from photosum_desktop.export.write import carry_out, size_text
from photosum_desktop.gui.widgets import WorkingDialog, button, checkbox, column, counted, label, panel, row

_FORMS = {
    Form.ORIGINALS: "Originals, byte for byte",
    Form.JPEG: "JPEGs, upright and in sRGB",
    Form.HTML: "A story page that works offline",
}
_SIZES = {"1280 px": 1280, "2048 px": 2048, "3840 px": 3840, "Full size": None}
_PRIVACY = {
    Form.ORIGINALS: "Originals keep all that is in them, their coordinates too.",
    Form.JPEG: "JPEGs hold the time and the camera model, and coordinates only if you tick them.",
    Form.HTML: "The page holds no coordinates.",
}


class ExportDialog(WorkingDialog):
    def __init__(self, parent: QWidget, library: Library, summary: Summary, rows: Sequence[int] | None = None) -> None:
        title = f"Export {counted(len(summary.key_rows if rows is None else rows), 'Photo')}"
        super().__init__(parent, title)
        self._library, self._summary, self._rows = library, summary, rows
        self._setting = f"export {summary.name}"
        self._plan: Plan | None = None
        self._is_writing = False
        last = dict(library.choices.of(SETTING).get(self._setting, {}))
        pictures = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation)
        self.folder = QLineEdit(last.pop("folder", str(Path(pictures, safe_name(summary.name or "PhotoSum Export")))))
        self.folder.setAccessibleName("Destination folder")
        options = ExportOptions(**last)
        self.forms = {form: QRadioButton(text) for form, text in _FORMS.items()}
        self.forms[options.form].setChecked(True)
        self.long_side = QComboBox()
        self.long_side.setAccessibleName("Long side")
        self.long_side.addItems(list(_SIZES))
        self.long_side.setCurrentIndex(list(_SIZES.values()).index(options.long_side))
        self.companions = checkbox("With RAW files, clips and sidecars", options.companions)
        self.coordinates = QCheckBox("With GPS coordinates")
        self.by_event = checkbox("One folder for each event", options.by_event)
        self.place_names = checkbox("Place names in titles", options.place_names)
        self.updates = QCheckBox("Update the earlier export in this folder")
        self.privacy, self.total, self.preview = label("", "soft", wrap=True), label(wrap=True), QListWidget()
        self.preview.setAccessibleName("What will be written")
        self.start, self.cancel = button("Export", self._write, "primary"), button("Cancel", self._cancel)
        self.open_folder = button("Open Folder", self._open_folder, "primary")
        self.start.setDefault(True)
        for hidden in (self.updates, self.open_folder):
            hidden.hide()
        originals, jpeg, page = self.forms.values()
        kinds = column(originals, row(24, self.companions), jpeg, row(24, self.long_side, self.coordinates), page)
        self._options = panel(column(kinds, 8, self.by_event, self.place_names, 8, self.privacy, None))
        self._options.setFixedWidth(320)
        self._where = panel(row(label("To"), self.folder, button("Choose…", self._browse)))
        right = column(self.preview, self.updates, self.total)
        buttons = row(self.bar, None, self.cancel, self.start, self.open_folder)
        self.setLayout(
            column(
                label(title, "title"),
                self._where,
                row(self._options, right, spacing=20),
                self.problem,
                buttons,
                margin=20,
                spacing=14,
            )
        )
        self.resize(840, 520)
        for switch in (
            *self.forms.values(),
            self.companions,
            self.coordinates,
            self.by_event,
            self.place_names,
            self.updates,
        ):
            switch.toggled.connect(self._preview)
        self.long_side.currentIndexChanged.connect(self._preview)
        self.folder.textChanged.connect(self._preview)
        self._preview()

    def _chosen(self) -> ExportOptions:
        return ExportOptions(
            form=next(form for form, choice in self.forms.items() if choice.isChecked()),
            companions=self.companions.isChecked(),
            long_side=_SIZES[self.long_side.currentText()],
            by_event=self.by_event.isChecked(),
            coordinates=self.coordinates.isChecked(),
            place_names=self.place_names.isChecked(),
            update=self.updates.isChecked(),
        )

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Export To", self.folder.text()):
            self.folder.setText(folder)

    def _preview(self) -> None:
        options, folder = self._chosen(), self.folder.text()
        self.companions.setEnabled(options.form is Form.ORIGINALS)
        self.long_side.setEnabled(options.form is Form.JPEG)
        self.coordinates.setEnabled(options.form is Form.JPEG)
        self.by_event.setEnabled(options.form is not Form.HTML)
        self.place_names.setEnabled(options.by_event or options.form is Form.HTML)
        self.start.setEnabled(False)

        def work() -> tuple[Plan, list[str], int]:
            if not Path(folder).expanduser().is_absolute():
                raise PhotoSumError("Choose a folder to export to.")
            export = Export(self._library, self._summary, options, self._rows)
            return (plan := export.plan(folder)), export.places, plan.bytes_free

        self.worker.submit(work, lambda found: self._show(options, folder, *found), key="preview")

    def _show(self, options: ExportOptions, folder: str, plan: Plan, places: list[str], free: int) -> None:
        if (options, folder) != (self._chosen(), self.folder.text()):
            return
        self._plan, fits = plan, plan.bytes_needed <= free
        self.settle("" if fits else f"There is not enough room: only {size_text(free)} is free.")
        is_new = all(step.action is Action.ADD for step in plan.steps)
        self.preview.clear()
        self.preview.addItems(
            [
                str(s.target.relative_to(plan.destination)) if is_new else s.describe(plan.destination)
                for s in plan.changes
            ]
        )
        revealed = (
            f"\n\nTitles reveal: {', '.join(places[:12])}{' and more' * (len(places) > 12)}."
            if places and options.place_names
            else ""
        )
        self.privacy.setText(_PRIVACY[options.form] + revealed)
        self.updates.setVisible(bool(plan.outdated))
        size = f"{'' if options.form is Form.ORIGINALS else 'about '}{size_text(plan.bytes_needed)}"
        total = f"{counted(len(plan.changes), 'file' if is_new else 'change')}, {size}. {size_text(free)} is free."
        if self._rows is None and (waiting := int((~self._summary.story.photos.analysed).sum())):
            total += f" The choice may still improve: {waiting:,} of the photos are not analysed yet."
        total = total if plan.changes else "Everything is already there."
        self.total.setText(f"{total} {plan.retention_notice}".strip())
        self.start.setEnabled(fits and bool(plan.changes))

    def _write(self) -> None:
        plan, options = self._plan, replace(self._chosen(), update=False, coordinates=False)
        assert plan

        def work() -> None:
            carry_out(plan, self.worker.report)
            self._library.choices.remember(
                {(SETTING, self._setting): asdict(options) | {"folder": str(plan.destination)}}
            )

        self._lock(True)
        self.wait()
        self.worker.submit(work, self._finished)

    def _lock(self, writing: bool) -> None:
        self._is_writing = writing
        for part in (self._options, self._where, self.updates, self.start):
            part.setEnabled(not writing)

    def settle(self, problem: str = "") -> None:
        super().settle(problem)
        if problem and self._is_writing:  # some files may have been written, so the plan no longer holds
            self._lock(False)
            self.cancel.setText("Close")
            self._preview()
            self.worker.submit(lambda: problem, self.settle)

    def _finished(self, _: None) -> None:
        self.settle()
        self._is_writing = False
        self.total.setText("The export is complete.")
        self.cancel.setText("Close")
        self.start.hide()
        self.open_folder.show()

    def _cancel(self) -> None:
        self.worker.cancel() if self._is_writing else self.reject()

    def _open_folder(self) -> None:
        assert self._plan
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._plan.destination))
        self.accept()
