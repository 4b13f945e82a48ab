import pytest

from photosum_desktop.api import Library
from tests import make


def test_sixty_photos_of_a_real_trip_are_exported_from_a_clean_library(run, data, tmp_path):
    records = run(
        "summarize", data / "events/days/europe-days/photos", "-n", 60, "--export", tmp_path / "out", "--json"
    )
    assert sorted(record["rank"] for record in records) == list(range(1, 61))
    assert len(list((tmp_path / "out").glob("*.jpg"))) == 60


@pytest.mark.parametrize("method", ["auto", "mixture"])
def test_events_hold_every_photo_once(run, sample_library, method):
    events = run("events", "--method", method, "--count", 9, "--json", library=sample_library.file)
    assert (len(events), len({path for event in events for path in event["photos"]})) == (9, 191)
    assert all(
        sorted(event["ranked"]) == sorted(event["photos"]) and event["start"] <= event["end"] for event in events
    )


def test_only_index_adds_a_folder(run, tmp_path):
    make.photos_in(tmp_path / "in")
    assert (len(run("list", tmp_path / "in", "--json")), run("list", "--json")) == (6, [])
    run("index", tmp_path / "in", "--no-content")
    assert len(run("list", "--from", "2022-05-15", "--to", "2022-05-15", "--json")) == 2
    run("remove", tmp_path / "in")
    assert run("list", "--json") == []


@pytest.mark.parametrize("count", [0, 1, 2])
@pytest.mark.parametrize(
    "words",
    [
        ["list"],
        ["events"],
        ["events", "--method", "mixture"],
        ["summarize"],
        ["align"],
        ["align", "--undated"],
        ["storyline"],
    ],
)
def test_every_report_works_on_next_to_nothing(run, tmp_path, words, count):
    (tmp_path / "in").mkdir()
    make.photos_in(tmp_path / "in", count)
    assert len(run(*words, tmp_path / "in", "--json")) <= count


def test_too_few_photos_are_explained(run, tmp_path):
    make.photos_in(tmp_path / "in")
    assert "Only 6 of the 9" in run("summarize", tmp_path / "in", "-n", 9).stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["events", "nowhere"], "nowhere does not exist"),
        (["events", "--scale", "nan"], "nan"),
        (["events", "--scale", 2, "--count", 3], "not both"),
        (["list", "--from", "May"], "not a date"),
        (["summarize", "--update"], "need --export"),
        (["summarize", "--model", "vgg"], "neither a file nor one of"),
    ],
)
def test_bad_input_names_its_cause(run, words, cause):
    assert cause in run(*words, status=1 if "exist" in cause or "file" in cause else 2).stderr


def test_without_a_display_the_summary_is_printed_and_qt_is_not_loaded(sample_library, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    code = "import sys; sys.modules['PySide6'] = None; from photosum_desktop.cli import main; main()"
    result = make.python(code, "--library", sample_library.file, check=True)
    assert ("no display" in result.stderr, result.stdout.count(".jpg")) == (True, 30)


def test_without_qts_libraries_the_summary_is_printed_with_the_reason(sample_library):
    code = "import sys; sys.modules['PySide6'] = None; from photosum_desktop.cli import main; main()"
    result = make.python(code, "--library", sample_library.file, check=True)
    assert ("Qt cannot start" in result.stderr, result.stdout.count(".jpg")) == (True, 30)


def test_the_command_opens_the_window_on_a_folder(tmp_path, encoder):
    make.photos_in(tmp_path / "in")
    code = (
        "from photosum_desktop.gui.window import Window; from photosum_desktop.cli import main\n"
        "shown = Window._show_summary\n"
        "Window._show_summary = lambda window, summary: (shown(window, summary), len(summary) and window.close())\n"
        "main()"
    )
    result = make.python(code, tmp_path / "in", "--library", tmp_path / "library", timeout=120)
    assert (result.returncode, result.stdout) == (0, ""), result.stderr
    with Library(tmp_path / "library") as library:
        assert len(library.timeline()) == 6
