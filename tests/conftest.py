import json
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from photosum_desktop.api import Library
from photosum_desktop.api.sample import write_sample
from photosum_desktop.cli import photosum
from photosum_desktop.folders import cache_folder

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("PHOTOSUM_CACHE", str(cache_folder()))  # one download serves every test

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path_factory, monkeypatch):
    """No test reaches the libraries of whoever runs it."""
    home = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("XDG_DATA_HOME", str(home))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(home))


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("PHOTOSUM_DATA", Path(__file__).parents[2] / "shared" / "data")).resolve()
    if not folder.is_dir():
        pytest.skip(f"the evaluation data is not at {folder}; set PHOTOSUM_DATA")
    return folder


@pytest.fixture(scope="session")
def encoder():
    from photosum_desktop.vision.weights import load_encoder

    return load_encoder()


@pytest.fixture(scope="session")
def _indexed_sample(tmp_path_factory, encoder):
    folder = tmp_path_factory.mktemp("sample")
    with Library(folder / "library") as library:
        library.add_folders([write_sample(folder / "photos")])
        library.index()
    return folder


@pytest.fixture(scope="session")
def sample(_indexed_sample):
    """The sample's photos. Tests share them, and must not change them."""
    return _indexed_sample / "photos"


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "library") as opened:
        yield opened


@pytest.fixture
def sample_library(_indexed_sample, tmp_path):
    """A test's own copy of the analysed sample."""
    for name in ("library", "library.choices"):
        shutil.copy(_indexed_sample / name, tmp_path / f"sample-{name}")
    with Library(tmp_path / "sample-library") as opened:
        yield opened


@pytest.fixture
def run(tmp_path):
    """The command line, on the test's library. With `--json`, returns the parsed output."""

    def run(*words, status=0, library=tmp_path / "library"):
        result = CliRunner().invoke(photosum, [*map(str, words), "--library", str(library)], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in words and not status else result

    return run
