"""Finding the photos and videos under some folders, without opening any of them."""

import os
from collections import deque
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from photosum_desktop.folders import EXPORT_MANIFEST, cache_folder
from photosum_desktop.media.facts import Found, Listing, cause_of
from photosum_desktop.media.names import MEDIA_EXTENSIONS, fold
from photosum_desktop.media.sidecar_names import FINDERS

_LITTER = frozenset(
    {"@eadir", "@recycle", "#recycle", "#snapshot", "$recycle.bin", "system volume information", "__macosx"}
)
_WINDOWS_ONLINE_ONLY = 0x1000 | 0x40000 | 0x400000  # FILE_ATTRIBUTE_OFFLINE, RECALL_ON_OPEN, RECALL_ON_DATA_ACCESS
_MACOS_ONLINE_ONLY = 0x40000000  # SF_DATALESS
_ONLINE_ONLY = "it is stored online only; download it to include it"
_STAMP_MIXER = 0x9E3779B97F4A7C15  # odd, so that a change in any one input changes the stamp

type _Entry = os.DirEntry[str]


def walk(roots: Sequence[str], exported: Callable[[str], Container[str]]) -> Iterator[Listing]:
    """One listing for each real folder under `roots`. `exported(folder)` names the files that an export wrote there.

    Links wait until everything else has been seen, so that a file or folder is listed under its real name.
    """
    return _Walk(roots, exported).listings()


def is_reachable(folder: str) -> bool:
    """False for a folder that is missing, unreadable or empty, as a mount point is without its drive."""
    try:
        with os.scandir(folder) as entries:
            return any(not entry.name.startswith(".") for entry in entries)
    except OSError:
        return False


@dataclass
class _Folder:
    """A folder's entries, sorted into kinds."""

    path: str
    media: deque[tuple[_Entry, str, str]] = field(default_factory=deque)  # with folded name and stem
    linked_media: deque[tuple[_Entry, str, str]] = field(default_factory=deque)
    sidecars: dict[str, dict[str, _Entry]] = field(default_factory=dict)  # by extension, then by folded name
    subfolders: list[str] = field(default_factory=list)
    problems: list[tuple[str, str]] = field(default_factory=list)


class _Walk:
    def __init__(self, roots: Sequence[str], exported: Callable[[str], Container[str]]) -> None:
        self._exported = exported
        self._roots = list(dict.fromkeys(os.path.abspath(root) for root in roots))
        self._cache = os.path.realpath(cache_folder())
        self._linked_folders: list[str] = []
        self._seen_folders: set[str | tuple[int, int]] = set()
        self._seen_files: set[str | tuple[int, int, int]] = set()

    def listings(self) -> Iterator[Listing]:
        waiting = sorted(self._roots, key=lambda root: os.path.realpath(root) != root)[::-1]
        with_links = []
        while waiting:
            if folder := self._scan(waiting.pop()):
                waiting.extend(reversed(folder.subfolders))
                if folder.linked_media:
                    with_links.append((folder, self._listing(folder, links=False)))
                else:
                    yield self._listing(folder, links=False)
            if not waiting:
                waiting, self._linked_folders = self._linked_folders[::-1], []
        for folder, real in with_links:
            files = real.files + self._listing(folder, links=True).files
            yield Listing(folder.path, sorted(files, key=attrgetter("path")), folder.problems)

    def _scan(self, path: str) -> _Folder | None:
        """None for a folder that was seen before or is ours."""
        folder = _Folder(path)
        try:
            status, real_path = os.stat(path), os.path.realpath(path)
            key = (status.st_dev, status.st_ino) if status.st_ino else real_path
            if key in self._seen_folders or (real_path == self._cache and path not in self._roots):
                return None
            self._seen_folders.add(key)
            with os.scandir(path) as scan:
                entries = sorted(scan, key=attrgetter("name"))
        except OSError as error:
            folder.problems.append((path, cause_of(error)))
            return folder
        if any(entry.name == EXPORT_MANIFEST for entry in entries):
            copies = self._exported(path)
            entries = [entry for entry in entries if entry.name not in copies]
        for entry in entries:
            try:
                self._sort(entry, folder)
            except OSError as error:
                folder.problems.append((entry.path, cause_of(error)))
        return folder

    def _sort(self, entry: _Entry, folder: _Folder) -> None:
        name = fold(entry.name)
        stem, _, extension = name.rpartition(".")
        if name[0] == "." or name in _LITTER or extension == "lrdata":
            return
        is_link = entry.is_symlink()
        if is_link and not os.path.exists(entry.path):
            folder.problems.append((entry.path, "it is a link to something that is missing"))
        elif entry.is_dir():
            (self._linked_folders if is_link else folder.subfolders).append(entry.path)
        elif stem and extension in MEDIA_EXTENSIONS and entry.is_file():
            (folder.linked_media if is_link else folder.media).append((entry, name, stem))
        elif extension in FINDERS and entry.is_file():
            folder.sidecars.setdefault(extension, {})[name] = entry

    def _listing(self, folder: _Folder, *, links: bool) -> Listing:
        """The folder's linked files, or its others."""
        finders = [(FINDERS[extension], present) for extension, present in sorted(folder.sidecars.items())]
        files, waiting = [], folder.linked_media if links else folder.media
        while waiting:  # each entry is let go at once: freeing 100,000 together would stall the window
            entry, name, stem = waiting.popleft()
            try:
                status = entry.stat()
            except OSError as error:
                folder.problems.append((entry.path, cause_of(error)))
                continue
            # Windows lists no inodes, so there the path has to do. The time guards against shares that repeat inodes.
            key = (status.st_dev, status.st_ino, status.st_mtime_ns) if status.st_ino else entry.path
            if key in self._seen_files or (links and os.path.realpath(entry.path) in self._seen_files):
                continue
            self._seen_files.add(key)
            if _is_online_only(status):
                folder.problems.append((entry.path, _ONLINE_ONLY))
                continue
            stamp = _stamp(0, status)
            sidecars: tuple[str, ...] = ()
            for find, present in finders:
                if (match := find(name, stem, present)) and (side := _sidecar_status(present[match], folder)):
                    stamp = _stamp(stamp, side)
                    sidecars += (present[match].path,)
            files.append(Found(entry.path, status.st_size, stamp, sidecars))
        return Listing(folder.path, files, folder.problems)


def _sidecar_status(entry: _Entry, folder: _Folder) -> os.stat_result | None:
    try:
        status = entry.stat()
    except OSError as error:
        folder.problems.append((entry.path, cause_of(error)))
        return None
    if _is_online_only(status):
        folder.problems.append((entry.path, _ONLINE_ONLY))
        return None
    return status


def _stamp(stamp: int, status: os.stat_result) -> int:
    # Tag editors can keep both size and modification time, but not the time of the last change.
    mixed = ((stamp + status.st_size) * _STAMP_MIXER + status.st_mtime_ns) * _STAMP_MIXER + status.st_ctime_ns
    return (mixed & 0xFFFF_FFFF_FFFF_FFFF) - 0x8000_0000_0000_0000


def _is_online_only(status: os.stat_result) -> bool:
    return bool(
        getattr(status, "st_file_attributes", 0) & _WINDOWS_ONLINE_ONLY
        or getattr(status, "st_flags", 0) & _MACOS_ONLINE_ONLY
    )
