"""The second pass: decode each picture once, for its thumbnail and all its features."""

import io
import os
import time
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from PIL import Image

from photosum_desktop.library.catalog import Catalog, Extra, picture_key
from photosum_desktop.library.crashes import CrashGuard
from photosum_desktop.library.features import NO_ENCODER, Analysis, Features
from photosum_desktop.library.pace import Pace
from photosum_desktop.library.schema import FEATURES
from photosum_desktop.library.timeline import Timeline
from photosum_desktop.media.decode import decode
from photosum_desktop.media.facts import Found, Unreadable, describe_analysis_error
from photosum_desktop.media.headers import read_facts
from photosum_desktop.pool import in_parallel
from photosum_desktop.progress import Counter, Report, Stage
from photosum_desktop.vision.detail import measure_detail
from photosum_desktop.vision.encoders import Encoder
from photosum_desktop.vision.reduction import looks
from photosum_desktop.vision.traits import ANALYSIS_PX, measure

THUMBNAIL_QUALITY = 80
CLOSER_PX = 1400
BATCH_S = 0.5


class Analyser:
    """No exception from one file ends a pass.

    A decoding error is stored in `catalog`. Any other exception does not show that the file is damaged, so it is
    added to `errors` under the picture key, and the photo stays in the timeline.
    """

    def __init__(
        self,
        catalog: Catalog,
        features: Features,
        guard: CrashGuard,
        pace: Pace,
        report: Report,
        errors: dict[int, Extra],
    ) -> None:
        self._errors = errors
        self._catalog, self._features, self._guard, self._pace, self._report = catalog, features, guard, pace, report

    def analyse(self, timeline: Timeline, rows: np.ndarray, encoder: Encoder | None) -> None:
        def analysis(row: int) -> Analysis:
            facts = timeline.facts[row]
            image = decode(timeline.path(row), ANALYSIS_PX, quick=True)
            description = encoder.describe(image) if encoder else None
            traits = measure(image, description, is_screenshot=bool(facts["is_screenshot"]))
            record = np.zeros((), FEATURES)
            record["picture"] = facts["picture"]
            for field, value in vars(traits).items():
                record[field] = value
            if description:
                record["look"] = looks(description.embedding)
            return Analysis(record, description.embedding if description else None, _jpeg(image))

        for batch in self._batches(timeline, rows, analysis, Stage.ANALYSING):
            self._features.add(encoder.name if encoder else NO_ENCODER, batch)

    def look_closer(self, timeline: Timeline, rows: np.ndarray) -> None:
        def sharpness(row: int) -> tuple[int, float]:
            image = decode(timeline.path(row), CLOSER_PX, quick=True)
            return int(timeline.facts["picture"][row]), measure_detail(image).sharpness

        for batch in self._batches(timeline, rows, sharpness, Stage.COMPARING):
            self._features.add_closer_looks(batch, finished=False)
        self._features.add_closer_looks([], finished=True)

    def _batches[Result](
        self, timeline: Timeline, rows: np.ndarray, work: Callable[[int], Result], stage: Stage
    ) -> Iterator[Sequence[Result]]:
        def attempt(row: int) -> Result | Exception | None:
            path = timeline.path(row)
            try:
                with self._guard.reading(path):
                    try:
                        result: Result | Exception = work(row)
                    except Exception as error:
                        result = error
                    # A file that changed since its header was read is left to the next scan.
                    same = picture_key(read_facts(Found(path, 0, 0))) == timeline.facts["picture"][row]
                    return result if same else None
            except Unreadable as error:
                return error

        if not len(rows):
            return
        counter, batch, written = Counter(self._report, stage, len(rows)), [], time.monotonic()
        for row, result in in_parallel(attempt, self._pace.order(rows, timeline.facts["picture"][rows])):
            if isinstance(result, Unreadable):
                if not result.may_pass and stage is Stage.ANALYSING:
                    self._catalog.blame(
                        int(timeline.facts["folder"][row]), os.path.basename(timeline.path(row)), str(result)
                    )
            elif isinstance(result, Exception):
                path = timeline.path(row)
                self._errors[int(timeline.facts["picture"][row])] = Extra(
                    path, path, describe_analysis_error(result), offline=False
                )
            elif result is not None:
                batch.append(result)
            if batch and (time.monotonic() - written > BATCH_S or self._pace.is_paused):
                yield batch
                batch, written = [], time.monotonic()
            counter.advance()
        if batch:
            yield batch


def _jpeg(image: Image.Image) -> bytes:
    image.save(buffer := io.BytesIO(), "JPEG", quality=THUMBNAIL_QUALITY)
    return buffer.getvalue()
