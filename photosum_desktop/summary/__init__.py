"""Arrays to events, stacks, ranks and selections (Shen & Tian 2016)."""
