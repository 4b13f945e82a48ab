"""One file to facts and pixels: walking, capture time, place, sidecars, decoding."""
