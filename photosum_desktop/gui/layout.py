"""Where each tile and header of the grid lies: justified rows, with small events side by side."""

from dataclasses import dataclass

import numpy as np

MARGIN, GAP, EVENT_GAP = 20, 4, 24
HEADER_HEIGHT, HEADER_WIDTH, SHELF_GAP = 46, 215, 16
MOST_GROWTH = 1.3  # a shelf that is nearly full grows to fill the width
ASPECTS = (0.5, 3.0)  # a panorama is cropped, so that it does not flatten its row


@dataclass(frozen=True)
class Layout:
    rows: np.ndarray  # of the story, ascending: one for each tile
    tiles: np.ndarray  # (4, n) left, top, width and height; tops never decrease
    events: np.ndarray  # one for each header
    headers: np.ndarray  # (3, m) left, top and width
    first_tiles: np.ndarray  # of each header, and then the number of tiles
    height: int
    tallest: int

    def tiles_between(self, top: float, bottom: float) -> range:
        first, stop = self.tiles[1].searchsorted(np.array([top - self.tallest, bottom], self.tiles.dtype))
        return range(first, stop)

    def headers_between(self, top: float, bottom: float) -> range:
        return range(*self.headers[1].searchsorted(np.array([top - HEADER_HEIGHT, bottom], self.headers.dtype)))

    def tile_at(self, x: float, y: float) -> int | None:
        for tile in self.tiles_between(y, y + 1):
            left, top, width, height = self.tiles[:, tile]
            if left <= x < left + width and top <= y < top + height:
                return tile
        return None

    def header_at(self, x: float, y: float) -> int | None:
        return next(
            (at for at in self.headers_between(y, y + 1) if 0 <= x - self.headers[0, at] < self.headers[2, at]), None
        )

    def tile_near(self, row: int) -> int:
        """The tile of a row, or of the next that has one."""
        return min(int(self.rows.searchsorted(row)), len(self.rows) - 1)

    def shows(self, row: int | None) -> bool:
        return row is not None and len(self.rows) > 0 and bool(self.rows[self.tile_near(row)] == row)

    def tile_beside(self, tile: int, down: int) -> int:
        """The nearest tile in the line below (1) or above (-1)."""
        left, top, width, _ = self.tiles
        other = int(top.searchsorted(top[tile], "right") if down > 0 else top.searchsorted(top[tile]) - 1)
        if not 0 <= other < len(top):
            return tile
        line = slice(top.searchsorted(top[other]), top.searchsorted(top[other], "right"))
        return int(line.start + np.abs(left[line] + width[line] / 2 - left[tile] - width[tile] / 2).argmin())


def _shelves(widths: np.ndarray, room: float) -> np.ndarray:
    """The first event of each shelf, filling greedily."""
    edges = np.concatenate(([0], np.cumsum(widths + EVENT_GAP)))
    following = np.maximum(
        edges.searchsorted(edges[:-1] + room + EVENT_GAP + 0.01, "right") - 1, np.arange(len(widths)) + 1
    )
    firsts, event, step = [], 0, following.data
    while event < len(step):
        firsts.append(event)
        event = step[event]
    return np.array(firsts)


def lay_out(rows: np.ndarray, aspects: np.ndarray, starts: np.ndarray, width: int, tile_height: int) -> Layout:
    """`aspects` are those of `rows`, and `starts` the events' first rows. Events without a tile get no header."""
    edges = np.concatenate((rows.searchsorted(starts), [len(rows)]))
    events = np.flatnonzero(np.diff(edges))
    if not len(events):
        return Layout(rows, np.zeros((4, 0), np.int32), events, np.zeros((3, 0), np.int32), edges[-1:], 0, 0)
    first, counts, room = edges[events], np.diff(edges)[events], max(width - 2 * MARGIN, HEADER_WIDTH)

    # Each event is cut into lines of about equal length.
    natural = aspects.clip(*ASPECTS) * float(tile_height) + GAP
    before = np.concatenate(([0], np.cumsum(natural, dtype=float)))
    total = before[first + counts] - before[first] - GAP
    lines = np.maximum(np.ceil(total / room - 0.3), 1)
    along = (before[:-1] + natural / 2 - np.repeat(before[first], counts)) * np.repeat(lines / (total + GAP), counts)
    starts_line = np.diff(along.astype(np.int32), prepend=-1) != 0
    starts_line[first] = True
    line_first = np.flatnonzero(starts_line)
    line_counts, event_line = np.diff(line_first, append=len(rows)), line_first.searchsorted(first)
    event_lines = np.diff(event_line, append=len(line_first))
    length = np.diff(before[line_first], append=before[-1]) - GAP
    scale = np.minimum(room / length, np.repeat(np.where(total > 0.85 * room, 1.7, 1), event_lines))

    # Events of less than a line share a shelf.
    widths = np.where(total > 0.85 * room, room, total.clip(min=HEADER_WIDTH))
    shelf_first = _shelves(widths, room)
    shelf_counts = np.diff(shelf_first, append=len(events))
    growth = (room - EVENT_GAP * (shelf_counts - 1)) / np.add.reduceat(widths, shelf_first)
    growth = np.repeat(np.where(growth <= MOST_GROWTH, growth, 1), shelf_counts)
    widths, scale = widths * growth, scale * np.repeat(growth, event_lines)
    line_height, across = np.round(scale * tile_height), np.cumsum(widths + EVENT_GAP) - widths - EVENT_GAP
    left = MARGIN + across - np.repeat(across[shelf_first], shelf_counts)
    below = np.cumsum(line_height + GAP) - line_height - GAP
    shelf_height = np.add.reduceat(line_height + GAP, event_line)[shelf_first] + HEADER_HEIGHT + SHELF_GAP
    top = np.repeat(np.cumsum(shelf_height) - shelf_height + SHELF_GAP / 2, shelf_counts)
    line_top = below + np.repeat(top + HEADER_HEIGHT - below[event_line], event_lines)

    tiles, tile_scale = np.empty((4, len(rows)), np.int32), np.repeat(scale, line_counts)
    origin = np.repeat(np.repeat(left, event_lines) - before[line_first] * scale + 0.5, line_counts)
    tiles[0] = origin + before[:-1] * tile_scale
    tiles[1], tiles[3] = np.repeat(line_top, line_counts), np.repeat(line_height, line_counts)
    tiles[2] = (origin + before[1:] * tile_scale).astype(np.int32) - GAP - tiles[0]
    headers = np.array([left, top, widths]).round().astype(np.int32)
    return Layout(
        rows,
        tiles,
        events,
        headers,
        np.concatenate((first, [len(rows)])),
        int(shelf_height.sum()) + MARGIN,
        int(line_height.max()),
    )
