"""Exports survive power loss, cancellation and a concurrent export."""

import os
import threading
from pathlib import Path

import pytest

from photosum_desktop.api import PhotoSumError, Review
from photosum_desktop.api.exporting import Export, ExportOptions
from photosum_desktop.errors import Cancelled
from photosum_desktop.export.manifest import read_manifest
from photosum_desktop.export.write import carry_out
from photosum_desktop.folders import EXPORT_MANIFEST
from tests import make


@pytest.fixture
def plan(library, tmp_path):
    make.photos_in(tmp_path / "photos", 12)
    library.scan([tmp_path / "photos"])
    return Export(library, Review(library, [tmp_path / "photos"]).summary(), ExportOptions()).plan(tmp_path / "output")


def test_file_and_manifest_entry_are_synced_before_the_rename(plan, monkeypatch):
    synced_sizes, synced_listings, renamed_names = {}, {}, []
    fsync, rename = os.fsync, Path.rename

    def record_sync(descriptor):
        fsync(descriptor)
        status = os.fstat(descriptor)
        synced_sizes[status.st_ino] = status.st_size
        if status.st_ino == plan.destination.stat().st_ino:
            synced_listings[status.st_ino] = sorted(os.listdir(plan.destination))

    def is_synced(path):
        return synced_sizes.get(path.stat().st_ino) == path.stat().st_size

    def check_rename(source, target):
        assert is_synced(source)
        assert is_synced(plan.destination / EXPORT_MANIFEST)
        assert target.name in read_manifest(plan.destination)
        renamed_names.append(target.name)
        return rename(source, target)

    monkeypatch.setattr(os, "fsync", record_sync)
    monkeypatch.setattr(Path, "rename", check_rename)
    carry_out(plan)
    assert len(renamed_names) == 12
    assert is_synced(plan.destination / EXPORT_MANIFEST)
    assert set(synced_listings[plan.destination.stat().st_ino]) >= {EXPORT_MANIFEST, *renamed_names}
    assert plan.destination.parent.stat().st_ino in synced_sizes


def test_only_the_calling_thread_opens_the_manifest(plan, monkeypatch):
    threads, open_path = set(), Path.open

    def record_thread(path, *arguments, **options):
        if path.name == EXPORT_MANIFEST:
            threads.add(threading.current_thread())
        return open_path(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", record_thread)
    carry_out(plan)
    assert threads == {threading.current_thread()}


def test_concurrent_export_to_the_same_directory_is_refused(plan, library, tmp_path):
    results = []

    def start_second_export(progress):
        if progress.done == 1:
            arguments = "summarize", tmp_path / "photos", "--export", plan.destination, "--library", library.file
            results.append(make.python("from photosum_desktop.cli import main; main()", *arguments, "--offline"))

    carry_out(plan, start_second_export)
    assert results[0].returncode == 1
    assert "Another export is writing to" in results[0].stderr
    assert len(read_manifest(plan.destination)) == 12
    assert set(os.listdir(plan.destination)) == {EXPORT_MANIFEST, *read_manifest(plan.destination)}


def test_cancelled_export_leaves_no_temporary_file(plan):
    def cancel_export(progress):
        if progress.done == 2:
            raise Cancelled("Cancelled.")

    with pytest.raises(PhotoSumError):
        carry_out(plan, cancel_export)
    assert len(read_manifest(plan.destination)) == 2
    assert set(os.listdir(plan.destination)) == {EXPORT_MANIFEST, *read_manifest(plan.destination)}
