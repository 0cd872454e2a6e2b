"""Where a link leads, for the checker, the translator and the site alike."""
