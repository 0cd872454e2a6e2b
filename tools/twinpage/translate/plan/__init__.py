"""What to send: the blocks that need a translation, and what a translator is told of each."""
