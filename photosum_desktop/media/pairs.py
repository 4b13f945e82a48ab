"""Files that make one item together: RAW with JPEG, and the two halves of a Live Photo."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence

from photosum_desktop.media.facts import Facts
from photosum_desktop.media.names import extension, fold
from photosum_desktop.media.zones import zone_between
from photosum_desktop.precision import Precision

_AGREEMENT = 5  # seconds: a Live Photo's clip lasts 3, and its header may state either end
_LONGEST_LIVE_CLIP = 6  # seconds: a longer video that merely shares a name is a video of its own
_PIXEL_SUFFIX = re.compile(r"\.raw-\d+(\.[a-z_]+)*$")
_DEVELOPED = ("jpg", "jpeg", "jpe", "heic", "heif", "hif")  # what stands for a RAW, best first

type _File = tuple[str, Facts]


def find_companions(files: Sequence[_File]) -> dict[str, str]:
    """For the files of one folder: each companion's path, and the path of the item that stands for it."""
    if not any(facts.is_raw or facts.is_video for _, facts in files):
        return {}
    by_stem, by_content = defaultdict(list), defaultdict(list)
    for path, facts in sorted(files, key=_preference):
        if not facts.is_video:
            by_stem[_stem(path)].append((path, facts))
            if facts.content_id:
                by_content[facts.content_id].append(path)

    companions: dict[str, str] = {}
    for path, facts in sorted(files, key=lambda file: file[1].is_video):
        if not (facts.is_raw or facts.is_video):
            continue
        namesakes = by_stem[_stem(path)]
        if facts.is_raw:
            items = [other for other, still in namesakes if _develops(facts, other, still)]
        elif same_content := by_content.get(facts.content_id):
            # An edited copy keeps the identifier, so the still with the clip's own name comes first.
            items = [other for other, still in namesakes if still.content_id == facts.content_id] or same_content
        else:
            items = [other for other, still in namesakes if _animates(path, facts, still)]
        if items:
            companions[path] = companions.get(items[0], items[0])
    return companions


def _preference(file: _File) -> tuple[int, str]:
    kind = extension(file[0])
    return _DEVELOPED.index(kind) if kind in _DEVELOPED else len(_DEVELOPED), file[0]


def _stem(path: str) -> str:
    return _PIXEL_SUFFIX.sub("", fold(os.path.basename(path)).rpartition(".")[0])


def _develops(raw: Facts, path: str, still: Facts) -> bool:
    return not still.is_raw and extension(path) in _DEVELOPED and _times_agree(raw, still)


def _animates(path: str, clip: Facts, still: Facts) -> bool:
    return (
        extension(path) in ("mov", "mp4")
        and clip.duration <= _LONGEST_LIVE_CLIP
        and not (clip.content_id and still.content_id)
        and _times_agree(clip, still)
    )


def _times_agree(first: Facts, second: Facts) -> bool:
    if first.precision != Precision.EXACT or second.precision != Precision.EXACT:
        return False  # files that were copied together have the same file date
    gap = abs(first.time - second.time)
    if first.time_is_utc == second.time_is_utc:
        return gap <= _AGREEMENT
    instant, local = (first, second) if first.time_is_utc else (second, first)
    if local.stated_offset is not None:
        # Some cameras put local time where UTC belongs.
        return min(gap, abs(local.time - local.stated_offset - instant.time)) <= _AGREEMENT
    return zone_between(local.time, instant.time, _AGREEMENT) is not None
