"""Indexing full-size files beside Shotwell and vipsthumbnail: `python -m benchmarks.indexing`.

Needs Debian's `shotwell`, `libvips-tools`, `xvfb` and `dbus-x11`; a peer that is missing is left out.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.common import DATA, print_table, timed
from benchmarks.corpus import full_size
from photosum_desktop.api import Library
from photosum_desktop.pool import worker_count

PHOTOS = 300


def shotwell(folder: Path, work: Path) -> float:
    """Seconds from its launch until it has imported every photo and written both thumbnails of each."""
    settings = work / "config/glib-2.0/settings/keyfile"
    settings.parent.mkdir(parents=True)
    settings.write_text(
        "".join(
            f"[{root}/preferences/files]\nimport-dir='{folder}'\nauto-import=true\n"
            f"[{root}/preferences/ui]\nshow-welcome-dialog=false\n"
            for root in ("org/yorba/shotwell", "org/gnome/shotwell")
        )
    )
    own = {f"XDG_{kind.upper()}_HOME": str(work / kind) for kind in ("config", "data", "cache")}
    environment = os.environ | own | {"HOME": str(work), "GSETTINGS_BACKEND": "keyfile", "NO_AT_BRIDGE": "1"}
    command = ["xvfb-run", "-a", "dbus-run-session", "shotwell"]
    thumbnails, wanted = work / "cache/shotwell/thumbs/thumbs360", len(os.listdir(folder))
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=environment, start_new_session=True, **quiet) as process:
        try:
            seen, deadline = [], time.perf_counter() + wanted
            while not seen or seen[-1][1] < wanted:
                if time.perf_counter() > deadline:
                    raise SystemExit("Shotwell did not finish its import.")
                time.sleep(0.05)
                if thumbnails.exists() and (count := len(os.listdir(thumbnails))):
                    seen.append((time.perf_counter(), count))
        finally:
            os.killpg(process.pid, signal.SIGTERM)
    # Its start-up and its wait before an automatic import are not counted.
    return (seen[-1][0] - seen[0][0]) * wanted / (wanted - seen[0][1])


def vips(folder: Path, work: Path, workers: int = 1) -> float:
    files, began = sorted(folder.iterdir()), time.perf_counter()
    command = ["vipsthumbnail", "--size", "320", "-o", f"{work}/%s.jpg"]
    for process in [subprocess.Popen([*command, *files[at::workers]]) for at in range(workers)]:
        process.wait()
    return time.perf_counter() - began


def analysis_rate(folder: Path, work: Path) -> float:
    """Through the Python API, with the network already loaded."""
    with Library(work / f"{folder.name}.sqlite") as library:
        library.encoder()
        began = time.perf_counter()
        library.index([folder])
        seconds = time.perf_counter() - began
        if problems := library.problems([folder]):
            raise SystemExit(f"{problems[0].path}: {problems[0].problem}")
        return len(os.listdir(folder)) / seconds


def main() -> None:
    folders = {kind: full_size(kind, count) for kind, count in (("jpeg", PHOTOS), ("progressive", 60), ("heic", 60))}
    with tempfile.TemporaryDirectory() as name:
        work, jpegs = Path(name), folders["jpeg"]
        rates = [[kind, f"{analysis_rate(folder, work):.0f}"] for kind, folder in folders.items()]
        (work / "raw").mkdir()
        for at, path in enumerate((DATA / "formats/real/raw").iterdir()):
            shutil.copy(path, work / "raw" / f"{at}{path.suffix}")
        rates.append(
            [
                f"RAW ({len(os.listdir(work / 'raw'))} real files, of any size)",
                f"{analysis_rate(work / 'raw', work):.0f}",
            ]
        )
        print_table("Full analysis through the Python API", ["Files", "Per second"], rates)

        seconds, megabytes = timed(
            [sys.executable, "-m", "photosum_desktop", "index", jpegs, "--library", work / "library"]
        )
        rows = [["`photosum index`, start-up included", f"{PHOTOS / seconds:.1f}", 1.0]]
        for label, program, peer in (
            ("Shotwell's import", "shotwell", shotwell),
            ("vipsthumbnail, with its own threads", "vipsthumbnail", vips),
            ("vipsthumbnail, one process for each core", "vipsthumbnail", partial(vips, workers=worker_count())),
        ):
            if shutil.which(program):
                rows.append([label, f"{PHOTOS / (theirs := peer(jpegs, work)):.1f}", theirs / seconds])
        print_table(
            f"{PHOTOS} JPEGs of 12 megapixels, {worker_count()} workers",
            ["Program", "Per second", "PhotoSum's lead"],
            rows,
        )
        size = (work / "library").stat().st_size
        print(f"\nPeak memory {megabytes:.0f} MB; library {size / PHOTOS / 1000:.1f} KB a photo")


if __name__ == "__main__":
    main()
