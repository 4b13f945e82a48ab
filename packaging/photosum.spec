# PyInstaller recipe for a folder that holds the whole program: `make bundle`.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

import photosum_desktop  # disables onnxruntime's telemetry in the subprocesses that analyse imports

root = Path(SPECPATH).parent
own = [
    (str(path), f"photosum_desktop/{folder}")
    for folder in ("models", "resources")
    for path in (root / folder).iterdir()
    if path.is_file() and (path.suffix != ".py" or path.name == "__init__.py")
]
sample_sources = collect_data_files("skimage.data") + collect_data_files("sklearn.datasets.images")

analysis = Analysis(
    [str(root / "photosum_desktop/__main__.py")],
    pathex=[str(root)],
    datas=[*own, *sample_sources, *copy_metadata("photosum-desktop"), (str(root / "LICENSE"), ".")],
    hiddenimports=["sklearn.datasets.images", "skimage.data", "huggingface_hub.file_download", "huggingface_hub.utils"],
    excludes=["tkinter", "pytest", "mypy"],
)
# An interpreter may ship newer builds of libraries that Qt takes from the system, such as expat. Its modules need those.
binaries = [
    (name, str(path) if kind == "BINARY" and (path := Path(sys.base_prefix, "lib", name)).is_file() else source, kind)
    for name, source, kind in analysis.binaries
]
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="photosum")
COLLECT(program, binaries, analysis.datas, name="photosum")
