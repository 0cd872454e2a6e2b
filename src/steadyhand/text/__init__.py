"""Pure planning on bytes: lines, replacement, anchors and diffs."""
