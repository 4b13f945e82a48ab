"""The rows of a timeline that a scope means."""

import calendar
import os
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from photosum_desktop.api.recipe import Scope
from photosum_desktop.library.catalog import is_within
from photosum_desktop.library.timeline import Timeline
from photosum_desktop.precision import Precision
from photosum_desktop.summary.gazetteer import folded
from photosum_desktop.summary.order import day_of
from photosum_desktop.summary.titles import rows_at_place

ALIKE_PHOTOS = 60
ALIKE_COSINE = 0.4
_ISO_DATE = re.compile(r"\d{4}(-\d\d?){0,2}", re.ASCII)


def rows_in(timeline: Timeline, scope: Scope, titles: Mapping[str, Any]) -> np.ndarray:
    photos = timeline.photos
    inside = np.ones(len(timeline), bool)
    if scope.start is not None:
        inside &= photos.wall >= scope.start
    if scope.stop is not None:
        inside &= photos.wall < scope.stop
    if scope.folders:
        ids = [folder.id for folder in timeline.folders.values() if is_within(folder.path, scope.folders)]
        inside &= np.isin(timeline.facts["folder"], ids)
    if scope.camera is not None:
        inside &= np.isin(
            photos.camera, [at for at, camera in enumerate(timeline.cameras) if camera.key == scope.camera]
        )
    if scope.only:
        inside &= np.isin(photos.identity, scope.only)
    if scope.clutter:
        inside &= photos.clutter > 0
    if scope.undated:
        inside &= photos.precision != Precision.EXACT
    if scope.like is not None:
        inside &= _alike(timeline, scope.like)
    if words := scope.text.split():
        phrase = _matching(timeline, scope.text.strip(), titles)
        if len(words) > 1 and not phrase.any():
            phrase = np.logical_and.reduce([_matching(timeline, word.strip(","), titles) for word in words])
        inside &= phrase
    return np.flatnonzero(inside)


def _alike(timeline: Timeline, identity: int) -> np.ndarray:
    photos, (row,) = timeline.photos, timeline.rows_of([identity])
    if row < 0:
        return np.zeros(len(timeline), bool)
    vectors = photos.look if photos.embedded[row] else np.sqrt(photos.colour)
    cosine = np.einsum("ij,j->i", vectors, vectors[row], dtype=np.float32)
    return cosine >= max(ALIKE_COSINE, np.sort(cosine)[-ALIKE_PHOTOS:][0])


def _matching(timeline: Timeline, text: str, titles: Mapping[str, Any]) -> np.ndarray:
    words = folded(text)
    found = _on_date(timeline, text.lower())
    if words:
        found |= rows_at_place(timeline.photos, words)
        for title in titles.values():
            start, last = timeline.rows_of([title["first"], title["last"]])
            if words in folded(title["text"]) and 0 <= start <= last:
                found[start : last + 1] = True
    # Counters in file names would drown a search for a year or a day.
    return found if text.isdigit() and found.any() else found | _named(timeline, text, words)


def _on_date(timeline: Timeline, text: str) -> np.ndarray:
    days = day_of(timeline.photos.wall).astype("M8[D]")
    months = days.astype("M8[M]")
    parts = months.astype(int) // 12 + 1970, months.astype(int) % 12 + 1, (days - months).astype(int) + 1
    if _ISO_DATE.fullmatch(text):
        return np.logical_and.reduce([part == int(n) for part, n in zip(parts, text.split("-"), strict=False)])
    if text.isascii() and text.isdigit() and len(text) <= 2:
        return np.asarray(parts[2] == int(text))
    named = [n for n in range(1, 13) if len(text) >= 3 and calendar.month_name[n].lower().startswith(text)]
    return np.isin(parts[1], named)


def _named(timeline: Timeline, text: str, words: str) -> np.ndarray:
    names = os.fsdecode(timeline.names).split("/")
    lower = text.lower()
    hits = [lower in name.lower() or (not name.isascii() and bool(words) and words in folded(name)) for name in names]
    ends = np.flatnonzero(np.frombuffer(timeline.names, np.uint8) == ord("/"))
    folders = [f.id for f in timeline.folders.values() if words and words in folded(os.path.basename(f.path))]
    name_indices = ends.searchsorted(timeline.name_spans[:, 1])
    is_name_match = np.array(hits)[name_indices]
    return is_name_match | np.isin(timeline.facts["folder"], folders)
