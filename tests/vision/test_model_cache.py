"""Downloading, converting and opening models."""

import json
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import huggingface_hub
import onnxruntime
import pytest
from onnxruntime.capi.onnxruntime_pybind11_state import Fail

from photosum_desktop.api import Library, Review
from photosum_desktop.api.library import SETTING
from photosum_desktop.errors import Cancelled
from photosum_desktop.file_integrity import compute_sha256
from photosum_desktop.vision import alexnet_graph, weights
from photosum_desktop.vision.weights import ModelUnavailable, find_model, load_encoder
from tests import make

WEIGHTS = Path(make.ZOO_GRAPH).read_bytes()
GRAPH_FILENAME = "alexnet.v1.onnx"
PREFIX_BYTES = 1000


@dataclass
class Hub:
    """A mock of huggingface.co. Each element of `byte_limits` cuts one response short."""

    content: bytes = WEIGHTS
    status: int = 206
    byte_limits: list = field(default_factory=list)
    stalls: bool = False  # keep the connection open after a short response
    requests: list = field(default_factory=list)
    url: str = ""

    @property
    def ranges(self):
        return [headers["Range"] for headers in self.requests]


@pytest.fixture
def model_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("PHOTOSUM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache/models"


@pytest.fixture
def hub(model_directory, monkeypatch):
    """Publish the weightless AlexNet graph as `alexnet`."""
    hub, is_finished = Hub(), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            hub.requests.append(self.headers)
            offset = int(self.headers["Range"].removeprefix("bytes=").rstrip("-")) if hub.status == 206 else 0
            self.send_response(hub.status)
            self.send_header("Content-Length", str(len(hub.content) - offset))
            self.end_headers()
            self.wfile.write(hub.content[offset:][: hub.byte_limits.pop(0) if hub.byte_limits else None])
            if hub.stalls:
                is_finished.wait()

        def log_message(self, *_):
            pass

    entry = replace(
        weights.published()["alexnet"], sha256=compute_sha256(Path(make.ZOO_GRAPH)), size_bytes=len(WEIGHTS)
    )
    monkeypatch.setitem(weights.published(), "alexnet", entry)
    with make.serve_on_loopback(Handler) as port:
        hub.url = f"http://127.0.0.1:{port}"
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr(huggingface_hub, "hf_hub_url", lambda *_, **__: hub.url)
        yield hub
        is_finished.set()
    huggingface_hub.close_session()


def cancel_download(received_bytes, _total_bytes):
    if received_bytes >= PREFIX_BYTES:
        raise Cancelled("Cancelled.")


@pytest.mark.parametrize("name", ["HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"])
def test_download_accepts_huge_timeout_and_leaves_only_the_graph(hub, model_directory, monkeypatch, name):
    monkeypatch.setattr(huggingface_hub.constants, name, 1_500_000_000)
    assert load_encoder("alexnet").name == "alexnet"
    assert os.listdir(model_directory) == [GRAPH_FILENAME]


def test_download_resumes_after_dropped_connections(hub):
    hub.byte_limits = [PREFIX_BYTES, PREFIX_BYTES]
    load_encoder("alexnet")
    assert hub.ranges == ["bytes=0-", "bytes=1000-", "bytes=2000-"]


def test_download_fails_without_progress_and_resumes_on_the_next_call(hub, model_directory):
    hub.byte_limits = [PREFIX_BYTES, 0]
    with pytest.raises(ModelUnavailable, match="could not be downloaded"):
        load_encoder("alexnet")
    load_encoder("alexnet")
    assert hub.ranges == ["bytes=0-", "bytes=1000-", "bytes=1000-"]
    assert os.listdir(model_directory) == [GRAPH_FILENAME]


@pytest.mark.parametrize("status", [206, 200], ids=["range honoured", "range ignored"])
def test_download_completes_after_cancellation(hub, model_directory, status):
    hub.byte_limits, hub.status, received_counts = [PREFIX_BYTES], status, []
    with pytest.raises(Cancelled):
        load_encoder("alexnet", progress=cancel_download)
    load_encoder("alexnet", progress=lambda received_bytes, _: received_counts.append(received_bytes))
    assert hub.ranges == ["bytes=0-", "bytes=1000-"]
    assert received_counts[-1] == len(WEIGHTS)
    assert os.listdir(model_directory) == [GRAPH_FILENAME]


def test_download_resumes_after_sigkill(hub, model_directory):
    hub.byte_limits, hub.stalls = [PREFIX_BYTES], True
    code = (
        "import os; from photosum_desktop.vision.weights import load_encoder\n"
        f"load_encoder('alexnet', progress=lambda received, _: received >= {PREFIX_BYTES} and os.kill(os.getpid(), 9))"
    )
    assert make.python(code).returncode == -9
    load_encoder("alexnet")
    assert hub.ranges == ["bytes=0-", "bytes=1000-"]
    assert os.listdir(model_directory) == [GRAPH_FILENAME]


def test_concurrent_loads_download_once(hub, model_directory):
    with ThreadPoolExecutor(2) as pool:
        assert [encoder.name for encoder in pool.map(load_encoder, ["alexnet"] * 2)] == ["alexnet"] * 2
    assert len(hub.requests) == 1
    assert os.listdir(model_directory) == [GRAPH_FILENAME]


@pytest.mark.parametrize(
    ("status", "content", "expected_cause"),
    [(206, WEIGHTS[::-1], "checksum differs"), (206, WEIGHTS * 2, "checksum differs"), (403, b"", "403 Forbidden")],
    ids=["wrong", "too long", "refused"],
)
def test_failed_download_is_explained_and_discarded(hub, model_directory, status, content, expected_cause):
    hub.status, hub.content = status, content
    with pytest.raises(ModelUnavailable, match=f"{expected_cause}. To supply it yourself"):
        load_encoder("alexnet")
    assert os.listdir(model_directory) == []


def test_command_sends_no_token_and_continues_after_refused_download(hub, tmp_path, monkeypatch):
    hub.status, hub.content = 403, b""
    monkeypatch.setenv("HF_TOKEN", "secret")
    make.photos_in(tmp_path / "photos")
    command = [sys.executable, "-m", "photosum_desktop", "summarize", tmp_path / "photos", "-n", "2", "--json"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    (headers,) = hub.requests
    assert "could not be downloaded" in result.stderr
    assert len(json.loads(result.stdout)) == 2
    assert "secret" not in str(headers)
    assert headers["User-Agent"].startswith("python-httpx2/")


def test_failed_conversion_keeps_the_download(hub, model_directory, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ModelUnavailable, match="not enough memory"):
        patch.setattr(alexnet_graph, "build", make.create_failing_function(MemoryError()))
        load_encoder("alexnet")
    load_encoder("alexnet")
    assert len(hub.requests) == 1
    assert os.listdir(model_directory) == [GRAPH_FILENAME]


@pytest.mark.parametrize("error", [MemoryError(), Fail("std::bad_alloc"), RuntimeError("too many open files")])
def test_error_while_opening_keeps_the_cached_graph(hub, monkeypatch, error):
    load_encoder("alexnet")
    with monkeypatch.context() as patch, pytest.raises(ModelUnavailable, match="cannot be opened"):
        patch.setattr(onnxruntime, "InferenceSession", make.create_failing_function(error))
        load_encoder("alexnet")
    assert load_encoder("alexnet", offline=True).name == "alexnet"
    assert len(hub.requests) == 1


@pytest.mark.parametrize("length", [0, 500])
def test_corrupt_graph_is_kept_until_a_rebuild_replaces_it(hub, model_directory, length):
    load_encoder("alexnet")
    graph_path = model_directory / GRAPH_FILENAME
    expected_content = graph_path.read_bytes()
    os.truncate(graph_path, length)
    with pytest.raises(ModelUnavailable):
        load_encoder("alexnet", offline=True)
    assert graph_path.exists()
    load_encoder("alexnet")
    assert graph_path.read_bytes() == expected_content


@pytest.fixture
def deleted_model_path(model_directory, tmp_path):
    """The library at `tmp_path / "library"` was indexed with a custom model, whose file was deleted afterwards."""
    model_path = Path(shutil.copy(make.ZOO_GRAPH, tmp_path / "custom.onnx"))
    make.photos_in(tmp_path / "photos", 3)
    with Library(tmp_path / "library") as library:
        library.choose_model(str(model_path))
        library.add_folders([tmp_path / "photos"])
        library.index()
    model_path.unlink()
    return model_path


@pytest.mark.parametrize("is_name_stored", [True, False])
def test_deleted_model_file_keeps_features_and_graph_in_use(deleted_model_path, library, tmp_path, is_name_stored):
    if not is_name_stored:  # as in a library of version 0.1.0
        library.choices.remember({(SETTING, "model_name"): None})
    make.photo(tmp_path / "photos/new.jpg")
    library.index()
    assert library.model.name == find_model(make.ZOO_GRAPH).name
    assert Review(library).summary().story.photos.embedded.tolist() == [True] * 4


def test_commands_work_without_model_file_and_graph(deleted_model_path, model_directory, run, tmp_path):
    shutil.rmtree(model_directory)
    for command in ("list", "events", "summarize"):
        assert "0.jpg" in str(run(command, "--json"))
    make.photo(tmp_path / "photos/new.jpg")
    assert run("index", "--no-content").stderr == ""
    assert str(deleted_model_path) in run("index").stderr


def test_missing_model_argument_fails_only_commands_that_analyse(deleted_model_path, run):
    assert len(run("list", "--model", "typo.onnx", "--json")) == 3
    assert "typo.onnx is neither a file" in run("summarize", "--model", "typo.onnx", status=1).stderr
