"""Pixels to numbers: encoders, colour, texture, quality."""
