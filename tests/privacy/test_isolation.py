"""No request leaves the computer, and no file is written outside PhotoSum's directories."""

import os
import re
import shutil
import socketserver
import subprocess
import sys
from pathlib import Path

import pytest

from photosum_desktop.vision.weights import find_model
from tests import make

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the expected directories are those of Linux")

ROOT = Path(__file__).parents[2]
OWN_DIRECTORIES = (".local/share/photosum", ".cache/photosum")
SYSTEM_DIRECTORIES = (".cache/fontconfig",)  # the system's font library updates its cache for any program
INHERITED_VARIABLES = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")  # needed to run on some machines
# The proxy sees native libraries. This hook also sees Python code that ignores the proxy, and blocks it.
SOCKET_AUDIT = """
import os, sys
def block_remote_host(event, arguments):
    host = arguments[0] if event == "socket.getaddrinfo" else arguments[1][0] if event == "socket.connect" else None
    if host not in (None, "127.0.0.1"):
        print(event, host, file=sys.stderr)
        os._exit(70)
sys.addaudithook(block_remote_host)
"""


class Sandbox:
    """An empty home directory, and a proxy on loopback that records and refuses every request."""

    def __init__(self, directory, proxy_port, requests):
        self.home, self.working_directory, self.requests = directory / "home", directory / "work", requests
        (self.home / "tmp").mkdir(parents=True, mode=0o700)
        make.photos_in(self.working_directory / "photos")
        (directory / "sitecustomize.py").write_text(SOCKET_AUDIT)
        proxy_names = ("http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY")
        # Other variables are not inherited: CI, for one, would turn onnxruntime's telemetry off for us.
        self.environment = {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}
        self.environment |= dict.fromkeys(proxy_names, f"http://127.0.0.1:{proxy_port}") | {
            "HOME": str(self.home),
            "TMPDIR": str(self.home / "tmp"),
            "XDG_RUNTIME_DIR": str(self.home / "tmp"),
            "LANG": "C.UTF-8",
            "PYTHONPATH": os.pathsep.join([str(directory), str(ROOT)]),
            "QT_QPA_PLATFORM": "offscreen",
        }

    def install_model(self):
        (model_directory := self.home / ".cache/photosum/models").mkdir(parents=True)
        shutil.copy(find_model("dinov2-small").graph, model_directory)

    def run_python(self, *arguments):
        result = subprocess.run(
            [sys.executable, *map(str, arguments)],
            cwd=self.working_directory,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert result.returncode == 0, result.stderr
        return result

    def list_foreign_files(self):
        paths = [path.relative_to(self.home) for path in self.home.rglob("*") if not path.is_dir()]
        return [path for path in paths if not any(map(path.is_relative_to, OWN_DIRECTORIES + SYSTEM_DIRECTORIES))]


@pytest.fixture
def sandbox(tmp_path, encoder):
    requests = []

    class RecordingProxy(socketserver.StreamRequestHandler):
        def handle(self):
            requests.append(self.rfile.readline().decode().strip())
            self.wfile.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")

    with make.serve_on_loopback(RecordingProxy) as port:
        yield Sandbox(tmp_path, port, requests)


def test_window_sends_no_request_and_writes_no_foreign_file(sandbox):
    sandbox.install_model()
    output_directory = sandbox.working_directory / "export"
    sandbox.run_python("-m", "tests.privacy.drive_window", sandbox.working_directory / "photos", output_directory)
    assert len(list(output_directory.glob("*.jpg"))) == 6
    assert sandbox.requests == []
    assert sandbox.list_foreign_files() == []


def test_commands_send_no_request_write_no_foreign_file_and_print_no_warning(sandbox):
    sandbox.install_model()
    sandbox.environment |= {"ORT_DISABLE_TELEMETRY": "0", "PYTHONWARNINGS": "default"}
    photo_directory = sandbox.working_directory / "photos"
    make.photo(photo_directory / "place.heic", place=make.LISBON)
    make.photo(photo_directory / "undated.jpg", None)
    make.dng(photo_directory / "raw.dng")
    make.video(photo_directory / "clip.mp4")
    for command in (
        "index photos",
        "summarize -n 3 --export page --format html",
        "events --method mixture",
        "align --undated",
        "storyline --html storyline.html",
        "cutout photos --out cutouts",
    ):
        assert "Warning" not in sandbox.run_python("-m", "photosum_desktop", *command.split()).stderr
    assert sandbox.requests == []
    assert sandbox.list_foreign_files() == []


def test_api_sends_no_request_and_writes_no_foreign_file(sandbox):
    sandbox.install_model()
    code = "from photosum_desktop.api import Library; Library().index(['photos']); print(Library().encoder().name)"
    assert sandbox.run_python("-c", code).stdout == "dinov2-small\n"
    assert sandbox.requests == []
    assert sandbox.list_foreign_files() == []


@pytest.mark.parametrize(("options", "expected_hosts"), [([], {"huggingface.co"}), (["--offline"], set())])
def test_first_run_contacts_only_the_model_hub(sandbox, options, expected_hosts):
    sandbox.run_python("-m", "photosum_desktop", "summarize", "photos", *options)
    assert {re.fullmatch(r"CONNECT (.+):443 .*", request)[1] for request in sandbox.requests} == expected_hosts
    assert sandbox.list_foreign_files() == []
