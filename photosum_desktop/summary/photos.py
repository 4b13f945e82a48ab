"""What the algorithms know of a set of photos."""

from dataclasses import dataclass, fields

import numpy as np


@dataclass(frozen=True)
class Photos:
    """Parallel arrays with one row a photo or video. Features are zero where their flag is false."""

    identity: np.ndarray  # int64 fingerprint of the content; identical copies share it
    instant: np.ndarray  # float64 seconds since 1970 in UTC, the zone estimated where need be
    wall: np.ndarray  # float64 local wall-clock time, counted in the same way
    precision: np.ndarray  # int8 `Precision`
    lat: np.ndarray  # float64 degrees, NaN where unknown
    lon: np.ndarray
    camera: np.ndarray  # int32 number of the camera
    is_video: np.ndarray  # bool
    pixels: np.ndarray  # int64 width times height
    aspect: np.ndarray  # float32 width over height
    rating: np.ndarray  # int8 XMP stars; 0 for none, -1 for a reject

    analysed: np.ndarray  # bool: the pixels have been read
    colour: np.ndarray  # (n, 64) float16 histogram
    texture: np.ndarray  # (n, 20) float16 Tamura values
    quality: np.ndarray  # float32 technical quality, 0 to 1
    appeal: np.ndarray  # float32 how much the photo resembles what people pick as covers
    sharpness: np.ndarray  # float32 comparable between shots of one view
    closer_sharpness: np.ndarray  # float32 the same on more pixels; NaN where nobody looked
    clutter: np.ndarray  # int8: 0 for a photo, else a screenshot, document, black frame or the like

    embedded: np.ndarray  # bool: a network has seen the photo
    deep: np.ndarray  # (n, 128) float16 principal components of the unit embedding
    look: np.ndarray  # (n, 256) float16 unit vectors whose dot product is the embeddings' cosine

    def __len__(self) -> int:
        return len(self.identity)

    def take(self, rows: np.ndarray | slice) -> Photos:
        return Photos(*(getattr(self, field.name)[rows] for field in fields(self)))
