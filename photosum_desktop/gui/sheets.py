"""Dialogs that only show something: the keys, the problems, and what this program is."""

from collections.abc import Sequence
from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QFormLayout, QTreeWidget, QTreeWidgetItem, QWidget

from photosum_desktop.gui.actions import MENUS
from photosum_desktop.gui.inspector import ALTERNATIVES
from photosum_desktop.gui.widgets import Part, button, column, label, row, tooltip
from photosum_desktop.library.catalog import Extra


class _Sheet(QDialog):
    def __init__(self, parent: QWidget, title: str, *parts: Part) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setLayout(
            column(label(title, "title"), *parts, row(None, button("Close", self.accept)), margin=20, spacing=12)
        )


class Keys(_Sheet):
    def __init__(self, parent: QWidget) -> None:
        columns = []
        for menus in (("Photo", "Event"), ("View",), ("File", "Edit")):
            form = QFormLayout(horizontalSpacing=16, verticalSpacing=5)
            for menu in menus:
                form.addRow(label(menu, "heading"))
                for action in (action for action in MENUS[menu] if action and action.keys):
                    keys = QKeySequence(action.keys[0]).toString(QKeySequence.SequenceFormat.NativeText)
                    form.addRow(
                        label(f"{keys}, 1–{ALTERNATIVES}" if action.name == "swap" else keys, "soft"),
                        label(action.text.rstrip("…")),
                    )
                form.addRow(label())
            columns.append(form)
        hint = label("Arrows move. With Shift or Ctrl, clicks select several photos.", "soft")
        super().__init__(parent, "Keyboard Shortcuts", row(*columns, spacing=36), hint)


class Problems(_Sheet):
    def __init__(self, parent: QWidget, problems: Sequence[Extra]) -> None:
        table = QTreeWidget()
        table.setAccessibleName("Problems")
        table.setHeaderLabels(["File", "Cause"])
        table.setRootIsDecorated(False)
        table.setTextElideMode(Qt.TextElideMode.ElideLeft)
        table.setColumnWidth(0, 400)
        for problem in problems:
            item = QTreeWidgetItem(table, [problem.path, problem.problem or ""])
            item.setToolTip(0, tooltip(problem.path))
            item.setToolTip(1, tooltip(problem.problem or ""))
        note = (
            "These were not read. They are left as they are, and tried again when they change."
            if problems
            else "Every file was read."
        )
        super().__init__(parent, "Problems", label(note, "soft", wrap=True), table)
        self.resize(820, 460)


class About(_Sheet):
    def __init__(self, parent: QWidget) -> None:
        text = (
            "Turns thousands of photos into the hundred worth keeping. Your files are never changed, and nothing "
            "leaves this computer.\n\nEvents and key photos follow Shen and Tian (2016); alignment and subjects "
            "follow Kim and Xing (2013). Place names are from GeoNames, under CC BY 4.0. "
            "PhotoSum’s own code is under the MIT licence."
        )
        super().__init__(parent, f"PhotoSum {version('photosum-desktop')}", label(text, wrap=True))
        self.resize(460, 0)
