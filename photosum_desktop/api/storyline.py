"""A storyline: one lane for each camera with matched photos linked, and the scenes that recur."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from photosum_desktop.api.cameras import comparable, shots_of
from photosum_desktop.api.library import Library
from photosum_desktop.arrays import sort_rows
from photosum_desktop.errors import PhotoSumError
from photosum_desktop.export.disk import create_directory, write_new
from photosum_desktop.library.clocks import Camera, get_shareable_names
from photosum_desktop.library.timeline import Timeline
from photosum_desktop.precision import Precision
from photosum_desktop.streams.matching import TAU_S, Rescore, align_streams
from photosum_desktop.streams.scenes import find_scenes
from photosum_desktop.summary.order import DAY, DAY_STARTS_S, HOUR, date_of, evening_of
from photosum_desktop.summary.titles import title_event

MOST_SCENES = 24
MOST_LANES = 8
PHOTO_PX = 96  # the room that a photo takes along its lane
LANE_PX = 112


@dataclass(frozen=True)
class Scene:
    rows: np.ndarray
    key_row: int
    share: float  # of the streams
    clock: str  # the usual time of day


@dataclass(frozen=True)
class Storyline:
    timeline: Timeline
    stream_count: int
    links: np.ndarray  # (m, 2) rows that show one moment from two cameras
    scenes: Sequence[Scene]  # in their usual order


@dataclass(frozen=True)
class Lanes:
    """Where to draw a storyline, in pixels. Every photo is a tick, and shown if there is room, linked ones first."""

    cameras: Sequence[Camera]
    ticks: np.ndarray  # (n, 2) position and lane
    photos: Sequence[tuple[int, float, int]]  # row, position and lane
    links: Sequence[tuple[float, int, float, int]]  # position and lane of each end
    days: Sequence[tuple[float, str]]
    width: int


def streams_of(timeline: Timeline, rows: np.ndarray) -> np.ndarray:
    """Each row's stream: one camera on one day."""
    photos = timeline.photos
    return np.unique(evening_of(photos.wall[rows]) * len(timeline.cameras) + photos.camera[rows], return_inverse=True)[
        1
    ]


def match_cameras(timeline: Timeline, rows: np.ndarray, rescore: Rescore | None = None) -> np.ndarray:
    """Pairs of places in `rows` that show one moment from two streams."""
    return align_streams(shots_of(timeline, rows, timeline.photos.instant), streams_of(timeline, rows), rescore)


def draw_storyline(timeline: Timeline, similarity: Callable[[np.ndarray], Rescore] | None = None) -> Storyline:
    """`similarity` makes another measure for some rows, such as `subjects.by_segments`."""
    photos = timeline.photos
    rows = np.flatnonzero(comparable(timeline) & (photos.precision == Precision.EXACT))
    rescore = similarity(rows) if similarity else None
    stream, links = streams_of(timeline, rows), rows[match_cameras(timeline, rows, rescore)]
    first_cameras, second_cameras = photos.camera[links].T
    links = links[first_cameras != second_cameras]
    links = np.unique(np.sort(links, axis=1), axis=0)
    links = links[np.ptp(photos.instant[links], axis=1) <= TAU_S]  # the same view hours later is another moment
    # Different days align on the time of day.
    shots = shots_of(timeline, rows, (photos.wall - DAY_STARTS_S) % DAY + DAY_STARTS_S)
    found = find_scenes(shots.look, stream, align_streams(shots, stream, rescore), MOST_SCENES)
    scenes, count = [], int(stream.max(initial=-1)) + 1
    for members in found:
        typical = shots.look[members] @ shots.look[members].mean(axis=0)
        scene_rows = rows[members]
        scores = photos.quality[scene_rows] + typical
        key = int(scene_rows[scores.argmax()])
        clock = f"{date_of(np.median(shots.time[members])):%H:%M}"
        scenes.append(Scene(np.sort(scene_rows), key, len(np.unique(stream[members])) / count, clock))
    is_routine = 2 * sum(np.ptp(evening_of(photos.wall[scene.rows])) > 0 for scene in scenes) > len(scenes)
    times = shots.time if is_routine else photos.instant[rows]
    when = [np.median(times[members]) for members in found]
    return Storyline(timeline, count, links, [scenes[at] for at in np.argsort(when)])


