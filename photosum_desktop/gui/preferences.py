"""Preferences: appearance, the network, and the method of grouping."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFileDialog, QFormLayout, QWidget

from photosum_desktop.api import Method
from photosum_desktop.api.library import SETTING
from photosum_desktop.gui.desk import Desk
from photosum_desktop.gui.indexer import Indexer
from photosum_desktop.gui.theme import APPEARANCES, apply_theme
from photosum_desktop.gui.widgets import button, checkbox, column, label, row
from photosum_desktop.vision.encoders import DEFAULT_MODEL
from photosum_desktop.vision.weights import published

_METHODS = {Method.AUTO: "Automatic", Method.MIXTURE: "Gaussian mixture, as in the paper (slower)"}
_NOTE = (
    "A network is downloaded once, from huggingface.co. Nothing about you or your photos is sent. "
    "Choosing another analyses your photos again, and keeps your choices."
)


class Preferences(QDialog):
    def __init__(self, parent: QWidget, desk: Desk, indexer: Indexer) -> None:
        super().__init__(parent)
        self._desk, self._indexer = desk, indexer
        settings = desk.library.choices.of(SETTING)
        self.appearance, self.model, self.method = QComboBox(), QComboBox(), QComboBox()
        self.appearance.addItems(APPEARANCES)
        self.appearance.setCurrentText(settings.get("appearance", "System"))
        self.appearance.textActivated.connect(self._choose_appearance)
        for name, model in published().items():
            self.model.addItem(f"{name} ({model.size_bytes / 1e6:.0f} MB)", name)
        self._show_model(settings.get("model", DEFAULT_MODEL))
        self.model.activated.connect(lambda _: self._choose_model(self.model.currentData()))
        self.method.addItems(list(_METHODS.values()))
        self.method.setCurrentText(_METHODS[desk.recipe.method])
        self.method.activated.connect(lambda at: desk.adjust(method=list(_METHODS)[at]))
        self.offline = checkbox("Never download a network", settings.get("offline", False))
        self.offline.toggled.connect(self._choose_offline)
        form = QFormLayout(horizontalSpacing=14, verticalSpacing=10)
        form.addRow("Appearance", self.appearance)
        form.addRow("Events", self.method)
        form.addRow("Network", row(self.model, button("From a File…", self._browse)))
        form.addRow("", self.offline)
        self.model.setAccessibleName("Network")
        self.setLayout(
            column(
                form, label(_NOTE, "soft", wrap=True), row(None, button("Close", self.accept)), margin=20, spacing=14
            )
        )
        self.setWindowTitle("Preferences")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(520, 300)

    def _keep(self, key: str, value: object, done: Callable[[None], object] | None = None) -> None:
        self._desk.worker.submit(lambda: self._desk.library.choices.remember({(SETTING, key): value}), done)

    def _choose_appearance(self, appearance: str) -> None:
        apply_theme(appearance)
        self._keep("appearance", appearance)

    def _choose_offline(self, offline: bool) -> None:
        indexer = self._indexer
        self._keep("offline", offline, None if offline else lambda _: indexer.rescan())

    def _show_model(self, name_or_file: str) -> None:
        if self.model.findData(name_or_file) < 0:
            self.model.addItem(name_or_file, name_or_file)
        self.model.setCurrentIndex(self.model.findData(name_or_file))

    def _browse(self) -> None:
        if file := QFileDialog.getOpenFileName(self, "Choose a Network", filter="Networks (*.safetensors *.onnx)")[0]:
            self._show_model(file)
            self._choose_model(file)

    def _choose_model(self, name_or_file: str) -> None:
        library, indexer = self._desk.library, self._indexer
        self._desk.change_library(lambda: library.choose_model(name_or_file), lambda _: indexer.rescan())
