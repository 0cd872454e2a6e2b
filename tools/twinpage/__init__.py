"""Keep Chinese docs and their English twins in step, block by block."""