def lay_lanes(storyline: Storyline, most_photos: int = 400) -> Lanes:
    """Time runs along the lanes, with long pauses shortened."""
    timeline, photos = storyline.timeline, storyline.timeline.photos
    counts = np.bincount(photos.camera[photos.precision == Precision.EXACT])
    cameras = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), MOST_LANES)]
    rows = np.flatnonzero((photos.precision == Precision.EXACT) & np.isin(photos.camera, cameras))
    x, lane = np.zeros(len(timeline)), np.full(len(timeline), -1)
    lane[rows] = (photos.camera[rows, None] == cameras).argmax(axis=1) if len(rows) else 0
    times = photos.instant[rows]
    gaps_s = np.diff(times, prepend=times[:1]).clip(0, 4 * HOUR)
    x[rows] = np.sqrt(gaps_s).cumsum()
    x = PHOTO_PX + x * min(1.0, most_photos * PHOTO_PX / max(len(cameras), 1) / max(x.max(initial=0), 1))
    links = storyline.links[(lane[storyline.links] >= 0).all(axis=1)]
    shown: dict[tuple[int, int], int] = {}  # by lane and slot
    for row in [*links.ravel().tolist(), *sort_rows(rows, -photos.quality[rows]).tolist()]:
        slot = int(x[row] // PHOTO_PX)
        beside = (shown.get((lane[row], slot + step)) for step in (-1, 0, 1))
        if all(other is None or abs(x[other] - x[row]) >= PHOTO_PX for other in beside):
            shown[lane[row], slot] = row
    firsts = rows[np.diff(evening_of(photos.wall[rows]), prepend=-np.inf) > 0]
    firsts = firsts[np.diff(x[firsts] // PHOTO_PX, prepend=-1) > 0]
    return Lanes(
        cameras=[timeline.cameras[camera] for camera in cameras.tolist()],
        ticks=np.unique(np.stack([x[rows].round(), lane[rows]], axis=1).astype(int), axis=0),
        photos=[(row, float(x[row]), int(lane[row])) for row in shown.values()],
        links=list(dict.fromkeys((round(x[a]), int(lane[a]), round(x[b]), int(lane[b])) for a, b in links.tolist())),
        days=[(float(x[row]), "{0.day} {0:%b} {0.year}".format(date_of(photos.wall[row]))) for row in firsts.tolist()],
        width=int(x.max(initial=0)) + PHOTO_PX,
    )


def write_storyline(library: Library, storyline: Storyline, file: str | os.PathLike[str]) -> Path:
    """A page that works offline, and holds no place, directory name, serial number or owner.

    It never replaces a file: a clash is numbered.
    """
    from photosum_desktop.export.page import inline, render

    timeline, lanes = storyline.timeline, lay_lanes(storyline)

    def picture(row: int) -> str:
        return inline(library.features.thumbnail(int(timeline.facts["picture"][row])) or b"")

    page = render(
        "storyline.html",
        title=title_event(timeline.photos, 0, len(timeline)).dates,
        scenes=[(picture(scene.key_row), scene) for scene in storyline.scenes],
        lanes=replace(lanes, ticks=lanes.ticks.tolist()),
        camera_names=get_shareable_names(lanes.cameras),
        pictures={row: picture(row) for row, _, _ in lanes.photos},
        photo_px=PHOTO_PX,
        lane_px=LANE_PX,
    )
    wanted = target = Path(file).absolute()
    try:
        for number in range(2, 10_000):
            if not os.path.lexists(target):
                create_directory(target.parent)
                write_new(target, page)
            if target.is_file() and target.read_bytes() == page:
                break
            target = wanted.with_stem(f"{wanted.stem} ({number})")
    except OSError as error:
        raise PhotoSumError(f"{target} cannot be written: {(error.strerror or '').lower()}.") from error
    return target
