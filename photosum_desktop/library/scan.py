"""The first pass: bring the catalog's files in line with the folders, reading only the headers of what changed."""

import hashlib
import os
import time
from array import array
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass

from photosum_desktop.library import catalog as rows
from photosum_desktop.library.catalog import Catalog, Folder, is_within
from photosum_desktop.library.crashes import CrashGuard
from photosum_desktop.media.facts import Facts, Found, Listing, Unreadable
from photosum_desktop.media.pairs import find_companions
from photosum_desktop.media.walk import is_reachable, walk
from photosum_desktop.progress import Counter, Report, Stage

BATCH_S = 0.25  # how much work a kill can cost, and how soon the first photos can show


@dataclass
class _Change:
    """What is still to be written for one folder."""

    listing: Listing
    files: list[tuple[str, Found | None, Facts | str]]
    gone: Sequence[str] = ()
    finished: bool = False
    digest: bytes | None = None


def _digest(listing: Listing) -> bytes:
    names = "\0".join([path for file in listing.files for path in (file.path, *file.sidecars)]) + repr(listing.problems)
    stamps = array("q", [file.stamp for file in listing.files])
    return hashlib.blake2b(os.fsencode(names) + stamps.tobytes(), digest_size=16).digest()


def check_drives(catalog: Catalog, roots: Sequence[str]) -> list[str]:
    """Mark as offline what is out of reach. Returns the roots that are due a scan: new to the catalog, or back."""
    folders = catalog.folders(roots)
    drives = {folder.path: folder for folder in folders if folder.is_mount or folder.path in roots}
    absent = [path for path in drives if not is_reachable(path)]
    catalog.mark_offline([folder for folder in folders if is_within(folder.path, absent)], True)
    due = [path for path, folder in drives.items() if folder.offline and path not in absent]
    return due + [root for root in roots if root not in drives and is_reachable(root)]


class Scan:
    def __init__(self, catalog: Catalog, guard: CrashGuard, exported: Callable[[str], Container[str]]) -> None:
        self._catalog, self._guard, self._exported = catalog, guard, exported
        self._changes: list[_Change] = []
        self._written = time.monotonic()
        self.changed = False

    def run(self, roots: Sequence[str], report: Report) -> None:
        known = {folder.path: folder for folder in self._catalog.folders(roots)}
        self._counter = Counter(report, Stage.FINDING)
        empty: list[Listing] = []  # these wait: an empty folder may be a drive that is not plugged in
        filled: set[str] = set()
        for listing in walk(roots, self._exported):
            if listing.files:
                path = listing.folder
                while path not in filled:
                    filled.add(path)
                    path = os.path.dirname(path)
                self._update(listing, known.pop(listing.folder, None))
            else:
                empty.append(listing)

        drives = [*roots, *(path for path, folder in known.items() if folder.is_mount)]
        locked = [path for listing in empty for path, _ in listing.problems if path == listing.folder]
        absent = []
        for path in {*(drive for drive in drives if drive not in filled), *locked}:
            if self._catalog.has_files([folder for folder in known.values() if is_within(folder.path, [path])]):
                absent.append(path)
        offline = [known.pop(path) for path in list(known) if is_within(path, absent)]
        self.changed |= self._catalog.mark_offline(offline, True)
        for listing in empty:
            if not is_within(listing.folder, absent):
                self._update(listing, known.pop(listing.folder, None))
        self._write()
        self._catalog.forget(list(known.values()))
        self.changed |= bool(known)

    def _update(self, listing: Listing, folder: Folder | None) -> None:
        digest: bytes | None = _digest(listing)
        if folder and folder.digest == digest and not folder.offline:
            self._counter.advance(len(listing.files))
            return
        from photosum_desktop.media.headers import read_facts  # Pillow is not needed until a file is new

        stamps = self._catalog.stamps(folder) if folder else {}
        problems = [("" if path == listing.folder else os.path.basename(path), why) for path, why in listing.problems]
        change = _Change(listing, [(name, None, why) for name, why in problems])
        self._changes.append(change)
        for found in listing.files:
            name = os.path.basename(found.path)
            if stamps.pop(name, None) != found.stamp:
                try:
                    with self._guard.reading(found.path):
                        change.files.append((name, found, read_facts(found)))
                except Unreadable as error:
                    change.files.append((name, None if error.may_pass else found, str(error)))
                    digest = None if error.may_pass else digest
                if time.monotonic() - self._written > BATCH_S:
                    self._write()
                    self._changes.append(change := _Change(listing, []))
            self._counter.advance()
        change.gone, change.digest, change.finished = list(stamps.keys() - dict(problems).keys()), digest, True

    def _write(self) -> None:
        if self._changes:
            with self._catalog.store.write() as db:
                for change in self._changes:
                    folder = rows.open_folder(db, change.listing.folder, change.digest)
                    rows.drop_files(db, folder, change.gone)
                    for name, found, outcome in change.files:
                        rows.put_file(db, folder, name, found, outcome)
                    if change.finished:
                        rows.set_companions(db, folder, find_companions(rows.facts_to_pair(db, folder)))
            self.changed = True
        self._changes, self._written = [], time.monotonic()
