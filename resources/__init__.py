"""Icon, style sheet and page templates."""
