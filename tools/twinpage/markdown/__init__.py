"""Text to blocks, with each block's code, links and fingerprint."""
