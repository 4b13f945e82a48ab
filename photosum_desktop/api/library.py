"""A library: the catalog, the user's choices, and indexing."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from photosum_desktop.arrays import deduplicate_rows
from photosum_desktop.errors import PhotoSumError
from photosum_desktop.export.manifest import exported_names
from photosum_desktop.folders import data_folder
from photosum_desktop.library.catalog import Catalog, Extra, is_within
from photosum_desktop.library.choices import Choices
from photosum_desktop.library.clocks import OWNER
from photosum_desktop.library.crashes import CrashGuard
from photosum_desktop.library.features import NO_ENCODER, Features
from photosum_desktop.library.pace import Pace
from photosum_desktop.library.scan import Scan, check_drives
from photosum_desktop.library.timeline import Timeline, load_timeline
from photosum_desktop.progress import Progress, Report, Stage, silent
from photosum_desktop.summary.stacks import close_calls
from photosum_desktop.vision.encoders import DEFAULT_MODEL, Encoder
from photosum_desktop.vision.weights import Model, ModelUnavailable, find_model, load_encoder

if TYPE_CHECKING:
    from PIL import Image

FOLDER, SETTING = "folder", "setting"  # kinds of choices
UNKNOWN_MODEL = "unknown"  # the name of a model whose file was never readable
type Folders = Iterable[str | os.PathLike[str]]


class Library:
    """Where a method takes `folders`, it works on those alone; without them, on the library's own."""

    def __init__(self, file: str | os.PathLike[str] | None = None, model: str | None = None, offline: bool = False):
        self.file = Path(os.path.realpath(file or data_folder() / "library.sqlite"))
        self.catalog = Catalog(self.file)
        try:
            self.choices = Choices(self.file.with_name(f"{self.file.name}.choices"))
        except PhotoSumError:
            self.catalog.store.close()
            raise
        self.features = Features(self.catalog.store)
        self.guard = CrashGuard(self.file.with_name(f"{self.file.name}.reading"))
        self.offline = offline
        self.model_problem = ""  # why the last analysis had no network
        self._model_choice = model
        self._encoder: Encoder | None = None
        self._analysis_errors: dict[int, Extra] = {}  # by picture key

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self.guard.close()
        self.choices.close()
        self.catalog.store.close()

    @cached_property
    def model(self) -> Model:
        """If its file cannot be read, the name that it had, so that stored features and its graph stay usable."""
        settings = self.choices.of(SETTING)
        try:
            return find_model(self._model_choice or settings.get("model", DEFAULT_MODEL))
        except PhotoSumError as error:
            name = settings.get("model_name") or self.features.get_latest_encoder_name() or UNKNOWN_MODEL
            return Model(name, file_error=str(error))

    def choose_model(self, name_or_file: str) -> None:
        """Use this network from now on, and remember it. Photos are analysed again at the next `index`."""
        model = find_model(name_or_file)
        if model.file:  # converted now, so that a wrong file is refused before it is remembered
            load_encoder(model)
        self.choices.remember({(SETTING, "model"): str(model.file or model.name), (SETTING, "model_name"): model.name})
        self.model, self._model_choice, self._encoder, self.model_problem = model, None, None, ""

    def encoder(self, report: Report = silent) -> Encoder:
        """Downloads the network at first use. Raises `ModelUnavailable`."""
        self.validate_model_argument()
        if not self._encoder:
            self._encoder = load_encoder(
                self.model,
                offline=self.offline or self.choices.of(SETTING).get("offline", False),
                progress=lambda done, total: report(Progress(Stage.DOWNLOADING, done, total)),
            )
        return self._encoder

    def validate_model_argument(self) -> None:
        """Work that needs a model never substitutes another for the constructor's `model`."""
        if self._model_choice and self.model.file_error:
            raise PhotoSumError(self.model.file_error)

    @property
    def folders(self) -> list[str]:
        return sorted(self.choices.of(FOLDER))

    def roots(self, folders: Folders | None) -> list[str]:
        """Real, absolute paths. A missing folder is an error, unless the catalog knows it: then it is offline."""
        if folders is None:
            return self.folders
        roots = list(dict.fromkeys(os.path.realpath(folder) for folder in folders))
        for root in roots:
            if not os.path.isdir(root) and root not in self.folders and not self.catalog.folders([root]):
                raise PhotoSumError(f"{root} is not a folder." if os.path.exists(root) else f"{root} does not exist.")
        return roots

    def add_folders(self, folders: Folders) -> None:
        self.choices.remember({(FOLDER, root): True for root in self.roots(folders)})

    def remove_folder(self, folder: str | os.PathLike[str]) -> None:
        """Forget its photos and thumbnails. The files stay, and so do the choices made on them."""
        root = os.fspath(folder) if os.fspath(folder) in self.folders else os.path.realpath(folder)
        self.choices.remember({(FOLDER, root): None})
        gone = [known for known in self.catalog.folders([root]) if not is_within(known.path, self.folders)]
        pictures = self.catalog.items(gone).facts["picture"]
        self.catalog.forget(gone)
        self.features.forget(pictures)

    def set_owner(self, folder: str | os.PathLike[str], name: str) -> None:
        """Say whose cameras took the photos in a folder, to tell two phones of one model apart. Empty for nobody's."""
        self.choices.edit("Set Owner", {(OWNER, self.roots([folder])[0]): name.strip() or None})

    def index(self, folders: Folders | None = None, *, content: bool = True, report: Report = silent) -> None:
        """Read what is new or changed. This caches folders without adding them; `add_folders` does that."""
        roots = self.roots(folders)
        self.scan(roots, report)
        if content:
            self.analyse(roots, report)

    def scan(self, folders: Folders | None = None, report: Report = silent) -> bool:
        """The pass over headers. True if anything changed."""
        scan = Scan(self.catalog, self.guard, exported_names)
        scan.run(self.roots(folders), report)
        return scan.changed

    def check_drives(self, report: Report = silent) -> None:
        """Notice drives that have gone or come back, without a full scan."""
        if due := check_drives(self.catalog, self.folders):
            self.scan(due, report)

    def analyse(
        self, folders: Folders | None = None, report: Report = silent, pace: Pace | None = None, *, retry: bool = True
    ) -> bool:
        """The pass over pixels. True if there was anything to do. `retry` repeats failed downloads and analyses."""
        self.validate_model_argument()
        if retry:
            self._analysis_errors.clear()
        tried = np.array(list(self._analysis_errors), np.int64)
        roots, name = self.roots(folders), self.model.name if retry or not self.model_problem else NO_ENCODER
        online = [folder for folder in self.catalog.folders(roots) if not folder.offline]
        pictures = self.catalog.pictures(online)
        pictures = pictures[self.features.missing(name, pictures)]
        if self.features.stacks_are_compared and np.isin(pictures, tried).all():
            return False
        from photosum_desktop.library.analysis import Analyser  # Pillow and the heads are slow to load

        analyser = Analyser(self.catalog, self.features, self.guard, pace or Pace(), report, self._analysis_errors)
        worked, encoder = False, None
        while True:  # again for the RAW of a JPEG that turned out to be broken
            timeline = self.timeline(roots, features=False)
            pictures = timeline.facts["picture"]
            due = ~timeline.offline & self.features.missing(name, pictures) & ~np.isin(pictures, tried)
            if due.any() and name != NO_ENCODER and not (encoder := self._encoder_or_none(report)):
                due &= self.features.missing(NO_ENCODER, pictures)
            if not due.any():
                break
            rows = deduplicate_rows(np.flatnonzero(due), pictures[due])
            analyser.analyse(timeline, rows, encoder)
            worked, tried = True, np.concatenate((tried, pictures[rows]))
        if not self.features.stacks_are_compared:
            timeline = self.timeline(roots)
            rows = close_calls(timeline.photos)
            rows = rows[~timeline.offline[rows]]
            analyser.look_closer(timeline, deduplicate_rows(rows, timeline.facts["picture"][rows]))
            worked = True
        return worked

    def _encoder_or_none(self, report: Report) -> Encoder | None:
        try:
            encoder, self.model_problem = self.encoder(report), ""
        except ModelUnavailable as error:
            self.model_problem = f"{error} Until then, photos are grouped by time, place, colour and texture."
            return None
        return encoder

    def timeline(self, folders: Folders | None = None, *, features: bool = True) -> Timeline:
        self.choices.refresh()
        stored = self.features if features else None
        return load_timeline(self.catalog, self.choices, self.roots(folders), stored, self.model.name)

    def revision(self) -> tuple[int, ...]:
        """Changes when any process has read or analysed a file."""
        with self.catalog.store.read() as db:
            return tuple(db.execute("SELECT (SELECT max(id) FROM files), (SELECT max(id) FROM features)").fetchone())

    def extras(self, folders: Folders | None = None) -> list[Extra]:
        """Files that are no items of their own: companions, and those with a problem."""
        return self.catalog.extras(self.catalog.folders(self.roots(folders)))

    def problems(self, folders: Folders | None = None) -> list[Extra]:
        roots = self.roots(folders)
        stored_problems = self.catalog.extras(self.catalog.folders(roots), only_problems=True)
        return stored_problems + [extra for extra in self.analysis_errors if is_within(extra.path, roots)]

    @property
    def analysis_errors(self) -> list[Extra]:
        """Readable photos whose analysis raised an exception. They stay in the timeline, and `index` retries them."""
        return list(self._analysis_errors.values())

    def details(self, timeline: Timeline, row: int) -> tuple[str, Sequence[str]]:
        """A photo's exposure, and the paths of its RAW, clip and sidecars."""
        exposure, names = self.catalog.details(int(timeline.facts["folder"][row]), timeline.name(row))
        return exposure, [os.path.join(os.path.dirname(timeline.path(row)), name) for name in names]

    def pixels(self, path: str, long_side: int | None = None, *, quick: bool = False) -> Image.Image:
        """An original, upright and in sRGB. Raises `Unreadable`."""
        from photosum_desktop.media.decode import decode

        with self.guard.reading(path):
            return decode(path, long_side, quick=quick)
