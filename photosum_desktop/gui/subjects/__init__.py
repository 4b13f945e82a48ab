"""Shared subjects in the window."""
