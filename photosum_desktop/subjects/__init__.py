"""Arrays to masks (Kim & Xing 2013, section 4)."""
