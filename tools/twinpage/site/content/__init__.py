"""What a page shows: the syntax that `markdown/` finds, arranged as boxes, listings and included files."""
