"""The live controls: granularity and number above the grid, and the ranking's weights beside it."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFormLayout, QSlider, QSpinBox, QWidget

from photosum_desktop.api import STOPS, Recipe, Summary
from photosum_desktop.gui.desk import Desk
from photosum_desktop.gui.guard import guarded
from photosum_desktop.gui.widgets import button, column, counted, label, row, slider, spin_box, tooltip

STEPS = 1000
SNAP_STEPS = 15  # so near to a stop, a dragged handle means the stop
MOST_ON_SLIDER = 1000


def _place(control: QSlider | QSpinBox, value: float) -> None:
    if not (isinstance(control, QSlider) and control.isSliderDown()) and control.value() != round(value):
        with QSignalBlocker(control):
            control.setValue(round(value))


@guarded
class Granularity(QWidget):
    """A slider with its three stops named beneath it."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.slider = slider("Granularity", STEPS, self._moved)
        self.slider.setToolTip(tooltip("How finely photos are grouped into events  ( [ and ] )"))
        self.stops = {level: button(level.title(), partial(self.go, at), "stop") for level, at in STOPS.items()}
        self.setLayout(column(self.slider, 14, spacing=0))
        self.setMinimumWidth(230)
        for stop in self.stops.values():
            stop.setParent(self)
            stop.setCheckable(True)
            stop.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        desk.controls_set.connect(self._show)

    def go(self, granularity: float) -> None:
        self._desk.adjust(granularity=granularity, scale=1.0, events=None)

    def _moved(self, value: int) -> None:
        near = [at for at in STOPS.values() if self.slider.isSliderDown() and abs(at * STEPS - value) <= SNAP_STEPS]
        self.go(near[0] if near else value / STEPS)

    def _show(self) -> None:
        _place(self.slider, self._desk.recipe.granularity * STEPS)
        for level, stop in self.stops.items():
            stop.setChecked(STOPS[level] == self._desk.recipe.granularity)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for level, stop in self.stops.items():
            stop.adjustSize()
            stop.move(round(8 + STOPS[level] * (self.width() - 16) - stop.width() / 2), self.height() - stop.height())


class Controls(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.granularity, self.events = Granularity(desk), label("", "heading")
        self.events.setFixedWidth(self.fontMetrics().horizontalAdvance("000,000 events"))
        self.count = spin_box("Number of key photos", 100_000, lambda count: desk.adjust(count=count))
        self.count_slider = slider(
            "Number of key photos", STEPS, lambda at: desk.adjust(count=round(MOST_ON_SLIDER ** (at / STEPS)))
        )
        layout = row(
            self.events, self.granularity, 28, label("Key photos", "heading"), self.count, self.count_slider, spacing=10
        )
        layout.setContentsMargins(20, 2, 20, 6)
        layout.setStretchFactor(self.granularity, 3)
        layout.setStretchFactor(self.count_slider, 2)
        self.setLayout(layout)
        desk.controls_set.connect(self._show)
        desk.changed.connect(self._count_events)

    def _show(self) -> None:
        count = self._desk.recipe.count
        _place(self.count, count)
        if round(MOST_ON_SLIDER ** (self.count_slider.value() / STEPS)) != count:
            _place(self.count_slider, math.log(count, MOST_ON_SLIDER) * STEPS)

    def _count_events(self, summary: Summary) -> None:
        self.events.setText(counted(len(summary), "event"))


class Ranking(QWidget):
    WEIGHTS = (
        ("quality", "Quality", "Sharp, well exposed, and like the photos that people pick as covers"),
        ("representativeness", "Typical", "Representativeness: how well a photo stands for its event"),
        ("popularity", "Popular", "Popularity: how often its subject was photographed"),
    )

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        form = QFormLayout(horizontalSpacing=12, verticalSpacing=6)
        self.weights: dict[str, QSlider] = {}
        for field, name, meaning in self.WEIGHTS:
            self.weights[field] = slider(f"Weight of {field}", 100, partial(self._weigh, field))
            self.weights[field].setToolTip(tooltip(meaning))
            form.addRow(name, self.weights[field])
        self.spread = slider("Spread", 100, lambda value: desk.adjust(spread=value / 100))
        self.spread.setToolTip(tooltip("Left: larger events get more photos\nRight: every event gets as many"))
        form.addRow("Spread", self.spread)
        reset = button("Reset", lambda: desk.adjust(weights=Recipe().weights, spread=Recipe().spread), "link")
        self.setLayout(column(row(label("Ranking", "heading"), None, reset), form, margin=16))
        desk.controls_set.connect(self._show)

    def _weigh(self, field: str, value: int) -> None:
        self._desk.adjust(weights=replace(self._desk.recipe.weights, **{field: value / 100}))

    def _show(self) -> None:
        for field, control in self.weights.items():
            _place(control, getattr(self._desk.recipe.weights, field) * 100)
        _place(self.spread, self._desk.recipe.spread * 100)
