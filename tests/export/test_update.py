"""An update removes a copy only if the file that it was made from still exists."""

import piexif
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from photosum_desktop.api import Library, PhotoSumError, Recipe, Review, Scope
from photosum_desktop.api.exporting import Export, ExportOptions
from photosum_desktop.export.write import carry_out
from tests import make

COMPANION_NAMES = ["0.dng", "0.mov", "0.jpg.xmp", "0.dng.xmp", "0.jpg.json", "0.aae"]


def create_photos(directory):
    """Write two photos. The first has every kind of companion."""
    make.photos_in(directory, 2)
    make.dng(directory / "0.dng")
    make.video(directory / "0.mov", **{"com.apple.quicktime.creationdate": make.NOON.isoformat()})
    (directory / "0.jpg.xmp").write_text(make.xmp('xmp:Label="jpg"'))
    (directory / "0.dng.xmp").write_text(make.xmp('xmp:Label="dng"'))
    (directory / "0.jpg.json").write_text("{}")
    (directory / "0.aae").write_text("<plist/>")
    return directory


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.rglob("[!.]*") if path.is_file()}


def plan_update(library, photo_directory, output_directory, search_text="", *, rescan=True, **options):
    if rescan:
        library.scan([photo_directory])
    summary = Review(library, [photo_directory], Recipe(Scope(text=search_text))).summary()
    return Export(library, summary, ExportOptions(**{"companions": True, "update": True} | options)).plan(
        output_directory
    )


@pytest.fixture
def photo_directory(tmp_path):
    return create_photos(tmp_path / "photos")


@pytest.fixture
def output_directory(library, photo_directory, tmp_path):
    carry_out(plan_update(library, photo_directory, tmp_path / "output"))
    assert len(read_files(tmp_path / "output")) == 8
    return tmp_path / "output"


@pytest.mark.parametrize("filename", COMPANION_NAMES)
@pytest.mark.parametrize("search_text", ["", "1.jpg"], ids=["photo kept", "photo dropped"])
@pytest.mark.parametrize("rescan", [True, False])
def test_update_keeps_copy_of_deleted_companion(
    library, photo_directory, output_directory, filename, search_text, rescan
):
    expected_content = (photo_directory / filename).read_bytes()
    (photo_directory / filename).unlink()
    carry_out(plan_update(library, photo_directory, output_directory, search_text, rescan=rescan))
    assert (output_directory / f"001 {filename}").read_bytes() == expected_content


def test_update_removes_copies_whose_sources_exist(library, photo_directory, output_directory):
    carry_out(plan_update(library, photo_directory, output_directory, "1.jpg"))
    assert list(read_files(output_directory)) == ["001 1.jpg"]


def test_update_replaces_copies_of_retagged_photo_and_edited_sidecar(library, photo_directory, output_directory):
    piexif.insert(make.exif_block(make.NOON, None, make.ROME, {}), str(photo_directory / "0.jpg"))
    (photo_directory / "0.jpg.xmp").write_text(make.xmp('xmp:Rating="5"'))
    carry_out(plan_update(library, photo_directory, output_directory))
    assert {name[4:]: content for name, content in read_files(output_directory).items()} == read_files(photo_directory)


@pytest.mark.parametrize("damage", ["truncated", "zeroed", "link to copy"])
def test_update_keeps_copy_of_damaged_raw(library, photo_directory, output_directory, damage):
    raw_path = photo_directory / "0.dng"
    expected_content = raw_path.read_bytes()
    raw_path.unlink()
    if damage == "link to copy":
        raw_path.symlink_to(output_directory / "001 0.dng")
    else:
        suffix = b"" if damage == "truncated" else bytes(512) + expected_content[8512:]
        raw_path.write_bytes(expected_content[:8000] + suffix)
    carry_out(plan_update(library, photo_directory, output_directory, "1.jpg"))
    assert (output_directory / "001 0.dng").read_bytes() == expected_content


def test_command_renames_retained_raw_with_its_jpeg_and_reports_it(run, photo_directory, output_directory):
    (photo_directory / "0.dng").unlink()
    make.photo(photo_directory / "earlier.jpg", make.NOON.replace(year=2020))
    result = run("summarize", photo_directory, "--export", output_directory, "--companions", "--update")
    assert "Kept, because the original is missing or changed: 002 0.dng" in result.stderr
    assert sorted(name for name in read_files(output_directory) if " 0." in name) == sorted(
        f"002 {name}" for name in ["0.jpg", *COMPANION_NAMES]
    )


@pytest.mark.parametrize("filename", ["0.jpg", "0.dng"])
def test_source_deleted_after_planning_aborts_the_update(library, photo_directory, output_directory, filename):
    expected_files = read_files(output_directory)
    plan = plan_update(library, photo_directory, output_directory, "1.jpg")
    (photo_directory / filename).unlink()
    with pytest.raises(PhotoSumError, match="no longer available"):
        carry_out(plan)
    assert read_files(output_directory) == expected_files


@pytest.mark.parametrize("filename", ["001 0.jpg", "002 1.jpg"], ids=["to remove", "to rename"])
def test_copy_edited_after_planning_is_not_touched(library, photo_directory, output_directory, filename):
    plan = plan_update(library, photo_directory, output_directory, "1.jpg")
    (output_directory / filename).write_text("edited")
    with pytest.raises(PhotoSumError, match="changed after the export was planned"):
        carry_out(plan)
    assert (output_directory / filename).read_text() == "edited"


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(
            st.sets(st.sampled_from(["0.jpg", *COMPANION_NAMES]), max_size=3),
            st.sampled_from(["", "1.jpg"]),
            st.fixed_dictionaries({"companions": st.booleans(), "by_event": st.booleans()}),
        ),
        min_size=1,
        max_size=3,
    )
)
def test_no_sequence_of_deletions_and_updates_loses_a_file(tmp_path_factory, steps):
    root = tmp_path_factory.mktemp("update")
    photo_directory, output_directory = create_photos(root / "photos"), root / "output"

    def read_contents():
        return {*read_files(photo_directory).values(), *read_files(output_directory).values()}

    with Library(root / "library") as library:
        carry_out(plan_update(library, photo_directory, output_directory))
        for deleted_names, search_text, options in steps:
            for name in deleted_names:
                (photo_directory / name).unlink(missing_ok=True)
            expected_contents = read_contents()
            carry_out(plan_update(library, photo_directory, output_directory, search_text, **options))
            assert read_contents() == expected_contents
