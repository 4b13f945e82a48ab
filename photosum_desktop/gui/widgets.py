"""Small pieces that every part of the window is built from. Whatever text they are given stays text."""

import html
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QDialog,
    QHBoxLayout,
    QInputDialog,
    QLabel,
    QLayout,
    QMessageBox,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from photosum_desktop.gui.guard import guarded
from photosum_desktop.gui.worker import Worker
from photosum_desktop.progress import Progress

type Part = QWidget | QLayout | int | None  # a number is a space, and None a stretch


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def tooltip(text: str) -> str:
    """Tooltips have no plain format, so the text is escaped."""
    return f"<p style='white-space:pre'>{html.escape(text)}</p>"


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setObjectName(role)
    made.setText(text)
    return made


@guarded
class ElidedLabel(QLabel):
    """One line that takes whatever width there is."""

    def __init__(self, role: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setObjectName(role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            fitted = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, self.width())
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, fitted)


def button(text: str, action: Callable[[], object], role: str = "") -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setObjectName(role)
    made.clicked.connect(lambda: action())
    return made


def checkbox(text: str, checked: bool) -> QCheckBox:
    made = QCheckBox(text)
    made.setChecked(checked)
    return made


def spin_box(name: str, most: int, changed: Callable[[int], object]) -> QSpinBox:
    """For a number from 1. A typed one counts when it is finished."""
    made = QSpinBox(minimum=1, maximum=most)
    made.setKeyboardTracking(False)
    made.setAccessibleName(name)
    made.valueChanged.connect(changed)
    return made


def slider(name: str, most: int, moved: Callable[[int], object]) -> QSlider:
    made = QSlider(Qt.Orientation.Horizontal)
    made.setRange(0, most)
    made.setSingleStep(max(most // 100, 1))
    made.setPageStep(max(most // 10, 1))
    made.setAccessibleName(name)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.valueChanged.connect(moved)
    return made


def progress_bar() -> QProgressBar:
    made = QProgressBar(textVisible=False)
    made.setAccessibleName("Progress")
    return made


def show_progress(bar: QProgressBar, progress: Progress) -> None:
    bar.setRange(0, 1000 if progress.total else 0)
    bar.setValue(1000 * progress.done // max(progress.total, 1))
    bar.show()


def _filled(box: QBoxLayout, parts: tuple[Part, ...], margin: int, spacing: int) -> QBoxLayout:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for part in parts:
        if isinstance(part, QWidget):
            box.addWidget(part)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        elif part is None:
            box.addStretch(1)
        else:
            box.addSpacing(part)
    return box


def row(*parts: Part, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 8) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def panel(layout: QLayout, role: str = "") -> QWidget:
    made = QWidget()
    made.setObjectName(role)
    made.setLayout(layout)
    return made


def _open(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def tell(parent: QWidget | None, text: str, details: str = "") -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, "PhotoSum", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setDetailedText(details)
    _open(box)
    return box


def ask_text(parent: QWidget, title: str, question: str, text: str, answered: Callable[[str], object]) -> None:
    """`question` is ours, never the user's."""
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(question)
    dialog.setTextValue(text)
    dialog.resize(440, 0)
    dialog.textValueSelected.connect(answered)
    _open(dialog)


class WorkingDialog(QDialog):
    """A dialog with a worker of its own, a bar for its progress and a line for its problems."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.worker, self.bar, self.problem = Worker(self), progress_bar(), label("", "problem", wrap=True)
        self.bar.hide()
        self.problem.hide()
        self.worker.progressed.connect(lambda progress: show_progress(self.bar, progress))
        self.worker.failed.connect(self.settle)

    def set_page(self, note: QWidget, body: QWidget, buttons: QLayout) -> None:
        heading = label(self.windowTitle(), "title")
        self.setLayout(column(heading, note, body, self.problem, buttons, margin=20, spacing=12))

    def wait(self) -> None:
        self.problem.hide()
        self.bar.setRange(0, 0)
        self.bar.show()

    def settle(self, problem: str = "") -> None:
        """The work has ended, well or not."""
        lines = problem.splitlines()
        self.bar.hide()
        self.problem.setText("\n".join(lines[:6] + [f"and {len(lines) - 6} more"] * (len(lines) > 6)))
        self.problem.setVisible(bool(problem))

    def done(self, result: int) -> None:
        self.worker.close()
        super().done(result)
