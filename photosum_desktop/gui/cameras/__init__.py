"""Clock repair and the storyline in the window."""
