"""Working out what an export will do to a folder, before anything is written."""

import hashlib
import os
import shutil
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain, count, product
from pathlib import Path

from photosum_desktop.export.manifest import Entry, read_manifest
from photosum_desktop.file_integrity import compute_sha256
from photosum_desktop.media.names import fold

ORIGINAL = "original"  # the variant of a byte-exact copy
MAX_LISTED_NAMES = 5  # keeps a notice within a few lines of the export dialog

type SourceCheck = Callable[[Path, Entry], bool]  # whether the file that a copy was made from still exists


@dataclass(frozen=True)
class Output:
    """One file to make."""

    ending: str
    variant: str  # equal variants of one photo are made alike
    size: int  # bytes; an estimate for a converted copy
    content: Path | Callable[[], bytes]  # an original to copy, or how to make it


@dataclass(frozen=True)
class Group:
    """Files that share one name, such as a photo with its RAW. The photo comes first."""

    photo: int
    folder: str  # within the destination; may be empty
    stem: str
    outputs: Sequence[Output]


class Action(StrEnum):
    ADD = "add"
    KEEP = "keep"
    RENAME = "rename"
    REMOVE = "remove"


@dataclass(frozen=True)
class Step:
    action: Action
    target: Path
    entry: Entry  # without a hash, for a file still to be made
    output: Output | None = None
    source: Path | None = None  # the present name of a file that is renamed

    def describe(self, destination: Path) -> str:
        paths = (str(path.relative_to(destination)) for path in (self.source, self.target) if path)
        return f"{self.action.capitalize()}  {' → '.join(dict.fromkeys(paths))}"


@dataclass(frozen=True)
class Plan:
    destination: Path
    steps: Sequence[Step]
    paths: Sequence[Path]  # where the first file of each group will be
    outdated: int  # copies of ours that an update would rename or remove
    retained_paths: Sequence[Path]  # copies that are no longer exported, but stay because their source is unavailable
    is_source_available: SourceCheck

    @property
    def changes(self) -> list[Step]:
        return [step for step in self.steps if step.action is not Action.KEEP]

    @property
    def retention_notice(self) -> str:
        """Names `retained_paths` for the user; empty if there are none."""
        names = [str(path.relative_to(self.destination)) for path in self.retained_paths]
        listed_names = ", ".join(names[:MAX_LISTED_NAMES])
        remainder = f" and {len(names) - MAX_LISTED_NAMES:,} more" if len(names) > MAX_LISTED_NAMES else ""
        return f"Kept, because the original is missing or changed: {listed_names}{remainder}." if names else ""

    @property
    def bytes_needed(self) -> int:
        return sum(step.output.size for step in self.steps if step.action is Action.ADD and step.output)

    @property
    def bytes_free(self) -> int:
        return shutil.disk_usage(next(p for p in (self.destination, *self.destination.parents) if p.exists())).free


def variant_of(*inputs: object) -> str:
    return hashlib.sha256(ascii(inputs).encode()).hexdigest()[:24]


def is_unaltered(path: Path, entry: Entry) -> bool:
    with suppress(OSError):
        return not path.is_symlink() and compute_sha256(path) == entry.sha256
    return False


def _our_copies(destination: Path) -> dict[Path, Entry]:
    below = (
        [path for path in destination.iterdir() if path.is_dir() and not path.is_symlink()]
        if destination.exists()
        else []
    )
    listed = {folder / name: entry for folder in (destination, *below) for name, entry in read_manifest(folder).items()}
    return {path: entry for path, entry in listed.items() if is_unaltered(path, entry)}


