"""Finding files and lines: the walk, ignore rules, the matching process, and ripgrep as a short cut."""
