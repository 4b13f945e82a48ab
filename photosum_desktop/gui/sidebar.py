"""The sidebar: saved summaries, years and months, trips, folders and cameras."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from photosum_desktop.api import Scope
from photosum_desktop.api.outline import Entry, Outline
from photosum_desktop.gui.desk import Desk
from photosum_desktop.gui.theme import GREY, icon
from photosum_desktop.gui.widgets import tooltip

type Target = Scope | str  # a scope, or the name of a saved summary
_NUMBER = Qt.ItemDataRole.UserRole
_SYMBOLS = {"Everything": "photos", "Clutter": "clutter", "Without a Time": "clock"}


class Sidebar(QTreeWidget):
    clutter_chosen = Signal()  # of which a summary holds nothing

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._outline: Outline | None = None
        self._saved: list[str] = []
        self.items_by_target: dict[Target, QTreeWidgetItem] = {}
        self._targets: list[Target] = []
        self._names: dict[Target, str] = {}
        self._sections: dict[str, QTreeWidgetItem] = {}
        self.setObjectName("sidebar")
        self.setAccessibleName("Library")
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setIndentation(14)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # a trip keeps its place and its year
        self.setMinimumWidth(170)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.itemSelectionChanged.connect(self._chosen)
        desk.outlined.connect(lambda outline, _problems: self._fill(outline))
        desk.controls_set.connect(self._mark)
        desk.changed.connect(lambda _: self._fill(self._outline))

    def target(self, item: QTreeWidgetItem | None) -> Target | None:
        number = item.data(0, _NUMBER) if item else None
        return None if number is None else self._targets[number]

    def name_of(self, scope: Scope) -> str | None:
        return self._names.get(scope)

    def _chosen(self) -> None:
        target = self.target(next(iter(self.selectedItems()), None))
        if isinstance(target, str):
            self._desk.open(target)
        elif target:
            self._desk.show_scope(target)
            if target.clutter:
                self.clutter_chosen.emit()

    def _mark(self) -> None:
        item = self.items_by_target.get(self._desk.name or replace(self._desk.recipe.scope, text=""))
        if item is None or not item.isSelected():
            with QSignalBlocker(self):
                self.clearSelection() if item is None else self.setCurrentItem(item)

    def _fill(self, outline: Outline | None) -> None:
        saved = self._desk.review.saved
        if not outline or (outline, saved) == (self._outline, self._saved):
            return
        self._outline, self._saved = outline, saved
        opened = {target for target, item in self.items_by_target.items() if item.isExpanded()}
        closed = {title for title, item in self._sections.items() if not item.isExpanded()}
        scrolled = self.verticalScrollBar().value()
        with QSignalBlocker(self):
            self.items_by_target, self._targets, self._names, self._sections = {}, [], {}, {}
            self.clear()
            for entry in outline.library:
                self._add(self._section("Library"), entry, _SYMBOLS[entry.label])
            for name in saved:
                self._item(self._section("Summaries"), name, name, "book")
            sections: list[tuple[str, Sequence[Entry], str]] = [
                ("Years", outline.years, "calendar"),
                ("Trips", outline.trips, "trip"),
                ("Folders", outline.folders, "folder"),
                ("Cameras", outline.cameras, "camera"),
            ]
            for title, entries, symbol in sections:
                for entry in entries:
                    self._add(self._section(title), entry, symbol)
            for title, section in self._sections.items():
                section.setExpanded(title not in closed)
            for target in opened & self.items_by_target.keys():
                self.items_by_target[target].setExpanded(True)
        self._mark()
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def _section(self, title: str) -> QTreeWidgetItem:
        if title not in self._sections:
            self._sections[title] = item = QTreeWidgetItem(self, [title])
            font = self.font()
            font.setPixelSize(11)
            font.setWeight(QFont.Weight.DemiBold)
            item.setFont(0, font)
            item.setForeground(0, QColor(GREY))
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        return self._sections[title]

    def _item(self, parent: QTreeWidgetItem, text: str, target: Target, symbol: str) -> QTreeWidgetItem:
        self.items_by_target[target] = item = QTreeWidgetItem(parent, [text])
        item.setData(0, _NUMBER, len(self._targets))
        item.setToolTip(0, tooltip(target.folders[0] if isinstance(target, Scope) and target.folders else text))
        if symbol:
            item.setIcon(0, icon(symbol))
        self._targets.append(target)
        return item

    def _add(self, parent: QTreeWidgetItem, entry: Entry, symbol: str, suffix: str = "") -> None:
        item = self._item(parent, entry.label, entry.scope, symbol)
        item.setText(1, f"{entry.count:,} ")
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        item.setForeground(1, QColor(GREY))
        self._names[entry.scope] = entry.label + suffix
        for child in entry.children:
            self._add(item, child, "", "" if entry.scope.folders else f" {entry.label}")
