"""Whether two texts in different languages say the same, as a local inference model sees it."""
