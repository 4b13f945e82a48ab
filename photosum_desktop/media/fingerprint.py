"""A photo's identity: a hash of its picture data that no move, rename or tag edit changes."""

import hashlib
from bisect import bisect_right
from itertools import accumulate

from photosum_desktop.media.containers import Container
from photosum_desktop.media.tiff import Read

SAMPLE_BYTES = 4096
SAMPLES = 3
_CHUNK_BYTES = 1 << 20


def fingerprint(read: Read, container: Container) -> int:
    """Signed 64 bits. Compressed data is sampled: its length and its last bytes already depend on every pixel."""
    spans = container.spans
    ends = list(accumulate(length for _, length in spans))
    digest = hashlib.blake2b(f"{ends[-1]} {sorted(container.size)}".encode(), digest_size=8)
    if container.is_coded and ends[-1] > SAMPLES * SAMPLE_BYTES:
        wanted = [((ends[-1] - SAMPLE_BYTES) * step // (SAMPLES - 1), SAMPLE_BYTES) for step in range(SAMPLES)]
    else:
        wanted = [(0, ends[-1])]
    for at, left in wanted:
        while left > 0:
            span = bisect_right(ends, at)
            rest = ends[span] - at
            if not (data := read(sum(spans[span]) - rest, min(left, rest, _CHUNK_BYTES))):
                break
            digest.update(data)
            at, left = at + len(data), left - len(data)
    return int.from_bytes(digest.digest(), signed=True)
