"""The SQLite catalog, the indexing pool and the user's choices."""
