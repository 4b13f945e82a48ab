"""Small files and arrays for tests."""

import io
import os
import socketserver
import subprocess
import sys
import threading
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from importlib.resources import files

import av
import numpy as np
import pillow_heif
from PIL import ExifTags, Image

from photosum_desktop.export.jpeg import exif_block
from photosum_desktop.library.features import blank_features
from photosum_desktop.summary.order import seconds_of
from photosum_desktop.summary.photos import Photos

pillow_heif.register_heif_opener()
LISBON, SINTRA, ROME = (38.716, -9.142), (38.797, -9.391), (41.9, 12.49)
NOON = datetime(2022, 5, 14, 12)
ZOO_GRAPH = str(files("onnx") / "backend/test/data/light/light_bvlc_alexnet.onnx")  # without trained weights


def picture(seed=0, size=(96, 72)):
    """Blocks of colour, with a red one at the top left."""
    blocks = np.random.default_rng(seed).integers(0, 255, (6, 8, 3), np.uint8)
    blocks[0, 0] = 255, 0, 0
    return Image.fromarray(blocks).resize(size, Image.Resampling.NEAREST)


def photo(path, taken=NOON, *, seed=None, place=None, hours_east=None, model="", image=None, **settings):
    path.parent.mkdir(parents=True, exist_ok=True)
    offset = None if hours_east is None else timedelta(hours=hours_east)
    settings.setdefault("exif", exif_block(taken, offset, place, {ExifTags.Base.Model: model}))
    (image or picture(list(os.fsencode(path.name)) if seed is None else seed)).save(path, **settings)
    return path


def photos_in(folder, count=6):
    return [photo(folder / f"{n}.jpg", NOON + timedelta(hours=9 * n)) for n in range(count)]


def video(path, **metadata):
    with av.open(str(path), "w", options={"movflags": "use_metadata_tags"}) as file:
        file.metadata.update(metadata)
        stream = file.add_stream("mpeg4", rate=5, width=96, height=72)
        for frame in [av.VideoFrame.from_image(picture(len(path.name)))] * 10 + [None]:
            file.mux(stream.encode(frame))
    return path


def xmp(attributes):
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description xmlns:exif="http://ns.adobe.com/exif/1.0/" xmlns:xmp="http://ns.adobe.com/xap/1.0/" '
        f"{attributes}/></rdf:RDF></x:xmpmeta>"
    )


def dng(path, taken=NOON):
    """A linear DNG without a preview."""
    pixels = np.asarray(picture(1, (128, 96)))
    tags = {50706: b"\1\4\0\0", 50708: "Test", 262: 34892, 271: "Test", 272: "Raw", 36867: f"{taken:%Y:%m:%d %H:%M:%S}"}
    Image.fromarray(pixels).save(buffer := io.BytesIO(), "TIFF", tiffinfo=tags)
    as_rgb, as_linear_raw = b"\6\1\3\0\1\0\0\0\2\0", b"\6\1\3\0\1\0\0\0" + (34892).to_bytes(2, "little")
    path.write_bytes(buffer.getvalue().replace(as_rgb, as_linear_raw))
    return path


def arrays(times, places=None, seed=0, **fields):
    """Analysed photos of distinct views at these times: ISO texts, or seconds after `NOON`."""
    wall = np.array(
        [seconds_of(datetime.fromisoformat(t)) if isinstance(t, str) else seconds_of(NOON) + t for t in times], float
    )
    count, random = len(wall), np.random.default_rng(seed)
    look = random.standard_normal((count, 256))
    look = (look / np.linalg.norm(look, axis=1, keepdims=True)).astype(np.float16)
    spots = np.array([place or (np.nan, np.nan) for place in places or [None] * count], float).reshape(-1, 2)
    features = blank_features(count) | {
        "look": look,
        "deep": look[:, :128].copy(),
        "colour": np.full((count, 64), 1 / 64, np.float16),
        "quality": random.uniform(0.5, 0.8, count).astype(np.float32),
        "analysed": np.ones(count, bool),
        "embedded": np.ones(count, bool),
    }
    zeros = {
        name: np.zeros(count, kind)
        for name, kind in (("precision", np.int8), ("camera", np.int32), ("rating", np.int8), ("is_video", bool))
    }
    made = Photos(
        identity=random.permutation(count).astype(np.int64),
        instant=wall.copy(),
        wall=wall,
        lat=spots[:, 0],
        lon=spots[:, 1],
        pixels=np.full(count, 12_000_000),
        aspect=np.full(count, 4 / 3, np.float32),
        **zeros,
        **features,
    )
    return replace(made, **{name: np.asarray(value, getattr(made, name).dtype) for name, value in fields.items()})


def python(code, *arguments, **options):
    """Run some lines in a process of their own."""
    return subprocess.run([sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True, **options)


def create_failing_function(error):
    def raise_error(*_arguments, **_options):
        raise error

    return raise_error


@contextmanager
def serve_on_loopback(handler_class):
    """Yield the port of a TCP server on 127.0.0.1."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), handler_class) as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
            thread.join()
