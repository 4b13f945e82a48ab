"""The bars around the grid: the header above it, and the status line below."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QButtonGroup, QLineEdit, QStatusBar, QWidget

from photosum_desktop.api import Summary
from photosum_desktop.gui.desk import Desk
from photosum_desktop.gui.indexer import Indexer
from photosum_desktop.gui.theme import icon
from photosum_desktop.gui.widgets import (
    ElidedLabel,
    button,
    counted,
    label,
    panel,
    progress_bar,
    row,
    show_progress,
    tooltip,
)
from photosum_desktop.library.catalog import Extra
from photosum_desktop.progress import Progress, Stage

TYPING_MS = 250
MESSAGE_MS = 6000


class Header(QWidget):
    mode_chosen = Signal(bool)  # all photos, or the summary
    searched = Signal()

    def __init__(self, desk: Desk, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._desk = desk
        self.title = ElidedLabel("title")
        self.modes = [
            button(text, partial(self.mode_chosen.emit, on), "segment")
            for text, on in (("Summary", False), ("All Photos", True))
        ]
        group = QButtonGroup(self)
        for mode in self.modes:
            mode.setCheckable(True)
            mode.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            group.addButton(mode)
        self.search = QLineEdit(placeholderText="Place, date or name", clearButtonEnabled=True)
        self.search.setAccessibleName("Search")
        self.search.setFixedWidth(170)
        self.search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self._typing = QTimer(self, singleShot=True, interval=TYPING_MS)
        self._typing.timeout.connect(self._search)
        self.search.textEdited.connect(lambda _: self._typing.start())
        self.search.returnPressed.connect(self._search)
        self.search.returnPressed.connect(self.searched)
        self.save, self.export = (
            button("Save…", actions["save"].trigger),
            button("Export…", actions["export"].trigger, "primary"),
        )
        actions["export"].enabledChanged.connect(self.export.setEnabled)
        actions["save"].enabledChanged.connect(self.save.setEnabled)
        layout = row(
            self.title, panel(row(*self.modes, margin=2, spacing=0), "segments"), self.search, self.save, self.export
        )
        layout.setContentsMargins(20, 12, 20, 6)
        layout.setStretchFactor(self.title, 1)
        self.setLayout(layout)
        desk.controls_set.connect(self._show)

    def _search(self) -> None:
        self._typing.stop()
        if self.search.text() != self._desk.recipe.scope.text:
            self._desk.show_scope(replace(self._desk.recipe.scope, text=self.search.text()))

    def _show(self) -> None:
        self.save.setVisible(not self._desk.name)
        if not self._typing.isActive() and self.search.text() != self._desk.recipe.scope.text:
            self.search.setText(self._desk.recipe.scope.text)


class Notice(QWidget):
    """A line above the grid for what the user should know, with one thing to do about it."""

    def __init__(self) -> None:
        super().__init__()
        self.text = label(wrap=True)
        self._action: Callable[[], object] = self.hide
        self.button = button("", lambda: self._action(), "link")
        self.setObjectName("notice")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        layout = row(self.text, self.button)
        layout.setContentsMargins(20, 6, 20, 6)
        layout.setStretchFactor(self.text, 1)
        self.setLayout(layout)
        self.hide()

    def tell(self, text: str, remedy: str = "", action: Callable[[], object] | None = None) -> None:
        self._action = action or self.hide
        self.text.setText(text)
        self.button.setText(remedy)
        self.button.setVisible(bool(remedy))
        self.setVisible(bool(text))


def _progress_text(progress: Progress) -> str:
    if progress.stage is Stage.DOWNLOADING:
        return f"{progress.stage}: {progress.done / 1e6:.0f} of {progress.total / 1e6:.0f} MB"
    text = f"{progress.stage}: {progress.done:,}" + (f" of {progress.total:,}" if progress.total else "")
    if (left := progress.seconds_left) is None:
        return text
    return f"{text}, {f'{left / 60:.0f} min' if left > 90 else f'{left:.0f} s'} left"


class Status(QStatusBar):
    def __init__(self, desk: Desk, indexer: Indexer, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._pace = indexer.pace
        self.problems: Sequence[Extra] = ()
        self.counts, self.work, self._bar = label("", "soft"), label("", "soft"), progress_bar()
        self._bar.setFixedWidth(140)
        self.pause = button("Pause", self._toggle_pause, "link")
        self._problems = button("", actions["show_problems"].trigger, "link")
        self._again = button("Propose Again", actions["propose_again"].trigger, "link")
        self._again.setToolTip(tooltip("Let the ranking choose afresh. Pins and rejections stay."))
        self._working = panel(row(None, self.work, self._bar, self.pause))
        self.setSizeGripEnabled(False)
        self.setContentsMargins(10, 0, 10, 0)
        self.addWidget(panel(row(self.counts, self._again)))
        for widget in (self._problems, self._working):
            self.addPermanentWidget(widget)
        for widget in (self._problems, self._working, self._again):
            widget.hide()
        indexer.progressed.connect(self._show_progress)
        desk.changed.connect(self._show_counts)
        desk.outlined.connect(lambda _outline, problems: self._show_problems(problems))

    def say(self, text: str) -> None:
        self.showMessage(text, MESSAGE_MS)

    def _toggle_pause(self) -> None:
        self._pace.resume() if self._pace.is_paused else self._pace.pause()
        self.pause.setText("Resume" if self._pace.is_paused else "Pause")

    def _show_progress(self, progress: Progress | None) -> None:
        self._working.setVisible(progress is not None)
        if progress:
            self.pause.setText("Resume" if self._pace.is_paused else "Pause")
            self.work.setText(_progress_text(progress))
            show_progress(self._bar, progress)

    def _show_counts(self, summary: Summary) -> None:
        parts = [f"{len(summary.key_rows):,} of {counted(len(summary.story), 'photo')} chosen"]
        parts += [
            f"{len(rows):,} {word}"
            for rows, word in ((summary.pinned, "pinned"), (summary.rejected, "rejected"))
            if len(rows)
        ]
        parts += ["these stay as you left them"] * summary.is_reviewed
        self.counts.setText(" · ".join(parts) if len(summary.story) else "")
        self._again.setVisible(summary.is_reviewed)

    def _show_problems(self, problems: Sequence[Extra]) -> None:
        self.problems = problems
        self._problems.setText(counted(len(problems), "problem"))
        self._problems.setVisible(bool(problems))
