"""Carrying out an export plan. Whenever it is stopped, every file in the folder is whole and accounted for.

Worker threads only write temporary files. The calling thread alone, under a lock on the destination, writes the
manifest and renames and removes files. A file and its manifest entry are synced before the file gets its final name.
"""

import os
import secrets
import shutil
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from photosum_desktop.errors import PhotoSumError
from photosum_desktop.export.disk import (
    PARTIAL_PREFIX,
    create_directory,
    create_partial_path,
    rename_new,
    sync_directory,
)
from photosum_desktop.export.manifest import Entry, announce, read_manifest, rewrite
from photosum_desktop.export.plan import Action, Plan, Step, is_unaltered, variant_of
from photosum_desktop.file_integrity import compute_sha256, sync_file
from photosum_desktop.locking import hold_lock
from photosum_desktop.pool import in_parallel
from photosum_desktop.progress import Counter, Report, Stage, silent

LOCK_FILENAME = ".photosum-export.lock"


def size_text(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"


def carry_out(plan: Plan, report: Report = silent) -> None:
    def refuse_concurrent_export() -> NoReturn:
        raise PhotoSumError(f"Another export is writing to {plan.destination}. Export again when it has finished.")

    if not plan.changes:
        return
    try:
        if plan.bytes_needed > plan.bytes_free:
            raise PhotoSumError(
                f"The export needs {size_text(plan.bytes_needed)}, and {plan.destination} has "
                f"{size_text(plan.bytes_free)} free."
            )
        create_directory(plan.destination)
        with hold_lock(plan.destination / LOCK_FILENAME, refuse_concurrent_export):
            _apply_changes(plan, report)
    except OSError as error:
        raise PhotoSumError(
            f"The export stopped at {error.filename or plan.destination}: {(error.strerror or str(error)).lower()}. "
            "What is there is whole, and exporting again goes on from here."
        ) from error


def _apply_changes(plan: Plan, report: Report) -> None:
    steps = {action: [step for step in plan.steps if step.action is action] for action in Action}
    _validate_copies(plan, steps[Action.REMOVE], steps[Action.RENAME])
    directories = {path.parent for step in plan.changes for path in (step.target, step.source) if path}
    for directory in sorted(directories):
        _prepare_directory(directory)
    for step in steps[Action.REMOVE]:
        step.target.unlink()
    _rename_copies(steps[Action.RENAME])
    counter = Counter(report, Stage.EXPORTING, len(steps[Action.ADD]))
    try:
        with closing(in_parallel(_write_partial_file, steps[Action.ADD])) as results:
            for step, (partial_path, sha256) in results:
                _rename_file(partial_path, step.target, replace(step.entry, sha256=sha256))
                counter.advance()
    except BaseException:
        for directory in directories:
            with suppress(OSError):
                _delete_partial_files(directory)
        raise
    for directory in sorted(directories | {plan.destination}, reverse=True):
        _finalize_directory(directory, plan.destination)


def _validate_copies(plan: Plan, removals: list[Step], renames: list[Step]) -> None:
    """Repeat the checks of planning, as `plan` may be minutes old."""
    for step in (*removals, *renames):
        copy_path = step.source or step.target
        if not is_unaltered(copy_path, step.entry):
            raise PhotoSumError(f"Nothing was exported: {copy_path} changed after the export was planned.")
        if step.action is Action.REMOVE and not plan.is_source_available(copy_path, step.entry):
            raise PhotoSumError(f"Nothing was exported: the original of {copy_path} is no longer available.")


def _prepare_directory(directory: Path) -> None:
    if not directory.exists():
        announce(directory, Entry("", 0, variant_of(directory.name)))
        create_directory(directory)
    _delete_partial_files(directory)


def _delete_partial_files(directory: Path) -> None:
    for partial_path in directory.glob(f"{PARTIAL_PREFIX}*"):
        partial_path.unlink(missing_ok=True)


def _rename_file(source: Path, target: Path, entry: Entry) -> None:
    if not os.path.lexists(target):
        announce(target, entry)
    rename_new(source, target)


def _rename_copies(steps: list[Step]) -> None:
    """A copy whose target is occupied gets an intermediate name first, as copies may swap their names.

    That name is visible and keeps the extension, since a kill may leave the last copy of a file under it.
    """
    prefix, deferred_renames = secrets.token_hex(4), []
    for step in steps:
        assert step.source
        target = step.target
        if os.path.lexists(target):
            target = target.with_name(f"{prefix} {target.name}")
            deferred_renames.append((target, step))
        _rename_file(step.source, target, step.entry)
    for intermediate_path, step in deferred_renames:
        _rename_file(intermediate_path, step.target, step.entry)


def _write_partial_file(step: Step) -> tuple[Path, str]:
    """Return the path and the SHA-256 of a synced temporary file with the content of `step`."""
    assert step.output
    partial_path = create_partial_path(step.target.parent)
    if isinstance(original := step.output.content, Path):
        before = original.stat()
        shutil.copyfile(original, partial_path)
        if (original.stat().st_mtime_ns, partial_path.stat().st_size) != (before.st_mtime_ns, before.st_size):
            raise PhotoSumError(f"{original} changed while it was copied. Export again.")
        with suppress(OSError):  # some drives keep no dates
            os.utime(partial_path, ns=(before.st_atime_ns, before.st_mtime_ns))
    else:
        partial_path.write_bytes(original())
    sync_file(partial_path)
    return partial_path, compute_sha256(partial_path)


def _finalize_directory(directory: Path, destination: Path) -> None:
    """Compact the manifest, and delete a subdirectory that an update emptied."""
    sync_directory(directory)  # the renames must be durable before the entries of the old names are dropped
    entries = read_manifest(directory)
    rewrite(directory, {name: entry for name, entry in entries.items() if os.path.exists(directory / name)})
    sync_directory(directory)
    if directory != destination:
        with suppress(OSError):  # it is not empty
            directory.rmdir()
