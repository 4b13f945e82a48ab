"""A selection to a folder or a page."""
