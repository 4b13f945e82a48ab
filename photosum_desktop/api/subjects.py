"""Finding the subjects that some photos share."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from photosum_desktop.api.cameras import shots_of
from photosum_desktop.api.library import Library
from photosum_desktop.api.storyline import match_cameras, streams_of
from photosum_desktop.errors import PhotoSumError
from photosum_desktop.library.timeline import Timeline
from photosum_desktop.media.facts import Unreadable, describe_analysis_error
from photosum_desktop.pool import in_parallel
from photosum_desktop.progress import Counter, Report, Stage, silent
from photosum_desktop.streams.matching import Rescore
from photosum_desktop.subjects.cosegment import cosegment
from photosum_desktop.subjects.graph import image_graph
from photosum_desktop.subjects.regions import Regions, find_regions
from photosum_desktop.subjects.similarity import describe_segments, segment_similarity

WORKING_PX = 400
PATCHES = 800
GROUP_PHOTOS = 200  # more are segmented in parts of at most this many, which bounds the memory
STROKE = "stroke"  # a kind of choice: a photo's identity to its strokes
SEGMENT_SHARE = 0.5  # of the similarity, beside that of the whole pictures

_cache: OrderedDict[tuple[str, int], Regions] = OrderedDict()  # the slow part, by network and picture
_cache_lock = threading.Lock()


@dataclass(frozen=True)
class Subjects:
    timeline: Timeline
    rows: Sequence[int]
    masks: Sequence[np.ndarray]  # for each row a small label map: 0 for background, then 1 to K
    segments: np.ndarray  # (rows, K + 1, d) for `by_segments`
    problems: Sequence[str]  # photos that were left out, and why

    def subjects_in(self, at: int) -> list[int]:
        return [label for label in np.unique(self.masks[at]).tolist() if label]


def add_stroke(
    library: Library, timeline: Timeline, row: int, label: int, points: Sequence[tuple[float, float]]
) -> None:
    """The user says that these points, as shares of width and height, are of a subject or of the background (0)."""
    key = str(timeline.photos.identity[row])
    stroke = {"label": label, "points": np.round(points, 4).tolist()}
    library.choices.edit("Stroke", {(STROKE, key): [*library.choices.of(STROKE).get(key, []), stroke]})


def clear_strokes(library: Library, timeline: Timeline, rows: Iterable[int]) -> None:
    library.choices.edit("Clear Strokes", {(STROKE, str(timeline.photos.identity[row])): None for row in rows})


def _painted(regions: Regions, strokes: Iterable[Mapping[str, object]], count: int) -> np.ndarray:
    painted, (height, width) = np.full(len(regions.colour), -1), regions.superpixel.shape
    for stroke in strokes:
        points = np.array(stroke["points"]).clip(0, 0.9999) * (width, height)
        lengths = np.concatenate(([0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))))
        x, y = (np.interp(np.arange(lengths[-1] + 1), lengths, along).astype(int) for along in points.T)
        painted[regions.superpixel[y, x]] = np.minimum(np.array(stroke["label"]), count)
    return painted


def find_subjects(
    library: Library, timeline: Timeline, rows: Iterable[int], count: int = 1, report: Report = silent
) -> Subjects:
    """Up to `count` subjects, in the photos among `rows`. The user's strokes on them are followed."""
    wanted = [row for row in rows if not timeline.photos.is_video[row]]
    if not wanted:
        raise PhotoSumError("There are no photos to find subjects in.")
    encoder, counter = library.encoder(report), Counter(report, Stage.SEGMENTING, len(wanted))

    def look_at(row: int) -> Regions | str:
        if regions := _cache.get(key := (encoder.name, int(timeline.facts["picture"][row]))):
            return regions
        try:
            image = library.pixels(timeline.path(row), WORKING_PX, quick=True)
            seen = encoder.describe(image, PATCHES)
            regions = find_regions(np.asarray(image), seen.grid, seen.saliency)
        except Unreadable as error:
            return f"{timeline.path(row)}: {error}"
        except Exception as error:  # no exception from one file ends the pass
            return f"{timeline.path(row)}: {describe_analysis_error(error)}"
        with _cache_lock:
            _cache[key] = regions
            if len(_cache) > GROUP_PHOTOS:
                _cache.popitem(last=False)
        return regions

    done, masks, segments, problems = [], [], [], []
    for part in np.array_split(wanted, -(-len(wanted) // GROUP_PHOTOS)):
        found = {}
        for row, outcome in in_parallel(look_at, part.tolist()):
            problems.append(outcome) if isinstance(outcome, str) else found.update({row: outcome})
            counter.advance()
        if found:
            done += sorted(found)
            for regions, labels in _segment(library, timeline, found, count):
                masks.append(labels[regions.superpixel])
                segments.append(describe_segments(regions, labels, count))
    if not done:
        raise PhotoSumError(f"None of these photos can be read. {problems[0]}")
    return Subjects(timeline, done, masks, np.array(segments), problems)


def _segment(
    library: Library, timeline: Timeline, found: Mapping[int, Regions], count: int
) -> Iterable[tuple[Regions, np.ndarray]]:
    rows, stored = np.array(sorted(found)), library.choices.of(STROKE)
    photos, shots = [found[row] for row in rows.tolist()], shots_of(timeline, rows, timeline.photos.instant)
    matches = match_cameras(timeline, rows) if timeline.photos.embedded[rows].all() else np.empty((0, 2), int)
    keys = map(str, timeline.photos.identity[rows])
    strokes = {at: _painted(photos[at], stored[key], count) for at, key in enumerate(keys) if key in stored}
    graph = image_graph(shots.look, shots.time, streams_of(timeline, rows), matches)
    return zip(photos, cosegment(photos, graph, count, strokes), strict=True)


def by_segments(found: Subjects, rows: np.ndarray) -> Rescore:
    """Equation 1 as the similarity for another round of alignment among `rows`."""
    look, place = (
        shots_of(found.timeline, rows, found.timeline.photos.instant).look,
        {row: at for at, row in enumerate(found.rows)},
    )

    def similarity(first: int, second: int) -> float:
        whole = float(look[first] @ look[second])
        first_index, second_index = place.get(rows[first]), place.get(rows[second])
        if first_index is None or second_index is None:
            return whole
        parts = segment_similarity(found.segments[first_index], found.segments[second_index])
        return whole + SEGMENT_SHARE * (parts - whole)

    return np.vectorize(similarity, otypes=[float])
