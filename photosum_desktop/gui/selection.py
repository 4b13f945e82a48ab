"""Which photos the user has picked out, in the grid and the viewer alike."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QObject, Signal

from photosum_desktop.api.story import Story


class Selection(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: frozenset[int] = frozenset()
        self.current: int | None = None  # where the keyboard is

    def set(self, rows: Iterable[int], current: int | None) -> None:
        self.rows, self.current = frozenset(rows), current
        self.changed.emit()

    def only(self, row: int) -> None:
        self.set([row], row)

    def follow(self, old: Story, new: Story) -> None:
        """Keep hold of the same photos while the rows change."""
        rows = new.timeline.rows_of(old.photos.identity[np.array(sorted(self.rows), int)])
        current = -1 if self.current is None else int(new.timeline.rows_of([old.photos.identity[self.current]])[0])
        self.rows, self.current = frozenset(rows[rows >= 0].tolist()), current if current >= 0 else None
