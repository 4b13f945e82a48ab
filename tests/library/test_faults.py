"""Nothing is lost when things go wrong."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import piexif
import pytest

from photosum_desktop.api import Library, PhotoSumError, Review
from photosum_desktop.library import schema
from photosum_desktop.library.store import Store
from photosum_desktop.progress import Stage
from tests import make

MAIN = "from photosum_desktop.cli import main; main()"
DYING = """
import os, signal, sys
from photosum_desktop.api import Library
from photosum_desktop.library import analysis, scan
analysis.BATCH_S = scan.BATCH_S = 0
def report(progress):
    if progress.stage == sys.argv[2] and progress.done >= 5:
        os.kill(os.getpid(), signal.SIGKILL)
Library(sys.argv[1]).index(report=report)
"""


@pytest.fixture
def folder(tmp_path, library, encoder):
    make.photos_in(tmp_path / "photos", 12)
    library.add_folders([tmp_path / "photos"])
    return tmp_path / "photos"


def _analysed_by(library):
    totals = [0]
    library.index(report=lambda progress: totals.append(progress.total * (progress.stage is Stage.ANALYSING)))
    return max(totals)


def _pin_first(library):
    library.index()
    (review := Review(library)).pin(review.summary(), [0])


def _pinned(library):
    summary = Review(library).summary()
    return [summary.story.timeline.name(row) for row in summary.pinned]


@pytest.mark.parametrize(("stage", "left"), [(Stage.FINDING, 12), (Stage.ANALYSING, 7)])
def test_after_a_kill_work_goes_on_where_it_stopped(library, folder, stage, left):
    assert make.python(DYING, library.file, stage).returncode == -9
    assert len(library.timeline()) >= 5
    assert (_analysed_by(library), library.timeline().photos.analysed.sum(), library.problems()) == (left, 12, [])


def test_a_file_that_crashes_the_decoder_is_named_and_passed_over(library, folder, tmp_path, monkeypatch, run):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        "sys.addaudithook(lambda event, args: event == 'open' and str(args[0]).endswith('/3.jpg') and os.abort())"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    first, second = (make.python(MAIN, "index", "--library", library.file) for _ in range(2))
    assert (first.returncode, second.returncode, "3.jpg: it crashes the decoder" in second.stderr) == (-6, 0, True)
    assert run("index", "--json") == [{"photos": 11, "videos": 0, "unreadable": 1}]


def test_a_full_disk_is_named_and_the_library_stays_sound(library, folder):
    library.scan()
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (40_000,) * 2)\n"
    result = make.python(full + MAIN, "index", "--library", library.file)
    assert (result.returncode, "disk" in result.stderr, "Traceback" in result.stderr) == (1, True, False), result.stderr
    assert _analysed_by(library) == 12


def test_a_read_only_library_refuses_changes_clearly(library, folder, monkeypatch):
    _pin_first(library)
    connect = sqlite3.connect  # permissions do not bind root, so SQLite is told
    monkeypatch.setattr(sqlite3, "connect", lambda path, *a, **k: connect(f"file:{path}?mode=ro", *a, uri=True, **k))
    with Library(library.file) as locked:
        assert _pinned(locked) == ["0.jpg"]
        with pytest.raises(PhotoSumError, match="read-only"):
            (review := Review(locked)).reject(review.summary(), [1])


def test_files_that_vanish_or_change_between_the_passes_are_not_misfiled(library, folder):
    library.scan()
    (folder / "0.jpg").unlink()
    make.photo(folder / "1.jpg", seed=99)
    library.analyse()
    assert library.timeline().photos.analysed.tolist() == [False] * 2 + [True] * 10
    assert (_analysed_by(library), len(library.timeline())) == (1, 11)


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_an_unplugged_drive_keeps_its_photos_and_export_names_what_is_missing(
    library, folder, run, tmp_path, leaves_mount_point
):
    _pin_first(library)
    folder.rename(tmp_path / "elsewhere")
    if leaves_mount_point:
        folder.mkdir()
    library.index()
    timeline = library.timeline()
    assert (timeline.offline.sum(), _pinned(library)) == (12, ["0.jpg"])
    assert library.features.thumbnail(int(timeline.facts["picture"][0]))
    assert str(folder / "0.jpg") in run("summarize", "--export", tmp_path / "out", status=1).stderr
    assert not (tmp_path / "out").exists()
    (tmp_path / "elsewhere").replace(folder)
    assert (_analysed_by(library), library.timeline().offline.any()) == (0, False)


def test_a_moved_renamed_and_retagged_file_keeps_its_analysis_and_choices(library, folder):
    _pin_first(library)
    (folder / "new").mkdir()
    moved = (folder / "0.jpg").rename(folder / "new/renamed.jpg")
    piexif.insert(piexif.dump({"0th": {piexif.ImageIFD.Artist: "me"}}), str(moved))
    assert (_analysed_by(library), _pinned(library)) == (0, ["renamed.jpg"])


def test_copies_count_once(library, folder):
    shutil.copytree(folder, folder / "backup")
    assert (_analysed_by(library), len(Review(library).summary().key_rows)) == (12, 12)


def test_choices_outlast_a_removed_folder_a_lost_catalog_and_their_own_damage(library, folder):
    _pin_first(library)
    library.remove_folder(folder)
    assert not len(library.timeline())
    library.add_folders([folder])
    library.close()
    library.file.unlink()
    library.file.with_name("library.choices").write_bytes(b"damaged" * 999)
    with Library(library.file) as rebuilt:
        rebuilt.index()
        assert (_pinned(rebuilt), "restored" in rebuilt.choices.notice) == (["0.jpg"], True)


def test_two_programs_index_one_library_at_once(library, folder):
    with subprocess.Popen(
        [sys.executable, "-c", MAIN, "index", "--library", library.file], stderr=subprocess.DEVNULL
    ) as other:
        while other.poll() is None:
            library.index()
    assert (other.returncode, library.timeline().photos.analysed.tolist()) == (0, [True] * 12)


@pytest.mark.parametrize(
    ("statement", "words"),
    [(None, "damaged"), ("PRAGMA user_version = 99", "newer"), ("PRAGMA application_id = 5", "another kind")],
)
def test_a_library_that_cannot_be_used_is_left_untouched(library, run, statement, words):
    library.close()
    if statement:
        with closing(sqlite3.connect(library.file)) as db:
            db.execute(statement)
    else:
        library.file.write_bytes(os.urandom(9000))
    before = library.file.read_bytes()
    assert words in run("list", status=1).stderr
    assert library.file.read_bytes() == before


def test_a_migration_runs_after_a_backup_and_a_failed_one_changes_nothing(library):
    library.close()

    def add_table(db):
        db.create_table("later", {"id": int})

    def version(path):
        with closing(sqlite3.connect(path)) as db:
            return db.execute("PRAGMA user_version").fetchone()[0]

    with pytest.raises(ZeroDivisionError):
        Store(library.file, schema.CATALOG_ID, [*schema.CATALOG_MIGRATIONS, add_table, lambda _: 1 / 0])
    assert version(library.file) == 1
    Store(library.file, schema.CATALOG_ID, [*schema.CATALOG_MIGRATIONS, add_table]).close()
    assert (version(library.file), version(f"{library.file}.format-1.backup")) == (2, 1)