def plan_export(
    groups: Sequence[Group], destination: Path, is_source_available: SourceCheck, *, update: bool = False
) -> Plan:
    """Without `update` nothing that is there changes. With it, our unaltered copies are renamed or removed to match,
    but a copy is removed only if `is_source_available` accepts it."""
    folders = {destination / group.folder for group in groups} | {destination}
    # Copies in other subfolders belong to this export only if it made those folders, and did not merely find them.
    made = {entry.variant for entry in read_manifest(destination).values()}
    ours = {
        path: entry
        for path, entry in _our_copies(destination).items()
        if path.parent in folders or variant_of(path.parent.name) in made
    }
    unclaimed = defaultdict(list)
    for path, entry in sorted(ours.items()):
        unclaimed[entry.photo, entry.variant].append(path)

    def claim(photo: int, output: Output) -> Path | None:
        candidates = unclaimed[photo, output.variant]
        if candidates and isinstance(output.content, Path):  # an original that was merely moved or touched is the same
            wanted = compute_sha256(output.content)
            candidates = [path for path in candidates if ours[path].sha256 == wanted]
        if candidates:
            unclaimed[photo, output.variant].remove(found := candidates[0])
            return found
        return None

    present = [[claim(group.photo, output) for output in group.outputs] for group in groups]
    stale: list[Path] = []
    retained: list[Path] = []
    for path in chain.from_iterable(unclaimed.values()):
        (stale if is_source_available(path, ours[path]) else retained).append(path)
    if update and retained:
        groups, present = _attach_retained_companions(groups, present, ours, set(retained))
    claimed = [path for paths in present for path in paths if path]
    taken = {(folder, fold(name)) for folder in folders if folder.is_dir() for name in os.listdir(folder)}
    if update:
        taken -= {(path.parent, fold(path.name)) for path in (*stale, *claimed)}

    steps, paths, outdated = [Step(Action.REMOVE, path, ours[path]) for path in stale if update], [], len(stale)
    for group, copies in zip(groups, present, strict=True):
        folder, stem = destination / group.folder, group.stem
        if (first := copies[0]) and not (first.parent == folder and first.name.startswith(stem)):
            outdated += 1
        if first and not update:
            folder, stem = first.parent, first.name.removesuffix(group.outputs[0].ending)
        new = [output for output, copy in zip(group.outputs, copies, strict=True) if update or not copy]
        stems = (f"{stem} ({number})" if number > 1 else stem for number in count(1))
        stem = next(s for s in stems if not any((folder, fold(s + output.ending)) in taken for output in new))
        for output, copy in zip(group.outputs, copies, strict=True):
            target = copy if copy and not update else folder / (stem + output.ending)
            taken.add((target.parent, fold(target.name)))
            action = Action.ADD if not copy else Action.KEEP if copy == target else Action.RENAME
            steps.append(
                Step(action, target, ours[copy] if copy else Entry("", group.photo, output.variant), output, copy)
            )
        paths.append(steps[-len(copies)].target)
    renamed_paths = {step.source: step.target for step in steps}
    retained = [renamed_paths.get(path, path) for path in retained]
    return Plan(destination, steps, paths, outdated, retained, is_source_available)


def _attach_retained_companions(
    groups: Sequence[Group], present: Sequence[list[Path | None]], entries: Mapping[Path, Entry], retained: set[Path]
) -> tuple[list[Group], list[list[Path | None]]]:
    """Extend `groups` and `present` with the `retained` copies that share a name with an earlier copy of their photo.

    A RAW whose original was deleted is then still renamed together with its JPEG.
    """
    paths_by_photo = defaultdict(list)
    for path, entry in sorted(entries.items()):
        paths_by_photo[entry.photo].append(path)
    extended_groups, extended_present = [], []
    for group, copies in zip(groups, present, strict=True):
        outputs, copies, ending = list(group.outputs), list(copies), group.outputs[0].ending
        paths = paths_by_photo.pop(group.photo, [])
        stems = [str(path).removesuffix(ending) for path in paths if path.name.endswith(ending)]
        for path, stem in product(paths, stems):
            companion_ending = str(path).removeprefix(stem)
            is_companion = path in retained and path not in copies and companion_ending.startswith(".")
            if is_companion and all(fold(companion_ending) != fold(output.ending) for output in outputs):
                outputs.append(Output(companion_ending, entries[path].variant, 0, path))
                copies.append(path)
        extended_groups.append(replace(group, outputs=outputs))
        extended_present.append(copies)
    return extended_groups, extended_present
