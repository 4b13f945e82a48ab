"""Date Undated Photos: a time and an event for each, for the user to accept."""

from PySide6.QtWidgets import QCheckBox, QScrollArea, QWidget

from photosum_desktop.api import Review, Summary
from photosum_desktop.api.cameras import Clocks, ProposedTime
from photosum_desktop.gui.cameras.pairs import Pairs
from photosum_desktop.gui.desk import Desk
from photosum_desktop.gui.pictures import Pictures
from photosum_desktop.gui.widgets import WorkingDialog, button, checkbox, column, counted, label, panel, row
from photosum_desktop.summary.order import date_of

MOST_SHOWN = 100


class UndatedDialog(WorkingDialog):
    def __init__(self, parent: QWidget, desk: Desk, pictures: Pictures) -> None:
        super().__init__(parent, "Date Undated Photos")
        self._desk, self._pictures = desk, pictures
        self._cards, self.note = (
            QScrollArea(widgetResizable=True),
            label("Looking for the events that they belong to…", "soft", wrap=True),
        )
        self._ticks: list[tuple[QCheckBox, ProposedTime]] = []
        self._clocks: Clocks | None = None
        self.accept_button = button("Accept Ticked", self._accept, "primary")
        self.accept_button.setEnabled(False)
        buttons = row(self.bar, None, button("Cancel", self.reject), self.accept_button)
        self.set_page(self.note, self._cards, buttons)
        self.resize(720, 600)
        self.wait()
        self.worker.submit(self._propose, lambda found: self._show(*found), key="propose")

    def _propose(self) -> tuple[Summary, list[ProposedTime]]:
        events = Review(self._desk.library).events()
        self._clocks = Clocks(self._desk.library, events.story.timeline)
        return events, self._clocks.propose_times()

    def _show(self, events: Summary, times: list[ProposedTime]) -> None:
        timeline, cards = events.story.timeline, []
        for time in times[:MOST_SHOWN]:
            tick = checkbox("", True)
            tick.setAccessibleName(f"Accept the time of {timeline.name(time.row)}")
            self._ticks.append((tick, time))
            when = f"{events.title(events.event_of(time.match)).text}, at {date_of(time.wall):%H:%M}"
            words = column(
                None, label(timeline.name(time.row), "heading", wrap=True), label(when, wrap=True), None, spacing=2
            )
            layout = row(
                tick,
                Pairs(self._pictures, timeline, [(time.row, time.match, "This photo, and its match")]),
                words,
                margin=12,
                spacing=14,
            )
            layout.setStretchFactor(words, 1)
            cards.append(panel(layout, "card"))
        self._cards.setWidget(panel(column(*cards, None, spacing=10)))
        more = f" These are the first {MOST_SHOWN}." * (len(times) > MOST_SHOWN)
        self.note.setText(
            f"A time can be proposed for {counted(len(times), 'photo')}.{more}"
            if times
            else "No undated photo resembles a dated one closely enough."
        )
        self.accept_button.setEnabled(bool(times))
        self.settle()

    def _accept(self) -> None:
        clocks, times = self._clocks, [time for tick, time in self._ticks if tick.isChecked()]
        assert clocks
        self._desk.edit(lambda *_: clocks.accept_times(times))
        self.accept()
