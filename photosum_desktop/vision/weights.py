"""From a model's name or a user's file to a running encoder: download, check, convert, cache."""

import os
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from photosum_desktop.bundled import bundled
from photosum_desktop.errors import PhotoSumError
from photosum_desktop.file_integrity import compute_sha256, sync_file
from photosum_desktop.folders import cache_folder
from photosum_desktop.locking import hold_lock
from photosum_desktop.vision.download import DownloadError, DownloadProgress, download_file
from photosum_desktop.vision.encoders import DEFAULT_MODEL, AlexNet, Dinov2, Encoder

GRAPH_VERSION = 1  # part of a cached graph's name: raise it when a conversion changes
# By name, as onnxruntime exports its exception classes only from a private module. Exhausted memory is a `Fail`.
CORRUPT_GRAPH_ERRORS = ("InvalidArgument", "InvalidGraph", "InvalidProtobuf")


class ModelUnavailable(PhotoSumError):
    """The network cannot be had now. Everything that does not need it still works."""


@dataclass(frozen=True)
class Published:
    repository: str
    file: str
    revision: str
    sha256: str
    size_bytes: int
    licence: str

    @property
    def advice(self) -> str:
        return (
            f"To supply it yourself, save https://huggingface.co/{self.repository}/resolve/{self.revision}/{self.file} "
            "and name that file with --model or in Preferences."
        )


@dataclass(frozen=True)
class Model:
    """A network's identity. Embeddings are stored under `name`, so those of different weights never mix."""

    name: str
    file: Path | None = None  # the user's own copy
    file_error: str = ""  # why that copy cannot be read; only an existing `graph` can be used then

    @property
    def is_alexnet(self) -> bool:
        return self.name.startswith("alexnet")

    @property
    def graph(self) -> Path:
        return cache_folder() / "models" / f"{self.name}.v{GRAPH_VERSION}.onnx"


@cache
def published() -> dict[str, Published]:
    manifest = tomllib.loads(bundled("models", "manifest.toml").read_text("utf-8"))
    return {name: Published(**entry) for name, entry in manifest.items()}


def find_model(name_or_file: str) -> Model:
    """A name from the manifest, DINOv2 weights as `.safetensors`, or AlexNet as `.onnx`."""
    if name_or_file in published():
        return Model(name_or_file)
    file = Path(name_or_file).absolute()
    if not file.is_file():
        raise PhotoSumError(f"The model {name_or_file} is neither a file nor one of: {', '.join(published())}.")
    try:
        digest = compute_sha256(file)
    except OSError as error:
        raise PhotoSumError(f"The model {file} cannot be read: {error.strerror}.") from error
    for name, entry in published().items():
        if entry.sha256 == digest:
            return Model(name, file)
    return Model(f"{'alexnet' if file.suffix.lower() == '.onnx' else 'dinov2'}-{digest[:12]}", file)


def load_encoder(
    model: Model | str = DEFAULT_MODEL, *, offline: bool = False, progress: DownloadProgress = lambda *_: None
) -> Encoder:
    """Open the cached graph, building it first if it is missing or corrupt. Raises `ModelUnavailable`."""
    if isinstance(model, str):
        model = find_model(model)
    if encoder := _open_cached_graph(model):
        return encoder
    if model.file_error:
        raise ModelUnavailable(model.file_error)
    if offline and not model.file:
        advice = published()[model.name].advice
        raise ModelUnavailable(f"The {model.name} model is not on this computer, and downloads are off. {advice}")
    download_path = model.graph.with_suffix(".download")

    def report_other_download() -> None:
        received_bytes = 0
        with suppress(OSError):
            received_bytes = download_path.stat().st_size
        progress(received_bytes, 0 if model.file else published()[model.name].size_bytes)

    try:
        model.graph.parent.mkdir(parents=True, exist_ok=True)
        with hold_lock(model.graph.with_suffix(".lock"), report_other_download):
            if not (encoder := _open_cached_graph(model)):  # the previous lock holder may have built it
                if not model.file:
                    _download_weights(model.name, download_path, progress)
                encoder = _build_graph(model, model.file or download_path)
            download_path.unlink(missing_ok=True)
    except OSError as error:
        raise ModelUnavailable(f"The model cannot be saved in {model.graph.parent}: {error.strerror}.") from error
    return encoder


def _create_encoder(model: Model, graph_path: Path) -> Encoder:
    return (AlexNet if model.is_alexnet else Dinov2)(model.name, graph_path)


def _open_cached_graph(model: Model) -> Encoder | None:
    """Return None if the graph is missing or corrupt. The file is never deleted: a rebuild replaces it atomically."""
    if not os.path.exists(model.graph):
        return None
    try:
        return _create_encoder(model, model.graph)
    except Exception as error:  # onnxruntime's errors derive from Exception alone
        if type(error).__name__ in CORRUPT_GRAPH_ERRORS:
            return None
        raise ModelUnavailable(
            f"The model {model.graph} cannot be opened: {_describe_error(error)}. "
            "If this persists, delete that file to have it rebuilt."
        ) from error


def _download_weights(name: str, download_path: Path, progress: DownloadProgress) -> None:
    entry = published()[name]
    try:
        download_file(entry.repository, entry.file, entry.revision, entry.size_bytes, download_path, progress)
    except DownloadError as error:
        if not download_path.stat().st_size:
            download_path.unlink()
        raise ModelUnavailable(f"The {name} model could not be downloaded: {error}. {entry.advice}") from error
    if compute_sha256(download_path) != entry.sha256:
        download_path.unlink()
        raise ModelUnavailable(f"The download of {name} was discarded: its checksum differs. {entry.advice}")


def _build_graph(model: Model, weights_path: Path) -> Encoder:
    """Convert `weights_path`, run the result once, and then move it to `model.graph`. The caller holds the lock."""
    from PIL import Image

    from photosum_desktop.vision import alexnet_graph, dinov2_graph

    temporary_path = model.graph.with_suffix(".partial")  # a fixed name, so that one left by a kill is overwritten
    try:
        build_graph = (alexnet_graph if model.is_alexnet else dinov2_graph).build
        temporary_path.write_bytes(build_graph(weights_path).SerializeToString())
        sync_file(temporary_path)
        encoder = _create_encoder(model, temporary_path)
        encoder.describe(Image.new("RGB", (64, 48)))
        temporary_path.replace(model.graph)
    except OSError:
        raise
    except Exception as error:  # protobuf, safetensors and onnxruntime share no base class
        cause = _describe_error(error)
        if model.name in published() or isinstance(error, MemoryError):  # the weights are not at fault
            raise ModelUnavailable(f"The {model.name} model could not be converted: {cause}.") from error
        kind = "AlexNet in ONNX format" if model.is_alexnet else "DINOv2 in safetensors format"
        raise PhotoSumError(f"The model {weights_path} is not {kind}: {cause}") from error
    finally:
        temporary_path.unlink(missing_ok=True)
    return encoder


def _describe_error(error: Exception) -> str:
    return "there is not enough memory" if isinstance(error, MemoryError) else str(error).strip().rstrip(".")
