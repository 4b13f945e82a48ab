"""Repair Clocks: each camera's proposed offset, with the photos that speak for it."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QScrollArea, QWidget

from photosum_desktop.api import PhotoSumError
from photosum_desktop.api.cameras import Clocks, Proposal
from photosum_desktop.api.durations import duration_text, parse_duration
from photosum_desktop.gui.cameras.pairs import Pairs
from photosum_desktop.gui.desk import Desk
from photosum_desktop.gui.pictures import Pictures
from photosum_desktop.gui.widgets import WorkingDialog, button, column, counted, label, panel, row
from photosum_desktop.library.timeline import Timeline
from photosum_desktop.summary.order import date_of
from photosum_desktop.summary.titles import dates_text

_HINT = "Offsets come from what the pictures show. They can be undone, and never change your files."


class ClocksDialog(WorkingDialog):
    def __init__(self, parent: QWidget, desk: Desk, pictures: Pictures) -> None:
        super().__init__(parent, "Repair Clocks")
        self._desk, self._pictures = desk, pictures
        self._cards = QScrollArea(widgetResizable=True)
        reset = button("Drop All Corrections", lambda: self._change(lambda clocks: clocks.reset()))
        buttons = row(reset, self.bar, None, close := button("Close", self.accept))
        self.set_page(label(_HINT, "soft", wrap=True), self._cards, buttons)
        self.resize(900, 600)
        close.setFocus()
        self._timeline: Timeline | None = None
        self._propose()

    def _propose(self) -> None:
        """Over the whole library, as a wrong clock puts photos outside any scope."""

        def work() -> tuple[Timeline, list[Proposal]]:
            timeline = self._desk.library.timeline()
            return timeline, Clocks(self._desk.library, timeline).propose()

        self.wait()
        self._cards.setEnabled(False)
        self.worker.submit(work, lambda found: self._show(*found), key="propose")

    def _change(self, change: Callable[[Clocks], object]) -> None:
        if timeline := self._timeline:
            self.worker.submit(lambda: change(Clocks(self._desk.library, timeline)), lambda _: self._desk.refresh())
            self._propose()

    def _show(self, timeline: Timeline, proposals: list[Proposal]) -> None:
        self.settle()
        self._timeline = timeline
        cards = [
            self._card(timeline, proposal)
            for proposal in sorted(proposals, key=lambda p: (not p.seconds, p.seconds is None))
        ]
        self._cards.setWidget(panel(column(*cards, None, spacing=10)))
        self._cards.setEnabled(True)

    def _card(self, timeline: Timeline, proposal: Proposal) -> QWidget:
        name, wall = timeline.cameras[proposal.camera].name, timeline.photos.wall
        dates = dates_text(*(date_of(wall[at]).date() for at in proposal.rows[[0, -1]]))
        facts = f"{counted(len(proposal.rows), 'photo')}, {dates}"
        if stored := timeline.shift.item(proposal.rows[0]):
            facts += f", corrected by {duration_text(stored)}"
        offset = QLineEdit(duration_text(proposal.seconds) if proposal.seconds else "", placeholderText="Like -1h 30m")
        offset.setAccessibleName(f"Offset for {name}")
        offset.setFixedWidth(150)

        def apply() -> None:
            try:
                seconds = parse_duration(offset.text())
            except PhotoSumError as error:
                self.settle(str(error))
            else:
                self._change(lambda clocks: clocks.shift(proposal.rows, seconds))

        offset.returnPressed.connect(apply)
        words = column(label(f"{name}: {proposal.verdict}", "heading"), label(facts, "soft"), spacing=2)
        layout = column(
            row(
                words,
                None,
                offset,
                button("Apply", apply, "primary" if proposal.seconds and proposal.is_confident else ""),
            ),
            margin=12,
        )
        if proposal.pairs:
            pairs = [
                (own, other, f"{date_of(wall[own]):%H:%M} here, {date_of(wall[other]):%H:%M} on the other")
                for own, other in proposal.pairs
            ]
            layout.addWidget(Pairs(self._pictures, timeline, pairs))
        return panel(layout, "card")
