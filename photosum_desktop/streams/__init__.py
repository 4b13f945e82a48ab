"""Arrays to matches, clock offsets and storylines (Kim & Xing 2013, section 3)."""
